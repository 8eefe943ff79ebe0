package io.sluice.protocol.grpc;

import io.sluice.broker.api.MessageLeases;
import io.sluice.catalog.command.FirstUse;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.model.BrokerRoute;
import io.sluice.model.MessageType;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.security.RequiredPermission;
import io.sluice.wire.Consumption;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One receive, until it has messages or its time is up. It asks the broker that the client named, and then whichever
 * says that it may have some. Waiting and taking are apart, or a broker that lost the race would lease to nobody.
 */
final class PendingReceive {
    static final long MAX_WAIT_MS = 60_000;

    /** Time for the other brokers to say whether they have messages. */
    private static final long MIN_WAIT_MS = 100;

    /** The answer must be there before the client gives up. */
    private static final long BEFORE_DEADLINE_MS = 1000;

    private static final long REST_MS = 200;
    private static final long AFTER_A_FAULT_MS = 1000;

    /** {@code leases} are not empty. */
    record Taken(LeaseRenewer.Source source, List<MessageLeases.Leased> leases) {}

    private final ReceiveMessageRequest request;
    private final GrpcRoutes routes;
    private final GrpcClient client;
    private final GrpcCall call;
    private ConsumerState.Entry entry;
    private final long leaseMs;
    private final Promise<Optional<Taken>> result = Promise.promise();
    private final Set<String> ready = new LinkedHashSet<>();
    private final Set<String> awaited = new HashSet<>();
    private boolean isBusy;
    private boolean isLate;

    PendingReceive(ReceiveMessageRequest request, GrpcRoutes routes, GrpcClient client, GrpcCall call) {
        this.request = request;
        this.routes = routes;
        this.client = client;
        this.call = call;
        this.leaseMs = request.getAutoRenew()
                ? LeaseRenewer.LEASE_MS
                : Refusal.as(
                        Code.ILLEGAL_INVISIBLE_TIME,
                        () -> Consumption.checkLease(Times.msOf(request.getInvisibleDuration()), 1));
        String group = GrpcRoutes.groupOf(request.getGroup());
        if (routes.catalog().findGroup(group) == null) {
            FirstUse.checkGroup(routes.catalog(), group);
        }
        this.entry = client.subscriptions()
                .note(
                        group,
                        GrpcRoutes.topicOf(request.getMessageQueue().getTopic()),
                        GrpcSettings.filterOf(request.getFilterExpression()));
    }

    Future<Optional<Taken>> run() {
        Vertx vertx = client.context().owner();
        long timer = vertx.setTimer(waitMs(), late -> {
            isLate = true;
            step();
        });
        result.future().onComplete(done -> vertx.cancelTimer(timer));
        call.closed().onComplete(gone -> step());
        client.subscriptions().watch(this::startOver, result.future());
        startOver();
        return result.future();
    }

    /** What it waits for may no longer be what the client wants. */
    private void startOver() {
        entry = client.subscriptions().latest(entry);
        awaited.clear();
        ready.add(request.getMessageQueue().getBroker().getName());
        step();
    }

    private void step() {
        if (isBusy || result.future().isComplete()) {
            return;
        }
        if (isLate || !call.isOpen() || client.isStopping()) {
            result.complete(Optional.empty());
            return;
        }
        try {
            client.principal().check(RequiredPermission.toConsume(entry.group(), entry.topic()));
            TopicRoute route = routes.find(entry.topic());
            List<String> brokers = route == null ? List.of() : brokersOf(route);
            ready.retainAll(brokers);
            if (route == null || brokers.isEmpty() || !client.isWritable() || mayTakeOthersLiteTopics()) {
                isBusy = true;
                client.context().owner().setTimer(REST_MS, rested -> {
                    isBusy = false;
                    step();
                });
            } else if (ready.isEmpty()) {
                brokers.stream().filter(awaited::add).forEach(broker -> await(broker, route.id()));
            } else {
                take(ready.iterator().next(), route.id(), brokers.size() > 1);
            }
        } catch (SluiceException refusal) {
            result.tryFail(refusal);
        }
    }

    private boolean mayTakeOthersLiteTopics() {
        return !client.subscriptions().knowsLiteTopics() && routes.typeOf(entry.topic()) == MessageType.LITE;
    }

    private void take(String broker, long topicId, boolean hasOthers) {
        ready.remove(broker);
        isBusy = true;
        int limit = Math.max(1, Math.min(request.getBatchSize(), Consumption.MAX_RECEIVED));
        Future.succeededFuture(client.subscriptions().request(entry, topicId, limit, leaseMs))
                .compose(ask -> client.link(broker).receive(ask, () -> call.isOpen() && client.isWritable()))
                .onComplete((got, failure) -> {
                    isBusy = false;
                    if (failure == null && !got.leases().isEmpty()) {
                        result.complete(Optional.of(
                                new Taken(new LeaseRenewer.Source(broker, entry.group(), topicId), got.leases())));
                    } else if (failure == null) {
                        step();
                    } else if (hasOthers && SluiceException.from(failure).code().isTemporary()) {
                        // It may well say at once that it has messages, and fail again.
                        awaited.add(broker);
                        client.context().owner().setTimer(AFTER_A_FAULT_MS, rested -> {
                            awaited.remove(broker);
                            step();
                        });
                        step();
                    } else {
                        result.fail(failure);
                    }
                });
    }

    /** After a failure the broker is asked for messages, which tells whether the client must hear of it. */
    private void await(String broker, long topicId) {
        client.subscriptions()
                .await(broker, entry, topicId, result.future())
                .recover(failure -> client.context().owner().timer(REST_MS).map(MessageLeases.READY))
                .onSuccess(woken -> {
                    awaited.remove(broker);
                    if (woken.isReady()) {
                        ready.add(broker);
                    }
                    step();
                });
    }

    /** A push consumer has a receive open for each broker. If none may be read, one is left to give the reason. */
    private List<String> brokersOf(TopicRoute route) {
        String named = request.getMessageQueue().getBroker().getName();
        List<BrokerRoute> own = route.brokers().stream()
                .filter(each -> request.getAutoRenew() && each.broker().equals(named))
                .toList();
        List<BrokerRoute> online = (own.isEmpty() ? route.brokers() : own)
                .stream().filter(each -> each.master() != null).toList();
        boolean anyReadable = route.brokers().stream()
                .anyMatch(each -> each.queues().permission().canRead());
        return online.stream()
                .filter(each -> !anyReadable || each.queues().permission().canRead())
                .map(BrokerRoute::broker)
                .toList();
    }

    /** Older SDKs give only a deadline. */
    private long waitMs() {
        if (!client.mayWaitLong()) {
            return MIN_WAIT_MS;
        }
        long askedMs = request.hasLongPollingTimeout() ? Times.msOf(request.getLongPollingTimeout()) : MAX_WAIT_MS;
        long allowedMs = call.timeoutMs() == 0 ? MAX_WAIT_MS : call.timeoutMs() - BEFORE_DEADLINE_MS;
        return Math.max(MIN_WAIT_MS, Math.min(MAX_WAIT_MS, Math.min(askedMs, allowedMs)));
    }
}
