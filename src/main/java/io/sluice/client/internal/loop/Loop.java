package io.sluice.client.internal.loop;

import io.sluice.thread.MonotonicClock;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.queues.Queues;
import io.vertx.core.Closeable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The event loop that owns all of a client's state.
 *
 * <p>Every call from outside comes through {@link #execute}, even one made on this thread. So callers keep their order,
 * many share one wake-up, and an application's callback can never re-enter the code that called it.
 */
public final class Loop {
    private static final int MAX_TASKS_PER_TURN = 4096;

    private final ContextInternal context;
    private final Queue<Runnable> mailbox = Queues.createMpscQueue();
    private final AtomicBoolean awake = new AtomicBoolean();
    private final Handler<Void> turn = ignored -> takeTurn();

    private volatile boolean stopped;
    private long turnStartMs;
    private long turnWallTimeMs;

    public Loop(Vertx vertx) {
        // The public getOrCreateContext() would tie the client to its creator's context, which may be a worker's.
        context = ((VertxInternal) vertx).createEventLoopContext();
    }

    /** From any thread. After {@link #stop} tasks still run one at a time, on their callers' threads. */
    public void execute(Runnable task) {
        mailbox.add(task);
        if (!awake.get() && awake.compareAndSet(false, true) && !scheduleTurn()) {
            takeTurn();
        }
    }

    /** From any thread. {@code caller} is as {@link #callerContext} gave it. */
    public void executeOn(@Nullable Context caller, Runnable task) {
        if (caller == null) {
            execute(task);
        } else {
            Callers.runOn(caller, task);
        }
    }

    /** From any thread. Each subscription runs the step here, and gets its result on the subscriber's context. */
    public <T> Uni<T> call(Supplier<Future<T>> step) {
        return Uni.createFrom().emitter(emitter -> {
            Context caller = callerContext();
            execute(() -> step.get()
                    .onComplete(
                            result -> Callers.runOn(caller, () -> emitter.complete(result)),
                            failure -> Callers.runOn(caller, () -> emitter.fail(failure))));
        });
    }

    /** Runs the task after the work at hand, unless the loop has stopped by then. */
    public void defer(Runnable task) {
        if (!stopped) {
            context.runOnContext(ignored -> runUnlessStopped(task));
        }
    }

    /** Runs the task after the delay, unless the loop has stopped by then. */
    public void after(long delayMs, Runnable task) {
        if (!stopped) {
            context.setTimer(Math.max(1, delayMs), ignored -> runUnlessStopped(task));
        }
    }

    /** For a task given to {@link #execute}: {@link MonotonicClock#nowMs} when this turn began. It reads no clock. */
    public long turnStartMs() {
        return turnStartMs;
    }

    /** As {@link #turnStartMs}, in the time of day. */
    public long turnWallTimeMs() {
        return turnWallTimeMs;
    }

    /** The context that the calling thread expects its results on, or null if this loop will do. */
    public @Nullable Context callerContext() {
        Context current = Vertx.currentContext();
        return current == context ? null : current;
    }

    /** The hook runs when the loop's Vert.x is closed. It is held weakly. */
    public void addCloseHook(Closeable hook) {
        context.owner().addCloseHook(hook);
    }

    public void removeCloseHook(Closeable hook) {
        context.owner().removeCloseHook(hook);
    }

    public Context context() {
        return context;
    }

    public void stop() {
        stopped = true;
    }

    private void runUnlessStopped(Runnable task) {
        if (!stopped) {
            task.run();
        }
    }

    private boolean scheduleTurn() {
        if (!stopped) {
            try {
                context.runOnContext(turn);
            } catch (RejectedExecutionException vertxIsClosed) {
                stopped = true;
                return false;
            }
            return true;
        }
        return false;
    }

    private void takeTurn() {
        do {
            turnStartMs = MonotonicClock.nowMs();
            turnWallTimeMs = System.currentTimeMillis();
            for (int i = 0; i < MAX_TASKS_PER_TURN; i++) {
                Runnable task = mailbox.poll();
                if (task == null) {
                    break;
                }
                Callers.guard(task);
            }
            awake.set(false);
        } while (!mailbox.isEmpty() && awake.compareAndSet(false, true) && !scheduleTurn());
    }
}
