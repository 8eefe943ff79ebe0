package io.sluice.client.internal.retry;

import io.sluice.client.internal.loop.Backoff;
import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.thread.MonotonicClock;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a client's retryable requests, each until it succeeds, is refused or times out. */
public final class RetryExecutor {
    private static final long DEADLINE_TICK_MS = 50;

    private final Loop loop;
    private final Deferred deadlineCheck;
    private final MemoryLimiter memory = new MemoryLimiter();
    private final Set<Run<?>> running = new LinkedHashSet<>();
    private final Promise<Void> flushed = Promise.promise();
    private boolean closing;

    public RetryExecutor(Loop loop) {
        this.loop = loop;
        this.deadlineCheck = new Deferred(loop, DEADLINE_TICK_MS, this::timeOutOverdue);
    }

    /** From any thread. Each subscription creates a request, on the subscribing thread, and gets its result there. */
    public <T> Uni<T> run(Supplier<RetryableRequest<T>> requests, long timeoutMs) {
        return Uni.createFrom().deferred(() -> {
            RetryableRequest<T> request = requests.get();
            return loop.call(() -> start(request, timeoutMs));
        });
    }

    public <T> Future<T> start(RetryableRequest<T> request, long timeoutMs) {
        if (closing) {
            return Future.failedFuture(request.explain(Network.clientClosed()));
        }
        if (!memory.tryAcquire(request.sizeBytes())) {
            return Future.failedFuture(request.explain(
                    ErrorCode.LIMIT_REACHED.exception("The client has " + Text.bytes(MemoryLimiter.BYTES)
                            + " of requests in progress, which is the limit. Wait until some finish.")));
        }
        Run<T> run = new Run<>(request, timeoutMs);
        running.add(run);
        deadlineCheck.request();
        run.attempt();
        return run.result.future();
    }

    /** Refuses new requests, and completes when none is left. */
    public Future<Void> flush() {
        closing = true;
        completeIfFlushed();
        return flushed.future();
    }

    public void abort() {
        closing = true;
        List.copyOf(running).forEach(run -> run.fail(Network.clientClosed()));
    }

    private void completeIfFlushed() {
        if (closing && running.isEmpty()) {
            flushed.tryComplete();
        }
    }

    private void timeOutOverdue() {
        long nowMs = MonotonicClock.nowMs();
        running.stream()
                .filter(run -> nowMs - run.beganMs >= run.timeoutMs)
                .toList()
                .forEach(Run::timeOut);
        if (!running.isEmpty()) {
            deadlineCheck.request();
        }
    }

    private final class Run<T> {
        final RetryableRequest<T> request;
        final long timeoutMs;
        final long beganMs = MonotonicClock.nowMs();
        final Promise<T> result = Promise.promise();
        final Backoff backoff = new Backoff();

        @Nullable
        SluiceException lastFailure;

        Run(RetryableRequest<T> request, long timeoutMs) {
            this.request = request;
            this.timeoutMs = timeoutMs;
        }

        void attempt() {
            if (running.contains(this)) {
                Future.succeededFuture().compose(now -> request.attempt()).onComplete(this::succeed, this::onFailure);
            }
        }

        void timeOut() {
            String late = "No answer came within " + timeoutMs + " ms.";
            fail(
                    lastFailure == null
                            ? ErrorCode.TIMED_OUT.exception(late)
                            : new SluiceException(lastFailure.code(), late + " " + lastFailure.getMessage()));
        }

        void fail(SluiceException reason) {
            end(() -> result.fail(request.explain(reason)));
        }

        private void succeed(T value) {
            end(() -> result.complete(value));
        }

        private void onFailure(Throwable thrown) {
            SluiceException failure = SluiceException.from(thrown);
            if (request.mayRepeatAfter(failure)) {
                lastFailure = failure;
                loop.after(backoff.nextMs(), this::attempt);
            } else {
                fail(failure);
            }
        }

        private void end(Runnable report) {
            if (running.remove(this)) {
                memory.release(request.sizeBytes());
                request.onEnd();
                report.run();
                completeIfFlushed();
            }
        }
    }
}
