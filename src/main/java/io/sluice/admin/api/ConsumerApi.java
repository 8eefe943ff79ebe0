package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.GROUP_ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.body.Eviction;
import io.sluice.admin.body.OffsetReset;
import io.sluice.admin.body.QueueChoice;
import io.sluice.admin.body.Reason;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Declaration;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.command.EvictMember;
import io.sluice.catalog.command.RebalanceGroup;
import io.sluice.ops.common.Action;
import io.sluice.ops.group.ConsumerOps;
import io.sluice.ops.group.GroupOps;
import io.sluice.ops.group.ResetOps;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.LagView;
import io.sluice.ops.view.MembersView;
import io.sluice.ops.view.RebalancesView;
import io.sluice.ops.view.ResetView;
import io.sluice.ops.view.SubscriptionView;
import io.vertx.core.Future;
import java.util.List;

/** The endpoints that watch and control a group's running members. */
record ConsumerApi(GroupOps groups, ConsumerOps consumers, ResetOps resets, Budget changes, Budget reads) {
    private static final Parameter<String> TOPIC = Parameter.text("topic", "Only in this topic.");

    List<Endpoint> endpoints() {
        return List.of(
                look("/members", "Lists a group's members.")
                        .answering(MembersView.class, http -> consumers.members(http.name())),
                look("/rebalances", "Lists a group's recent rebalances.")
                        .answering(RebalancesView.class, http -> consumers.rebalances(http.name())),
                look("/lag", "Shows a group's lag in each queue.")
                        .taking(TOPIC)
                        .answering(LagView.class, http -> consumers.lag(http.name(), http.find(TOPIC))),
                Endpoint.post(GroupApi.GROUP + "/rebalance", GROUP_ADMIN, "Forces a rebalance.")
                        .accepting(Reason.class, changes)
                        .changing(
                                GroupView.class,
                                (http, body) -> groups.apply(
                                        http.name(), new RebalanceGroup(http.name(), http.requestContext()))),
                Endpoint.post(GroupApi.GROUP + "/evict", GROUP_ADMIN, "Evicts a member.")
                        .accepting(Eviction.class, changes)
                        .changing(GroupView.class, this::evict),
                Endpoint.post(GroupApi.SUBSCRIPTION + "/pause", GROUP_ADMIN, "Pauses one queue.")
                        .accepting(QueueChoice.class, changes)
                        .changing(SubscriptionView.class, (http, body) -> pause(http, body, true)),
                Endpoint.post(GroupApi.SUBSCRIPTION + "/resume", GROUP_ADMIN, "Resumes one queue.")
                        .accepting(QueueChoice.class, changes)
                        .changing(SubscriptionView.class, (http, body) -> pause(http, body, false)),
                Endpoint.post(
                                GroupApi.SUBSCRIPTION + "/reset",
                                GROUP_ADMIN,
                                "Resets offsets, or says what that would skip and repeat.")
                        .taking(Parameter.DRY_RUN, Parameter.BOUNDS)
                        .accepting(OffsetReset.class, changes)
                        .answering(ResetView.class, this::reset));
    }

    private Declaration<Void> look(String path, String summary) {
        return Endpoint.get(GroupApi.GROUP + path, USER, summary).reserving(reads, MessageApi.READ_BYTES);
    }

    private Action<GroupView> evict(Exchange http, Eviction body) {
        return groups.apply(
                http.name(),
                new EvictMember(http.name(), body.checkedMember(), body.durationMs(), http.requestContext()));
    }

    private Action<SubscriptionView> pause(Exchange http, QueueChoice body, boolean paused) {
        return groups.pause(http.name(), http.path("topic"), body.toName(), paused, http.requestContext());
    }

    private Future<ResetView> reset(Exchange http, OffsetReset body) {
        ResetOps.Request request = body.toRequest(http.name(), http.path("topic"));
        return Boolean.TRUE.equals(body.preview()) || http.get(Parameter.DRY_RUN)
                ? resets.preview(request)
                : resets.reset(request, http.find(Parameter.BOUNDS), http.requestContext());
    }
}
