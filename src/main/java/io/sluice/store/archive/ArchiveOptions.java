package io.sluice.store.archive;

import io.sluice.thread.Threads;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a log's archive is.
 *
 * @param shared the store that all replicas use, or null if each keeps a folder
 * @param otherCopies the other replicas' folders, which are read if an object is damaged or missing here
 * @param calls runs the calls to a store, so that their callers can give up on them
 * @param objectBytes an object is closed once its batches reach this size
 */
public record ArchiveOptions(
        @Nullable ObjectStore shared, Supplier<List<ObjectSource>> otherCopies, Executor calls, int objectBytes) {
    private static final int OBJECT_BYTES = 64 << 20;

    /** Their callers bound how many run at once. */
    private static final Executor CALLS =
            Executors.newCachedThreadPool(job -> Threads.daemon("sluice-archive-call", job));

    public static final ArchiveOptions FOLDER = of(null, List::of);

    public static ArchiveOptions of(@Nullable ObjectStore shared, Supplier<List<ObjectSource>> otherCopies) {
        return new ArchiveOptions(shared, otherCopies, CALLS, OBJECT_BYTES);
    }
}
