package io.sluice.client;

import io.sluice.client.internal.consume.HandlerRunner;
import io.sluice.client.internal.loop.Callers;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;

/** A handler that is a member of its group, until this or its client is closed. */
public final class RunningHandler implements AutoCloseable {
    private final HandlerRunner runner;

    RunningHandler(HandlerRunner runner) {
        this.runner = runner;
    }

    /** Completes once it has left its group. It fails if a server refused the subscription outright. */
    @CheckReturnValue
    public Uni<Void> ended() {
        return Uni.createFrom().completionStage(runner.ended()::toCompletionStage);
    }

    /**
     * Begins no more calls, gives those in progress the client's {@link ClientOptions#closeTimeout}, commits and
     * leaves. This itself never fails.
     */
    @CheckReturnValue
    public Uni<Void> closeAsync() {
        return ended().onSubscription().invoke(runner::stop).onFailure().recoverWithNull();
    }

    /** Does what {@link #closeAsync} does, and waits for it. On an event loop, or in the handler, it does not wait. */
    @Override
    public void close() {
        runner.stop();
        if (Callers.mayBlock() && !runner.isCalling()) {
            runner.ended()
                    .otherwiseEmpty()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }
}
