package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.admin.body.BadField;
import io.sluice.admin.body.GroupChange;
import io.sluice.admin.body.NewGroup;
import io.sluice.admin.body.SubscriptionChange;
import io.sluice.catalog.Cause;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.ops.GroupOps;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.SubscriptionView;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The endpoints for the records of groups and their subscriptions. */
record GroupApi(GroupOps groups, Budget budget) {
    static final String GROUPS = Endpoint.API + "/groups";
    static final String GROUP = GROUPS + "/:name";
    static final String SUBSCRIPTION = GROUP + "/subscriptions/:topic";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(GET, GROUPS, this::list).taking(List.of("topic", "limit", "cursor")),
                Endpoint.of(POST, GROUPS, this::create),
                Endpoint.of(GET, GROUP, http -> answer(http, groups.show(http.name()))),
                Endpoint.of(PATCH, GROUP, this::change),
                Endpoint.of(DELETE, GROUP, this::delete).taking(List.of("reason")),
                Endpoint.of(
                        GET, SUBSCRIPTION, http -> answer(http, groups.subscription(http.name(), http.path("topic")))),
                Endpoint.of(PUT, SUBSCRIPTION, this::subscribe),
                Endpoint.of(PATCH, SUBSCRIPTION, this::changeSubscription),
                Endpoint.of(DELETE, SUBSCRIPTION, this::unsubscribe).taking(List.of("reason")));
    }

    private Future<Void> list(Exchange http) {
        return http.answer(groups.list(http.query().text("topic"), http.query().paging()));
    }

    private Future<Void> create(Exchange http) {
        return http.smallBody(budget, NewGroup.class)
                .compose(body ->
                        groups.create(body.checkedName(), body.values(null).toEdit(), http.cause(body.reason())))
                .compose(group -> {
                    http.response()
                            .setStatusCode(HttpResponseStatus.CREATED.code())
                            .putHeader(HttpHeaders.LOCATION, GROUPS + "/" + URLEncoder.encode(group.name(), UTF_8));
                    return answer(http, group);
                });
    }

    private Future<Void> change(Exchange http) {
        return http.smallBody(budget, GroupChange.class)
                .compose(body -> atVersion(
                        http,
                        body.version(),
                        version -> groups.change(http.name(), body.toEdit(), version, http.cause(body.reason()))))
                .compose(group -> answer(http, group));
    }

    private Future<Void> delete(Exchange http) {
        return groups.delete(
                        http.name(),
                        http.expectedVersion(),
                        http.cause(http.query().text("reason")))
                .compose(deleted -> http.answerNothing());
    }

    private Future<Void> subscribe(Exchange http) {
        return http.smallBody(budget, SubscriptionChange.class)
                .compose(body -> atVersion(
                        http,
                        body.version(),
                        version -> groups.subscribe(
                                http.name(),
                                http.path("topic"),
                                body.toStart(),
                                body.toEdit(),
                                version,
                                http.cause(body.reason()))))
                .compose(subscription -> answer(http, subscription));
    }

    private Future<Void> changeSubscription(Exchange http) {
        return http.smallBody(budget, SubscriptionChange.class)
                .compose(body -> {
                    if (body.start() != null) {
                        throw new BadField(
                                "start", "'start' is only for a new subscription. Reset its offsets instead.");
                    }
                    return atVersion(
                            http,
                            body.version(),
                            version -> groups.change(
                                    http.name(),
                                    http.path("topic"),
                                    body.toEdit(),
                                    version,
                                    http.cause(body.reason())));
                })
                .compose(subscription -> answer(http, subscription));
    }

    private Future<Void> unsubscribe(Exchange http) {
        Cause cause = http.cause(http.query().text("reason"));
        return groups.unsubscribe(http.name(), http.path("topic"), http.expectedVersion(), cause)
                .compose(deleted -> http.answerNothing());
    }

    /** A stale version in the body is a conflict. One in {@code If-Match} is a failed precondition, as HTTP has it. */
    private static <T> Future<T> atVersion(
            Exchange http, @Nullable Long inBody, Function<@Nullable Long, Future<T>> change) {
        Long inHeader = http.expectedVersion();
        if (inBody == null) {
            return change.apply(inHeader);
        }
        if (inHeader != null) {
            throw new BadField("version", "Give 'version' or If-Match, not both.");
        }
        return change.apply(inBody)
                .recover(failure -> Future.failedFuture(
                        failure instanceof SluiceException refusal && refusal.code() == ErrorCode.STALE_VERSION
                                ? new HttpRefusal(HttpResponseStatus.CONFLICT, refusal.code(), refusal.getMessage())
                                : failure));
    }

    static Future<Void> answer(Exchange http, GroupView group) {
        return http.answer(group, group.version());
    }

    static Future<Void> answer(Exchange http, SubscriptionView subscription) {
        return http.answer(subscription, subscription.version());
    }
}
