package io.sluice.store.index;

import org.jspecify.annotations.Nullable;

/** One file of the log. It is open while it is the last, then closed, and sealed once its index is on the disk. */
public final class Segment {
    private final long base;
    private volatile long end;

    private volatile boolean hasSnapshot;
    private volatile boolean mayHaveHeld = true;
    private volatile @Nullable MemoryIndex memoryIndex;

    private Segment(long base, long end, boolean hasSnapshot, @Nullable MemoryIndex memoryIndex) {
        this.base = base;
        this.end = end;
        this.hasSnapshot = hasSnapshot;
        this.memoryIndex = memoryIndex;
    }

    public static Segment empty(long base) {
        return new Segment(base, base, false, new MemoryIndex());
    }

    /** A segment from before this start. If its index turns out to be missing, it is rebuilt. */
    public static Segment sealed(long base, long end, boolean hasSnapshot) {
        return new Segment(base, end, hasSnapshot, null);
    }

    public long base() {
        return base;
    }

    /** The position after its last committed record. */
    public long end() {
        return end;
    }

    public long sizeBytes() {
        return end - base;
    }

    /** Whether it begins with a snapshot that is not known to be damaged. */
    public boolean hasSnapshot() {
        return hasSnapshot;
    }

    /** Null once it is sealed. */
    public @Nullable MemoryIndex memoryIndex() {
        return memoryIndex;
    }

    public void extendTo(long position) {
        end = position;
    }

    /** False once its sealed index has been seen to have no held messages, so that it need not be opened again. */
    public boolean mayHaveHeld() {
        return mayHaveHeld;
    }

    public void markNoneHeld() {
        mayHaveHeld = false;
    }

    public void markSnapshot() {
        hasSnapshot = true;
    }

    void markUnsealed(MemoryIndex index) {
        memoryIndex = index;
    }

    void markSealed() {
        memoryIndex = null;
    }
}
