package io.sluice.node.internal;

import io.sluice.catalog.command.Command;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.thread.Threads;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits for results on the threads that start and stop a node. */
final class Blocking {
    private static final long RETRY_EVERY_MS = 400;

    private Blocking() {}

    static <T> T await(Future<T> future) throws IOException {
        return await(future.toCompletionStage().toCompletableFuture());
    }

    static <T> T await(CompletableFuture<T> future) throws IOException {
        try {
            return future.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw cause instanceof IOException io ? io : new IOException(cause.getMessage(), cause);
        }
    }

    /** Returns why not, or null. */
    static @Nullable SluiceException submit(CatalogStore catalog, Command command) {
        return catalog.submit(command)
                .handle((after, failure) -> failure == null ? null : SluiceException.from(failure))
                .join();
    }

    /** Repeats an attempt for as long as it fails for want of a quorum. Returns its last failure, or null. */
    static @Nullable SluiceException untilQuorum(
            Supplier<@Nullable SluiceException> attempt, BooleanSupplier cancelled) {
        SluiceException failure = attempt.get();
        while (failure != null && failure.code() == ErrorCode.NO_QUORUM && !Threads.poll(cancelled, RETRY_EVERY_MS)) {
            failure = attempt.get();
        }
        return failure;
    }
}
