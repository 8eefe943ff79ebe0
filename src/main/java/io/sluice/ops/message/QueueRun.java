package io.sluice.ops.message;

import io.sluice.broker.operate.Due;
import io.sluice.broker.operate.Outgoing;
import io.sluice.broker.operate.Stored;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The messages of one request that go to one queue. They are stored in order, in as few batches as can be, and none
 * after one that has failed.
 */
final class QueueRun {
    private static final int BATCH_BYTES = 1 << 20;

    /** Stores one batch, and completes with its first offset. */
    interface Store {
        Future<Stored> store(Due due, List<Outgoing> messages);
    }

    private static final class Part {
        final Due due;
        final List<Outgoing> messages = new ArrayList<>();
        final Promise<Stored> stored = Promise.promise();
        long bytes;

        Part(Due due) {
            this.due = due;
        }
    }

    private final Deque<Part> parts = new ArrayDeque<>();

    /** Completes with the message's offset, which is negative if it is not due yet. */
    Future<Stored> add(Outgoing message, Due due) {
        long bytes =
                (long) message.body().readableBytes() + message.attributes().approximateLength();
        if (parts.isEmpty() || !parts.getLast().due.equals(due) || parts.getLast().bytes + bytes > BATCH_BYTES) {
            parts.add(new Part(due));
        }
        Part part = parts.getLast();
        int index = part.messages.size();
        part.messages.add(message);
        part.bytes += bytes;
        return part.stored.future().map(first -> first.at(index));
    }

    /** Call it once all have been added. */
    void storeIn(Store store) {
        Part part = parts.poll();
        if (part == null) {
            return;
        }
        store.store(part.due, part.messages).onComplete(part.stored).onComplete((stored, failure) -> {
            if (failure == null) {
                storeIn(store);
            } else {
                ErrorCode code = SluiceException.from(failure).code();
                parts.forEach(later -> later.stored.fail(
                        SendFailure.notStored(code, "an earlier message for the same queue has failed.")));
            }
        });
    }
}
