package io.sluice.broker.lease;

import io.sluice.broker.fetch.ReadTurns;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Settlement;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** One connection's dealings with the lenders, on its event loop. */
public final class ShareConsumer {
    private static final int MAX_WAITING = 10_000;

    /** With more than this in flight, the connection is not read. */
    private static final int MAX_SETTLING = 1024;

    private final LeaseRouter desk;
    private final Connection connection;
    private final ReadTurns turns;
    private final Context context;
    private final Set<Promise<Void>> waiting = new HashSet<>();
    private int asking;
    private int settling;
    private boolean stopped;

    public ShareConsumer(LeaseRouter desk, Connection connection, ReadTurns turns, Context context) {
        this.desk = desk;
        this.connection = connection;
        this.turns = turns;
        this.context = context;
    }

    /** What there is now. It gives the messages back if the client is no longer {@code there} to be sent them. */
    public Future<MessageLeases> take(ReceiveRequest request, BooleanSupplier there) {
        checkRoom();
        Promise<MessageLeases> answer = Promise.promise();
        BooleanSupplier wanted = () -> connection.isOpen() && there.getAsBoolean();
        asking++;
        turns.add(() -> (wanted.getAsBoolean()
                        ? desk.borrow(request, context)
                        : Future.succeededFuture(MessageLeases.NONE))
                .map(loans -> wanted.getAsBoolean() ? loans : giveBack(request, loans))
                .andThen(done -> asking--)
                .onComplete(answer));
        return answer.future();
    }

    /** Completes when there may be messages, or sooner. */
    public Future<Void> await(ReceiveRequest request, long waitMs) {
        checkRoom();
        Promise<Void> over = Promise.promise();
        waiting.add(over);
        desk.borrow(request.waiting(waitMs), context).onComplete(none -> over.tryComplete(), over::tryFail);
        return over.future().andThen(done -> waiting.remove(over));
    }

    public Future<Settlement.Result> settle(Settlement settlement) {
        Future<Settlement.Result> settled = desk.settle(settlement, context);
        return (++settling > MAX_SETTLING ? connection.holdUntil(settled) : settled).andThen(done -> settling--);
    }

    /** Ends the waits, and refuses to lend from now on. */
    public void stop() {
        stopped = true;
        List.copyOf(waiting).forEach(Promise::tryComplete);
    }

    private MessageLeases giveBack(ReceiveRequest request, MessageLeases unseen) {
        List<Long> ids = unseen.loans().stream().map(MessageLeases.Loan::id).toList();
        if (!ids.isEmpty()) {
            desk.settle(new Settlement(request.group(), request.topicId(), ids, Settlement.Answer.GIVE_BACK), context);
        }
        return MessageLeases.NONE;
    }

    private void checkRoom() {
        if (stopped) {
            throw new SluiceException(ErrorCode.UNAVAILABLE, "The broker is stopping.");
        }
        if (asking + waiting.size() >= MAX_WAITING) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "A connection has at most " + MAX_WAITING + " requests for leases unanswered.");
        }
    }
}
