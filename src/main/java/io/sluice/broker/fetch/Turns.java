package io.sluice.broker.fetch;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Lets so many jobs run at once, and the rest in the order in which they came. For one event loop. */
public final class Turns {

    private final IntSupplier limit;
    private final Queue<Supplier<Future<?>>> waiting = new ArrayDeque<>();
    private int running;
    private boolean starting;

    public Turns(IntSupplier limit) {

        this.limit = limit;
    }

    /** The job may throw. Its turn ends after the result's handlers have run. */
    public <T> Future<T> take(Supplier<Future<T>> job) {
        Promise<T> result = Promise.promise();
        waiting.add(() -> Future.succeededFuture().compose(begun -> job.get()).onComplete(result));
        start();
        return result.future();
    }

    /** Call it when the limit may have risen. */
    public void start() {
        if (starting) {
            return; // a job has completed at once, and the loop below goes on without recursion
        }
        starting = true;
        try {
            while (!waiting.isEmpty() && running < limit.getAsInt()) {
                running++;
                waiting.remove().get().onComplete(done -> {
                    running--;
                    start();
                });
            }
        } finally {
            starting = false;
        }
    }
}
