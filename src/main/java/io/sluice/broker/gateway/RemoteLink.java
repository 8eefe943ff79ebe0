package io.sluice.broker.gateway;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.TransactionService;
import io.sluice.cluster.MasterNode;
import io.sluice.cluster.MasterRetry;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.cluster.bus.NodeCall;
import io.sluice.model.ErrorCode;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Passes one client's calls to another node's broker, where a {@link LinkHost} keeps its session. */
final class RemoteLink implements OwnedLink {
    /** With more than this on its way, the client's sends wait. */
    private static final long MAX_BYTES_IN_FLIGHT = 8 << 20;

    private static final long AFTER_A_FAULT_MS = 1000;

    private final BusAddress broker;
    private final CallerContext caller;
    private final Consumer<TransactionService.Check> checker;
    private final LinkCall.Origin origin;
    private final Set<Promise<?>> unanswered = new HashSet<>();
    private long bytesInFlight;

    /** Goes up with each description, and at the close. */
    private int version;

    RemoteLink(MasterNode master, CallerContext caller, String clientId, Consumer<TransactionService.Check> checker) {
        this.broker = BusAddress.of(BusAddress.Service.LINKS, master);
        this.caller = caller;
        this.checker = checker;
        this.origin = new LinkCall.Origin(UUID.randomUUID().toString(), caller.address(), caller.user(), clientId);
    }

    @Override
    public void describe(Gateway.Description client) {
        poll(client, ++version);
    }

    @Override
    public Future<Appended> send(long topicId, int queue, long dueMs, Batch batch) {
        return store(LinkCall.SEND, new LinkCall.Send(origin, topicId, queue, dueMs, batch), batch);
    }

    @Override
    public Future<?> prepare(long topicId, int queue, TransactionService.Half message) {
        return store(LinkCall.PREPARE, new LinkCall.Prepare(origin, topicId, queue, message), message.batch());
    }

    @Override
    public Future<TransactionService.Outcome> decide(long id, String group, boolean commit) {
        return call(LinkCall.DECIDE, new LinkCall.Decide(origin, id, group, commit));
    }

    @Override
    public Future<?> recall(long topicId, String messageId, long dueMs) {
        return call(LinkCall.RECALL, new LinkCall.Recall(origin, topicId, messageId, dueMs));
    }

    @Override
    public Future<MessageLeases> receive(ReceiveRequest request, BooleanSupplier isWanted) {
        return call(LinkCall.RECEIVE, new LinkCall.Receive(origin, request)).map(got -> {
            if (got.leases().isEmpty() || isWanted.getAsBoolean()) {
                return got;
            }
            giveBack(request, got.leases());
            return MessageLeases.NONE;
        });
    }

    @Override
    public Future<Settlement.Result> settle(Settlement settlement) {
        return call(LinkCall.SETTLE, new LinkCall.Settle(origin, settlement));
    }

    @Override
    public void close() {
        version++;
        call(LinkCall.CLOSE, origin);
    }

    @Override
    public void abandon() {
        List<Promise<?>> calls = List.copyOf(unanswered);
        close();
        caller.context()
                .owner()
                .setTimer(
                        MasterRetry.LAST_ANSWERS_WITHIN_MS,
                        late -> calls.forEach(call -> call.tryFail(
                                ErrorCode.UNAVAILABLE.exception("The " + broker.label() + " has lost its master."))));
    }

    /** A newer description has a poll of its own, which ends this one. */
    private void poll(Gateway.Description client, int ofVersion) {
        if (ofVersion == version) {
            call(LinkCall.POLL, new LinkCall.Poll(origin, client))
                    .compose(
                            asked -> {
                                asked.checks().forEach(checker);
                                return Future.succeededFuture();
                            },
                            failure -> caller.context().owner().timer(AFTER_A_FAULT_MS))
                    .onComplete(done -> poll(client, ofVersion));
        }
    }

    private <Q, A> Future<A> store(NodeCall<LinkHost, Q, A> call, Q request, Batch batch) {
        bytesInFlight += batch.sizeBytes();
        Future<A> stored = call(call, request).andThen(done -> bytesInFlight -= batch.sizeBytes());
        return MasterRetry.withOutcome(bytesInFlight > MAX_BYTES_IN_FLIGHT ? caller.holdUntil(stored) : stored);
    }

    private <Q, A> Future<A> call(NodeCall<LinkHost, Q, A> call, Q request) {
        Promise<A> answer = Promise.promise();
        unanswered.add(answer);
        call.send(broker, request, caller.context()).onComplete(answer::tryComplete, answer::tryFail);
        return answer.future().andThen(done -> unanswered.remove(answer));
    }
}
