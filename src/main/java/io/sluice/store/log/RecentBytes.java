package io.sluice.store.log;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The end of the log, in a ring, so that live consumers are served on the event loop with no risk of waiting for the
 * disk. The writer never waits for a reader: a reader copies, and then checks that it was not overtaken.
 */
final class RecentBytes {
    /** Pages are allocated when they are first written, so that a quiet node does not pay for the whole ring. */
    private static final int PAGE_BYTES = 1 << 20;

    private final int capacity;
    private final @Nullable ByteBuffer[] pages;
    private volatile long start;
    private volatile long end;

    RecentBytes(int capacity) {
        this.capacity = capacity;
        this.pages = new ByteBuffer[(capacity + PAGE_BYTES - 1) / PAGE_BYTES];
    }

    /** Only the writer thread uses it. */
    void add(long position, ByteBuffer bytes) {
        int length = bytes.remaining();
        if (length > capacity) {
            start = position + length;
        } else {
            long oldest = position == end ? start : position;
            start = Math.max(oldest, position + length - capacity);
            VarHandle.storeStoreFence();
            for (int done = 0; done < length; ) {
                int at = (int) ((position + done) % capacity);
                ByteBuffer page = pageToWrite(at / PAGE_BYTES);
                int count = Math.min(length - done, page.capacity() - at % PAGE_BYTES);
                page.put(at % PAGE_BYTES, bytes, done, count);
                done += count;
            }
        }
        end = position + length;
    }

    boolean reachesBackTo(long position) {
        return position >= start;
    }

    /** Fills the buffer from this position, and returns whether the ring had those bytes throughout. */
    boolean read(ByteBuffer into, long position) {
        int length = into.remaining();
        if (position + length > end || !reachesBackTo(position)) {
            return false;
        }
        for (int done = 0; done < length; ) {
            int at = (int) ((position + done) % capacity);
            ByteBuffer page = Objects.requireNonNull(pages[at / PAGE_BYTES]);
            int count = Math.min(length - done, page.capacity() - at % PAGE_BYTES);
            into.put(into.position() + done, page, at % PAGE_BYTES, count);
            done += count;
        }
        VarHandle.acquireFence();
        return reachesBackTo(position);
    }

    private ByteBuffer pageToWrite(int index) {
        ByteBuffer page = pages[index];
        if (page == null) {
            page = ByteBuffer.allocateDirect(Math.min(PAGE_BYTES, capacity - index * PAGE_BYTES));
            pages[index] = page;
        }
        return page;
    }
}
