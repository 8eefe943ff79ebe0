package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.GROUP_ADMIN;
import static io.sluice.admin.http.RoutePermission.MEMBER;
import static io.sluice.admin.http.RoutePermission.USER;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.admin.body.BadField;
import io.sluice.admin.body.GroupChange;
import io.sluice.admin.body.NewGroup;
import io.sluice.admin.body.SubscriptionChange;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.HttpRefusal;
import io.sluice.admin.http.Parameter;
import io.sluice.admin.http.RoutePermission;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.command.ChangeGroup;
import io.sluice.catalog.command.ChangeSubscription;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.DeleteGroup;
import io.sluice.catalog.command.DeleteSubscription;
import io.sluice.catalog.command.PutSubscription;
import io.sluice.model.ErrorCode;
import io.sluice.ops.common.Action;
import io.sluice.ops.group.GroupOps;
import io.sluice.ops.group.GroupRemovalOps;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.SubscriptionView;
import io.sluice.security.RequiredPermission;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The endpoints for the records of groups and their subscriptions. */
record GroupApi(GroupOps groups, GroupRemovalOps removals, Budget budget) {
    static final String GROUPS = Endpoint.API + "/groups";
    static final String GROUP = GROUPS + "/:name";
    static final String SUBSCRIPTION = GROUP + "/subscriptions/:topic";

    private static final Parameter<String> TOPIC = Parameter.text("topic", "Only those that subscribe to it.");

    private static final RoutePermission SUBSCRIBER =
            http -> RequiredPermission.toSubscribe(http.name(), http.path("topic"));

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(GROUPS, USER, "Lists groups.")
                        .taking(Parameter.SEARCH, TOPIC, Parameter.OWNER, Parameter.LABEL)
                        .showingPage(GroupView.class, this::list),
                Endpoint.post(GROUPS, MEMBER, "Creates a group.")
                        .accepting(NewGroup.class, budget)
                        .creating(GroupView.class, GroupView::name, this::create),
                Endpoint.get(GROUP, USER, "Shows a group, with its subscriptions.")
                        .showing(GroupView.class, http -> groups.show(http.name(), showsUrl(http))),
                Endpoint.patch(GROUP, GROUP_ADMIN, "Changes a group.")
                        .conditional()
                        .accepting(GroupChange.class, budget)
                        .changing(GroupView.class, this::change),
                Endpoint.delete(GROUP, GROUP_ADMIN, "Deletes a group, with its offsets, retries and dead letters.")
                        .conditional()
                        .deleting(http -> removals.delete(
                                new DeleteGroup(http.name(), http.expectedVersion(), http.requestContext()))),
                Endpoint.get(SUBSCRIPTION, USER, "Shows a subscription.")
                        .showing(SubscriptionView.class, http -> groups.subscription(http.name(), http.path("topic"))),
                Endpoint.put(SUBSCRIPTION, SUBSCRIBER, "Creates a subscription, or replaces all of its settings.")
                        .conditional()
                        .accepting(SubscriptionChange.class, budget)
                        .changing(SubscriptionView.class, this::subscribe),
                Endpoint.patch(SUBSCRIPTION, GROUP_ADMIN, "Changes some of a subscription's settings.")
                        .conditional()
                        .accepting(SubscriptionChange.class, budget)
                        .changing(SubscriptionView.class, this::change),
                Endpoint.delete(SUBSCRIPTION, GROUP_ADMIN, "Deletes a subscription, with its offsets.")
                        .conditional()
                        .deleting(this::unsubscribe));
    }

    private Page<GroupView> list(Exchange http) {
        GroupOps.Filter filter =
                new GroupOps.Filter(http.find(TOPIC), http.find(Parameter.OWNER), http.find(Parameter.LABEL));
        return groups.list(filter, http.paging(), showsUrl(http));
    }

    static Predicate<String> showsUrl(Exchange http) {
        return group -> http.security().meets(RequiredPermission.group(Right.ADMINISTER, group));
    }

    /** The route admits any member, since the name and the owners are in the body. */
    private Action<GroupView> create(Exchange http, NewGroup body) {
        http.security()
                .check(RequiredPermission.toCreate(
                        Grant.Kind.GROUP, body.checkedName(), body.values().find(GroupSettings.OWNERS)));
        return groups.apply(body.name(), new CreateGroup(body.name(), body.values(), false, http.requestContext()));
    }

    private Action<GroupView> change(Exchange http, GroupChange body) {
        if (body.values().find(GroupSettings.MODE) == GroupSettings.Mode.PROXY
                || body.values().touches(GroupSettings.PROXY_URL)) {
            http.security().check(RequiredPermission.toReadAllOf(http.security().catalog(), http.name()));
        }
        Command command =
                new ChangeGroup(http.name(), body.values(), version(http, body.version()), http.requestContext());
        return withConflict(body.version(), groups.apply(http.name(), command));
    }

    private Action<SubscriptionView> change(Exchange http, SubscriptionChange body) {
        if (body.start() != null) {
            throw new BadField("start", "'start' is only for a new subscription. Reset its offsets instead.");
        }
        Long version = version(http, body.version());
        Command command =
                new ChangeSubscription(http.name(), http.path("topic"), body.values(), version, http.requestContext());
        return withConflict(body.version(), groups.apply(http.name(), http.path("topic"), command));
    }

    private Action<SubscriptionView> subscribe(Exchange http, SubscriptionChange body) {
        Long version = version(http, body.version());
        Command command = new PutSubscription(
                http.name(), http.path("topic"), body.startMs(), body.values(), version, http.requestContext());
        return withConflict(body.version(), groups.apply(http.name(), http.path("topic"), command));
    }

    private Action<Catalog> unsubscribe(Exchange http) {
        return removals.unsubscribe(
                new DeleteSubscription(http.name(), http.path("topic"), http.expectedVersion(), http.requestContext()));
    }

    private static @Nullable Long version(Exchange http, @Nullable Long inBody) {
        if (inBody != null && http.expectedVersion() != null) {
            throw new BadField("version", "Give 'version' or If-Match, not both.");
        }
        return inBody != null ? inBody : http.expectedVersion();
    }

    /** A stale version in the body is a conflict. One in {@code If-Match} is a failed precondition, as HTTP has it. */
    private static <T> Action<T> withConflict(@Nullable Long inBody, Action<T> change) {
        return change.rewording(refusal -> inBody != null && refusal.code() == ErrorCode.STALE_VERSION
                ? new HttpRefusal(HttpResponseStatus.CONFLICT, refusal.code(), refusal.getMessage())
                : refusal);
    }
}
