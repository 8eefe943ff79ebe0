package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.TOPIC_ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.body.BadField;
import io.sluice.admin.body.NewPassword;
import io.sluice.admin.body.NewToken;
import io.sluice.admin.body.NewUser;
import io.sluice.admin.body.QuotaChange;
import io.sluice.admin.body.Rotation;
import io.sluice.admin.body.UserChange;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.admin.http.RoutePermission;
import io.sluice.catalog.access.Quota;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.command.DeleteUser;
import io.sluice.catalog.command.PutQuota;
import io.sluice.catalog.command.PutSendToken;
import io.sluice.catalog.command.PutUser;
import io.sluice.catalog.command.PutUser.Mode;
import io.sluice.catalog.command.RevokeToken;
import io.sluice.model.ErrorCode;
import io.sluice.ops.access.AccessOps;
import io.sluice.ops.common.Action;
import io.sluice.ops.view.IssuedToken;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.SendTokenView;
import io.sluice.ops.view.UserView;
import io.sluice.security.Logins;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The endpoints for users and their tokens, topics' send tokens, and quotas. */
record UserApi(AccessOps access, Logins logins, Budget budget) {
    private static final String USERS = Endpoint.API + "/users";
    private static final String ONE_USER = USERS + "/:name";
    private static final String SEND_TOKEN = TopicApi.TOPIC + "/send-token";
    private static final String QUOTAS = Endpoint.API + "/quotas";

    /** Room for the most grants that a user may have. */
    private static final int MAX_USER_BYTES = 1 << 20;

    private static final RoutePermission TOKEN_MAKER = http -> RequiredPermission.toMakeSendToken(http.name());

    private static final Parameter<String> TOPIC = Parameter.text("topic", "Its name.");
    private static final Parameter<String> GROUP = Parameter.text("group", "In place of a topic.");

