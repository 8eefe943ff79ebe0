package io.sluice.client.internal.loop;

import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the application's callbacks on the right context, and contains their exceptions. */
public final class Callers {
    private static final Logger LOG = LoggerFactory.getLogger(Callers.class);

    private Callers() {}

    /** Runs the task on the context, or here and now if there is none or its Vert.x has been closed. */
    public static void runOn(@Nullable Context context, Runnable task) {
        if (context == null) {
            guard(task);
            return;
        }
        try {
            context.runOnContext(ignored -> task.run());
        } catch (RejectedExecutionException vertxIsClosed) {
            guard(task);
        }
    }

    /** Logs what the callback throws, so that other callbacks still run. */
    public static void guard(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            report(e);
        }
    }

    public static void report(Throwable thrown) {
        LOG.error("A callback on the Sluice client's event loop threw", thrown);
    }

    /** Mutiny knows the event loops of a framework such as Quarkus, which the shaded client's Vert.x does not. */
    public static boolean mayBlock() {
        return !Context.isOnEventLoopThread() && Infrastructure.canCallerThreadBeBlocked();
    }

    /** Throws if the calling thread is an event loop, which {@code method} would block. */
    public static void checkMayBlock(String method, String alternative) {
        if (!mayBlock()) {
            throw new IllegalStateException(
                    "%s would block an event loop. Use %s there.".formatted(method, alternative));
        }
    }
}
