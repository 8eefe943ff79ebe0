package io.sluice.client.internal.loop;

import io.sluice.model.SluiceException;
import io.sluice.thread.Threads;
import io.sluice.wire.batch.Compressors;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The threads that compress and expand batches for all clients, so that no event loop does. They are not Vert.x's
 * workers, because an application may block all of those on sends that would then never leave.
 */
public final class CompressionPool {
    private static final Executor THREADS = newThreads(Runtime.getRuntime().availableProcessors());

    private CompressionPool() {}

    /** From any thread. It completes on the loop. The callers' limits on what is in flight bound the jobs that wait. */
    public static <T> Future<T> run(Loop loop, Supplier<T> job) {
        Promise<T> done = Promise.promise();
        THREADS.execute(() -> {
            try {
                T result = job.get();
                loop.execute(() -> done.complete(result));
            } catch (LinkageError e) {
                loop.execute(() -> done.fail(Compressors.unusable(e)));
            } catch (RuntimeException | Error e) {
                loop.execute(() -> done.fail(SluiceException.from(e)));
            }
        });
        return done.future();
    }

    private static Executor newThreads(int count) {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                count,
                count,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                job -> Threads.daemon("sluice-compress", job));
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }
}
