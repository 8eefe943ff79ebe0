package io.sluice.store.log;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The end of the log, in a ring, so that live consumers are served on the event loop with no risk of waiting for the
 * disk. The writer never waits for a reader: a reader copies, and then checks that it was not overtaken.
 */
final class RecentBytes {
    private final int capacity;
    private volatile @Nullable ByteBuffer ring;
    private volatile long start;
    private volatile long end;

    RecentBytes(int capacity) {
        this.capacity = capacity;
    }

    /**
     * Only the writer thread uses it. The ring is allocated with the first messages, so an idle node does not pay for
     * it.
     */
    void add(long position, ByteBuffer bytes, boolean hasMessages) {
        if (ring == null && hasMessages) {
            ring = ByteBuffer.allocateDirect(capacity);
        }
        ByteBuffer into = ring;
        int length = bytes.remaining();
        if (into == null || length > capacity) {
            start = position + length;
        } else {
            long oldest = position == end ? start : position;
            start = Math.max(oldest, position + length - capacity);
            VarHandle.storeStoreFence();
            int at = (int) (position % capacity);
            int first = Math.min(length, capacity - at);
            into.put(at, bytes, 0, first).put(0, bytes, first, length - first);
        }
        end = position + length;
    }

    boolean reachesBackTo(long position) {
        return position >= start;
    }

    /** Fills the buffer from this position, and returns whether the ring had those bytes throughout. */
    boolean read(ByteBuffer into, long position) {
        ByteBuffer from = ring;
        int length = into.remaining();
        if (from == null || position + length > end || !reachesBackTo(position)) {
            return false;
        }
        int at = (int) (position % capacity);
        int first = Math.min(length, capacity - at);
        into.put(into.position(), from, at, first).put(into.position() + first, from, 0, length - first);
        VarHandle.acquireFence();
        return reachesBackTo(position);
    }
}
