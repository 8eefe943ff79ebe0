package io.sluice.broker.group;

import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.util.function.Supplier;

/** Runs {@link Skips#recordStarts} when the catalog has changed, at most once a second. It is for one thread. */
public final class StartRecorder {
    private static final long EVERY_MS = 1000;

    private final Supplier<Skips> skips;
    private long doneIndex = -1;
    private long nextAtMs = MonotonicClock.nowMs();

    public StartRecorder(Supplier<Skips> skips) {
        this.skips = skips;
    }

    public void advance() throws IOException {
        Skips now = skips.get();
        if (now.catalog().index() != doneIndex && MonotonicClock.nowMs() >= nextAtMs) {
            nextAtMs = MonotonicClock.nowMs() + EVERY_MS;
            doneIndex = now.recordStarts() ? -1 : now.catalog().index();
        }
    }
}
