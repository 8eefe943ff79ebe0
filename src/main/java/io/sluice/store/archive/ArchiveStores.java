package io.sluice.store.archive;

import io.sluice.store.format.ObjectName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stores of one log's archive, behind calls that closing abandons: a master that hands over does not wait for a
 * stalled one. A broker that has been given a shared store may still have objects in its folder. Thread-safe.
 */
public final class ArchiveStores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ArchiveStores.class);

    /** After a failed read, others fail at once for this long, and then go one at a time until one works. */
    private static final long FAIL_FAST_MS = 1000;

    private static final long FAILURE_SHOWN_MS = 60_000;

    public interface Call<T> {
        T run() throws IOException;
    }

    private record Failure(ArchiveException cause, long atMs) {}

    private final FolderStore folder;
    private final ArchiveOptions options;
    private final LongSupplier clockMs;
    private final IdentityHashMap<Call<?>, CompletableFuture<?>> running = new IdentityHashMap<>();
    private final AtomicBoolean isProbing = new AtomicBoolean();
    private final LongAdder reads = new LongAdder();
    private final LongAdder writes = new LongAdder();
    private volatile @Nullable Failure storeFailure;
    private volatile @Nullable Failure readFailure;
    private volatile boolean closed;

    public ArchiveStores(FolderStore folder, ArchiveOptions options, LongSupplier clockMs) {
        this.folder = folder;
        this.options = options;
        this.clockMs = clockMs;
    }

    public FolderStore folder() {
        return folder;
    }

    /** Where new objects go. */
    public ObjectStore main() {
        return Objects.requireNonNullElse(options.shared(), folder);
    }

    public boolean isShared() {
        return options.shared() != null;
    }

    public long reads() {
        return reads.sum();
    }

    public long writes() {
        return writes.sum();
    }

    public boolean isClosed() {
        return closed;
    }

    /** Why a reader has lately not got its messages, if one has not. */
    public @Nullable String readFailure() {
        Failure last = readFailure;
        return last != null && clockMs.getAsLong() - last.atMs < FAILURE_SHOWN_MS ? last.cause.getMessage() : null;
    }

    /** {@code verb} completes "The archive cannot be". */
    public <T> T call(String verb, Call<T> call) throws ArchiveException {
        return await(start(verb, call));
    }

    public void put(ObjectName name, ObjectStore.Content content) throws ArchiveException {
        writes.increment();
        call("written", () -> {
            // An abandoned upload to the folder must not go on beside the copying from the next master.
            main().put(name, () -> {
                InputStream in = content.open();
                return new ChunkStream(from -> {
                    if (closed) {
                        throw new IOException("The broker is stopping.");
                    }
                    return in.readNBytes(1 << 16);
                });
            });
            return true;
        });
    }

    public void delete(ObjectName name) throws ArchiveException {
        call("tidied", () -> {
            main().delete(name);
            return true;
        });
    }

    @Override
    public void close() {
        List<CompletableFuture<?>> calls;
        synchronized (running) {
            closed = true;
            calls = List.copyOf(running.values());
        }
        calls.forEach(this::abandon);
    }

    CompletableFuture<byte[]> get(ObjectName name, long from, int length) {
        Failure failure = storeFailure;
        if (failure != null
                && (clockMs.getAsLong() - failure.atMs < FAIL_FAST_MS || !isProbing.compareAndSet(false, true))) {
            return CompletableFuture.failedFuture(failure.cause);
        }
        reads.increment();
        return start("read", () -> getAnywhere(name, from, length)).whenComplete((bytes, cause) -> {
            boolean isDown = cause instanceof ArchiveException known && !known.concernsOneObject();
            storeFailure = isDown ? new Failure((ArchiveException) cause, clockMs.getAsLong()) : null;
            if (failure != null) {
                isProbing.set(false);
            }
        });
    }

    /** The other replicas' bytes, for one who has found these damaged. */
    List<byte[]> otherCopiesOf(ObjectName name, long from, int length) {
        List<byte[]> found = new ArrayList<>();
        for (ObjectSource copy :
                isShared() ? List.<ObjectSource>of() : options.otherCopies().get()) {
            try {
                found.add(call("read", () -> copy.get(name, from, length)));
            } catch (ArchiveException away) {
                LOG.debug("A replica did not give {}", name.key(), away);
            }
        }
        return found;
    }

    ArchiveException report(ArchiveException failure) {
        readFailure = new Failure(failure, clockMs.getAsLong());
        return failure;
    }

    static <T> T await(CompletableFuture<T> call) throws ArchiveException {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw (ArchiveException) Objects.requireNonNull(e.getCause());
        }
    }

    /** The folder comes first, since an object is deleted there only after it has been moved. */
    private byte[] getAnywhere(ObjectName name, long from, int length) throws IOException {
        for (ObjectStore store : isShared() ? List.of(folder, main()) : List.of(main())) {
            try {
                return store.get(name, from, length);
            } catch (NoSuchFileException absent) {
                LOG.trace("{} is not at {}", name.key(), store.location());
            }
        }
        return otherCopiesOf(name, from, length).stream()
                .findFirst()
                .orElseThrow(() -> ArchiveException.missing(main().location(), name));
    }

    private <T> CompletableFuture<T> start(String verb, Call<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        synchronized (running) {
            if (closed) {
                abandon(result);
                return result;
            }
            running.put(call, result);
        }
        options.calls().execute(() -> {
            try {
                result.complete(call.run());
            } catch (ArchiveException e) {
                result.completeExceptionally(e);
            } catch (IOException | RuntimeException | LinkageError e) {
                result.completeExceptionally(ArchiveException.failed(main().location(), verb, e));
            } finally {
                synchronized (running) {
                    running.remove(call);
                }
            }
        });
        return result;
    }

    private void abandon(CompletableFuture<?> call) {
        call.completeExceptionally(
                ArchiveException.failed(main().location(), "used", new IOException("The broker is stopping.")));
    }
}
