package io.sluice.client.internal.loop;

/** A task that runs once after the work at hand, however often that work asks for it. */
public final class Deferred {
    private final Loop loop;
    private final Runnable run;
    private boolean requested;

    public Deferred(Loop loop, Runnable task) {
        this.loop = loop;
        this.run = () -> {
            requested = false;
            task.run();
        };
    }

    public void request() {
        if (!requested) {
            requested = true;
            loop.defer(run);
        }
    }
}
