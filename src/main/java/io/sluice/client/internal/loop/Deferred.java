package io.sluice.client.internal.loop;

/** A task that runs once, later, however often it is requested until then. It may request itself again. */
public final class Deferred {
    private final Loop loop;
    private final long delayMs;
    private final Runnable run;
    private boolean requested;

    /** It runs after the work at hand. */
    public Deferred(Loop loop, Runnable task) {
        this(loop, 0, task);
    }

    /** It runs this long after the first request. */
    public Deferred(Loop loop, long delayMs, Runnable task) {
        this.loop = loop;
        this.delayMs = delayMs;
        this.run = () -> {
            requested = false;
            task.run();
        };
    }

    public void request() {
        if (requested) {
            return;
        }
        requested = true;
        if (delayMs == 0) {
            loop.defer(run);
        } else {
            loop.after(delayMs, run);
        }
    }
}
