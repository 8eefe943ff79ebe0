package io.sluice.protocol;

import io.sluice.heap.HeapLimit;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One connection's requests that no master has taken yet, in their order, and the memory of those that have been
 * forwarded. While that is too much, the connection is not read. It belongs to the connection's event loop.
 */
final class RequestQueue {
    private static final long MAX_CONNECTION_BYTES = 8 << 20;
    /** A request may itself be why masters close the connection. */
    private static final int MAX_LOSSES = 3;

    /** A request, until it has its answer. */
    final class Entry {
        private final KeptRequest request;
        private final long number = ++lastNumber;
        private final Promise<Frame> answer = Promise.promise();
        private long queuedAtMs;
        private int countedBytes;
        private int losses;

        private Entry(KeptRequest request) {
            this.request = request;
            answer.future().onComplete(done -> count(0));
        }

        KeptRequest request() {
            return request;
        }

        Promise<Frame> answer() {
            return answer;
        }

        /** Notes that its answer was lost, and returns whether that has happened only a few times. */
        boolean mayBeRepeated() {
            return ++losses <= MAX_LOSSES;
        }

        /** Puts it back in its place, when the master that it went to has not done it. */
        void requeue() {
            queuedAtMs = MonotonicClock.nowMs();
            waiting.put(number, this);
            count(request.sizeBytes());
        }

        private void count(int sizeBytes) {
            int more = sizeBytes - countedBytes;
            countedBytes = sizeBytes;
            connectionBytes += more;
            boolean isNodeFull = nodeBytes.addAndGet(more) > HeapLimit.FORWARDED.max() / 2;
            boolean isTooMuch = connectionBytes > (isNodeFull ? 0 : MAX_CONNECTION_BYTES);
            if (isTooMuch && !holding) {
                holding = true;
                origin.connection().hold();
            } else if (!isTooMuch && holding) {
                holding = false;
                origin.context().runOnContext(turn -> origin.connection().resume());
            }
        }
    }

    private final ClientOrigin origin;
    private final AtomicLong nodeBytes;
    private final NavigableMap<Long, Entry> waiting = new TreeMap<>();
    private long lastNumber;
    private long connectionBytes;
    private boolean holding;

    RequestQueue(ClientOrigin origin, AtomicLong nodeBytes) {
        this.origin = origin;
        this.nodeBytes = nodeBytes;
    }

    Future<Frame> add(Frame request) {
        Entry entry = new Entry(new KeptRequest(request));
        entry.requeue();
        return entry.answer.future();
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    /** A pull no longer counts once it is taken: it may wait for long, and the master limits those. */
    Entry take() {
        Entry first = waiting.pollFirstEntry().getValue();
        if (!first.request.hasBody()) {
            first.count(0);
        }
        return first;
    }

    /** Whether the first request has waited for this long. */
    boolean hasWaited(long ms) {
        return !isEmpty() && MonotonicClock.nowMs() - waiting.firstEntry().getValue().queuedAtMs >= ms;
    }
}
