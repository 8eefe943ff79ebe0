package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import io.sluice.admin.body.Eviction;
import io.sluice.admin.body.OffsetReset;
import io.sluice.admin.body.QueueChoice;
import io.sluice.admin.body.Reason;
import io.sluice.ops.ConsumerOps;
import io.sluice.ops.GroupOps;
import io.sluice.ops.ResetOps;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;

/** The endpoints that watch and steer a group's running members. */
record ConsumerApi(GroupOps groups, ConsumerOps consumers, ResetOps resets, Budget changes, Budget reads) {
    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(GET, GroupApi.GROUP + "/members", http -> read(http, () -> consumers.members(http.name()))),
                Endpoint.of(
                        GET,
                        GroupApi.GROUP + "/rebalances",
                        http -> read(http, () -> consumers.rebalances(http.name()))),
                Endpoint.of(
                                GET,
                                GroupApi.GROUP + "/lag",
                                http -> read(
                                        http,
                                        () -> consumers.lag(
                                                http.name(), http.query().text("topic"))))
                        .taking(List.of("topic")),
                Endpoint.of(POST, GroupApi.GROUP + "/rebalance", this::rebalance),
                Endpoint.of(POST, GroupApi.GROUP + "/evict", this::evict),
                Endpoint.of(POST, GroupApi.SUBSCRIPTION + "/pause", http -> pause(http, true)),
                Endpoint.of(POST, GroupApi.SUBSCRIPTION + "/resume", http -> pause(http, false)),
                Endpoint.of(POST, GroupApi.SUBSCRIPTION + "/reset", this::reset));
    }

    private <T extends Record> Future<Void> read(Exchange http, Supplier<Future<T>> question) {
        return http.reserve(reads, MessageApi.READ_BYTES)
                .compose(reserved -> question.get())
                .compose(http::answer);
    }

    private Future<Void> rebalance(Exchange http) {
        return http.smallBody(changes, Reason.class)
                .compose(body -> groups.rebalance(http.name(), http.cause(body.reason())))
                .compose(group -> GroupApi.answer(http, group));
    }

    private Future<Void> evict(Exchange http) {
        return http.smallBody(changes, Eviction.class)
                .compose(body ->
                        groups.evict(http.name(), body.checkedMember(), body.durationMs(), http.cause(body.reason())))
                .compose(group -> GroupApi.answer(http, group));
    }

    private Future<Void> pause(Exchange http, boolean paused) {
        return http.smallBody(changes, QueueChoice.class)
                .compose(body ->
                        groups.pause(http.name(), http.path("topic"), body.toName(), paused, http.cause(body.reason())))
                .compose(subscription -> GroupApi.answer(http, subscription));
    }

    private Future<Void> reset(Exchange http) {
        return http.smallBody(changes, OffsetReset.class)
                .compose(body -> {
                    ResetOps.Request request = body.toRequest(http.name(), http.path("topic"));
                    return Boolean.TRUE.equals(body.preview())
                            ? resets.preview(request)
                            : resets.reset(request, http.cause(body.reason()));
                })
                .compose(http::answer);
    }
}