    record Rights(List<Right> rights) {}

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(USERS, VIEWER, "Lists users.")
                        .taking(Parameter.SEARCH)
                        .showingPage(UserView.class, http -> access.users(http.paging())),
                Endpoint.post(USERS, ADMIN, "Creates a user.")
                        .accepting(NewUser.class, budget, MAX_USER_BYTES, ErrorCode.INVALID_REQUEST)
                        .creating(
                                UserView.class,
                                UserView::name,
                                (http, body) -> put(http, body.name(), Mode.CREATE, body.values())),
                Endpoint.get(ONE_USER, selfOr(VIEWER), "Shows a user.")
                        .showing(UserView.class, http -> access.user(http.name())),
                Endpoint.patch(ONE_USER, ADMIN, "Changes a user.")
                        .conditional()
                        .accepting(UserChange.class, budget, MAX_USER_BYTES, ErrorCode.INVALID_REQUEST)
                        .changing(UserView.class, (http, body) -> put(http, http.name(), Mode.CHANGE, body)),
                Endpoint.delete(ONE_USER, ADMIN, "Deletes a user.")
                        .conditional()
                        .deleting(http -> access.delete(
                                new DeleteUser(http.name(), http.expectedVersion(), http.requestContext()))),
                Endpoint.put(
                                ONE_USER + "/password",
                                selfOr(ADMIN),
                                "Sets the password with which a user logs in to the console.")
                        .accepting(NewPassword.class, budget)
                        .answering(UserView.class, this::setPassword),
                Endpoint.post(ONE_USER + "/tokens", ADMIN, "Issues an API token.")
                        .accepting(NewToken.class, budget)
                        .changing(IssuedToken.class, this::issue),
                Endpoint.delete(ONE_USER + "/tokens/:id", ADMIN, "Revokes an API token.")
                        .deleting(http ->
                                access.act(new RevokeToken(http.name(), http.path("id"), http.requestContext()))),
                Endpoint.get(Endpoint.API + "/rights", USER, "Says what the caller may do with a topic or a group.")
                        .taking(TOPIC, GROUP)
                        .showing(Rights.class, UserApi::rights),
                Endpoint.get(Endpoint.API + "/send-tokens", USER, "Lists the topics that have a send token.")
                        .taking(Parameter.SEARCH)
                        .showingPage(SendTokenView.class, this::sendTokens),
                Endpoint.post(SEND_TOKEN, TOKEN_MAKER, "Gives a topic a new send token.")
                        .accepting(Rotation.class, budget)
                        .changing(IssuedToken.class, this::rotate),
                Endpoint.delete(SEND_TOKEN, TOPIC_ADMIN, "Revokes a topic's send token.")
                        .deleting(http ->
                                access.act(new PutSendToken(http.name(), null, 0, null, http.requestContext()))),
                Endpoint.get(QUOTAS, USER, "Lists quotas.")
                        .taking(Parameter.SEARCH)
                        .showingPage(Quota.class, http -> access.quotas(http.paging())),
                Endpoint.put(QUOTAS + "/:name", ADMIN, "Sets the quota of user:NAME or topic:NAME.")
                        .conditional()
                        .accepting(QuotaChange.class, budget)
                        .changing(Quota.class, this::putQuota),
                Endpoint.delete(QUOTAS + "/:name", ADMIN, "Lifts a quota.")
                        .conditional()
                        .deleting(http -> access.act(
                                new PutQuota(http.name(), 0, 0, http.expectedVersion(), http.requestContext()))));
    }

    /** Unlike a dry run, the question is not audited as a denial. */
    private static Rights rights(Exchange http) {
        String topic = http.find(TOPIC);
        String group = http.find(GROUP);
        if ((topic == null) == (group == null)) {
            throw new BadField("topic", "Give either a 'topic' or a 'group'.");
        }
        return new Rights(Stream.of(Right.values())
                .filter(right -> http.security()
                        .meets(
                                topic != null
                                        ? RequiredPermission.topic(right, topic)
                                        : RequiredPermission.group(right, Objects.requireNonNull(group))))
                .toList());
    }

    /** A member sees those of the topics that it administers. */
    private Page<SendTokenView> sendTokens(Exchange http) {
        SecurityContext security = http.security();
        return access.sendTokens(
                topic -> security.meets(RequiredPermission.Rank.VIEWER)
                        || security.meets(RequiredPermission.topic(Right.ADMINISTER, topic)),
                http.paging());
    }

    private Action<UserView> put(Exchange http, String name, Mode mode, UserChange body) {
        Secret madeKey = body.makeKey();
        return access.put(
                new PutUser(name, mode, body.toEdit(madeKey), http.expectedVersion(), http.requestContext()), madeKey);
    }

    /** A token or a session that was stolen must not be enough to gain a password, which does not expire. */
    private Future<UserView> setPassword(Exchange http, NewPassword body) {
        Future<?> entitled = Future.succeededFuture();
        if (body.current() == null) {
            http.security().check(RequiredPermission.Rank.ADMIN);
        } else {
            entitled = logins.checkPassword(http.security(), http.name(), body.current());
        }
        return entitled.compose(checked -> access.setPassword(http.name(), body.password(), http.requestContext()));
    }

    private Action<IssuedToken> issue(Exchange http, NewToken body) {
        String label = Objects.requireNonNullElse(body.label(), "");
        return access.issueToken(http.name(), label, body.lastsMs(), http.requestContext());
    }

    private Action<IssuedToken> rotate(Exchange http, Rotation body) {
        long graceMs = Objects.requireNonNullElse(body.graceMs(), 0L);
        return access.rotateSendToken(
                http.name(), graceMs, Boolean.TRUE.equals(body.onlyIfAbsent()), http.requestContext());
    }

    private Action<Quota> putQuota(Exchange http, QuotaChange body) {
        return access.put(body.toCommand(http.name(), http.expectedVersion(), http.requestContext()));
    }

    /** Any user may ask about itself. */
    private static RoutePermission selfOr(RoutePermission others) {
        return http -> (http.name().equals(http.security().name()) ? USER : others).of(http);
    }
}
