package io.sluice.broker.lease;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.fetch.Turns;
import io.sluice.model.ErrorCode;
import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Holds one client's requests for leases to its flow control and its limits, on its event loop. */
public final class ShareConsumer implements LeaseService {
    private static final int MAX_WAITING = 10_000;
    private static final int BYTES_PER_REQUEST = 1024;

    /** With more than this in flight, the client's requests are not read. */
    private static final int MAX_SETTLING = 1024;

    private record Joined(String group, long topicId, String member) {}

    private final LeaseRouter router;
    private final LeaseService leases;
    private final Set<Joined> joined = new HashSet<>();
    private final CallerContext caller;
    private final Turns turns;
    private final HeapBudget.Account heap;
    private final Set<Promise<MessageLeases>> waiting = new HashSet<>();
    private int asking;
    private int settling;
    private boolean stopped;

    public ShareConsumer(LeaseRouter router, CallerContext caller, Turns turns, HeapBudget.Account heap) {
        this.heap = heap;
        this.router = router;
        this.leases = router.from(caller.context());
        this.caller = caller;
        this.turns = turns;
    }

    @Override
    public Future<MessageLeases> receive(ReceiveRequest request, BooleanSupplier isWanted) {
        checkRoom();
        heap.add(BYTES_PER_REQUEST);
        if (request.member() != null) {
            joined.add(new Joined(request.group(), request.topicId(), request.member()));
        }
        Promise<MessageLeases> answer = Promise.promise();
        answer.future().onComplete(done -> heap.add(-BYTES_PER_REQUEST));
        BooleanSupplier wanted = () -> caller.isOpen() && isWanted.getAsBoolean();
        if (request.limit() == 0) {
            waiting.add(answer);
            leases.receive(request, wanted).onComplete(answer::tryComplete, answer::tryFail);
            return answer.future().andThen(done -> waiting.remove(answer));
        }
        // A gRPC call outlasts its session when the master hands over. By then nothing can be given back here.
        BooleanSupplier deliverable = request.isGrpc() ? isWanted : wanted;
        asking++;
        turns.take(() -> (wanted.getAsBoolean()
                        ? leases.receive(request, deliverable)
                        : Future.succeededFuture(MessageLeases.NONE))
                .andThen(done -> asking--)
                .onComplete(answer));
        return answer.future();
    }

    @Override
    public Future<Settlement.Result> settle(Settlement settlement) {
        Future<Settlement.Result> settled = leases.settle(settlement);
        return (++settling > MAX_SETTLING ? caller.holdUntil(settled) : settled).andThen(done -> settling--);
    }

    /** Ends the waits and the memberships, and refuses to lease from now on. */
    public void stop() {
        stopped = true;
        joined.forEach(each -> router.leave(each.group(), each.topicId(), each.member(), caller.context()));
        joined.clear();
        List.copyOf(waiting).forEach(each -> each.tryComplete(MessageLeases.NONE));
    }

    private void checkRoom() {
        if (stopped) {
            throw ErrorCode.UNAVAILABLE.exception("The broker is stopping.");
        }
        if (asking + waiting.size() >= MAX_WAITING) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "A connection has at most " + MAX_WAITING + " requests for leases unanswered.");
        }
    }
}
