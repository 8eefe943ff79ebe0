package io.sluice.cluster.replica;

import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.cluster.replica.CopyCalls.Chunk;
import io.sluice.cluster.replica.CopyCalls.Confirm;
import io.sluice.cluster.replica.CopyCalls.Fetch;
import io.sluice.cluster.replica.CopyCalls.Match;
import io.sluice.cluster.replica.CopyCalls.Matched;
import io.sluice.store.log.LogCopy;
import io.sluice.store.log.LogEnd;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies one master's log to this node, on its own thread. The thread holds the lock only while it uses the files, so
 * closing does not wait for a frozen master.
 *
 * <p>A small chunk is synced at once, and the next fetch confirms it. Large ones are streamed: a second thread syncs
 * and confirms them, while this one fetches the next.
 */
public final class ReplicaFetcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaFetcher.class);
    private static final long RETRY_MS = 25;
    private static final long RETRY_SLOWLY_MS = 1000;
    private static final long SYNC_EVERY_MS = 500;
    private static final long MEASURE_EVERY_MS = 100;
    private static final int STREAM_FROM_BYTES = 256 << 10;

    /**
     * @param bytesPerSecond the most that it copies while it is behind; 0 is any
     * @param floorBytes it copies nothing while the disk has less free, so that the node's catalog can still be written
     * @param isNew whether the catalog has only just placed it here, so that another log in its directory is a leftover
     */
    public record Options(
            String broker,
            String nodeId,
            long run,
            int masterEpoch,
            long bytesPerSecond,
            long floorBytes,
            boolean isNew) {}

    private interface Step<T> {
        T run() throws IOException;
    }

    private final Options options;
    private final CopyCalls.Source master;
    private final LogCopy log;
    private final Supplier<Standing> standing;
    private final Thread thread = Threads.daemon("sluice-copy", this::run);
    private final ExecutorService syncer = Threads.timer("sluice-copy-sync");
    private CompletableFuture<?> syncing = CompletableFuture.completedFuture(null);

    /** How far the copy is as durable as the master asks. */
    private volatile long durable;

    private volatile long committedBytes;
    private volatile boolean closed;
    private volatile boolean rejoined;
    private long firstBase = -1;
    private long syncedAtMs;
    private long measuredAtMs;
    /** After a failed write it confirms nothing until one works, or the master would wait for it again and again. */
    private boolean cannotWrite;

    private String reported = "";

    public ReplicaFetcher(Options options, CopyCalls.Source master, LogCopy log, Supplier<Standing> standing) {
        this.options = options;
        this.master = master;
        this.log = log;
        this.standing = standing;
    }

    public ReplicaFetcher start() {
        thread.start();
        return this;
    }

    /** Whether it has truncated the records that the master does not have. */
    public boolean hasRejoined() {
        return rejoined;
    }

    /** The free space that its master last said it has set aside. */
    public long committedBytes() {
        return committedBytes;
    }

    public synchronized boolean hasFailed() {
        return log.hasFailed();
    }

    /** Once this returns the files no longer change, and the master is told of nothing that they lack. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        log.close();
    }

    private void run() {
        long position = -1;
        while (!closed && !hasFailed()) {
            try {
                position = position < 0 ? rejoin() : copy(position);
            } catch (UncheckedIOException e) {
                report(e.getCause());
                cannotWrite = true;
                position = -1;
                Threads.pause(RETRY_SLOWLY_MS);
            } catch (IOException | RuntimeException e) {
                LOG.debug("The master of {} did not answer", options.broker, e);
                Threads.pause(RETRY_MS);
            }
        }
        syncer.shutdown();
    }

    /** Cuts back to what it shares with the master, and returns that position. */
    private long rejoin() throws IOException {
        syncing.join(); // it must not confirm what is about to be cut off
        Matched first = match(0);
        // Bad bytes are fetched again, unless this could be elected while it is without what follows them.
        long limit = onFiles(() -> {
            if (options.isNew && log.holdsAnotherThan(first.salt())) {
                log.discard();
            }
            log.belongTo(first.salt());
            return standing.get() == Standing.IN_SYNC ? Long.MAX_VALUE : log.wholeUpTo();
        });
        LogEnd shared = Divergence.lastShared(
                epoch -> onFiles(() -> log.endOf(epoch, limit)),
                epoch -> match(epoch).end());
        long position = onFiles(() -> {
            if (shared.equals(LogEnd.NONE)) {
                log.startOverAt(first.firstBase());
            } else {
                log.resumeAt(shared.position());
            }
            return log.end();
        });
        durable = position;
        rejoined = true;
        LOG.info("Copying the log of {} from position {}, in epoch {}", options.broker, position, options.masterEpoch);
        return position;
    }

    private long copy(long position) throws IOException {
        long beganMs = MonotonicClock.nowMs();
        boolean confirms = durable == position && !cannotWrite;
        Chunk chunk = master.fetch(
                new Fetch(options.broker, options.masterEpoch, options.nodeId, options.run, position, confirms));
        committedBytes = chunk.committedBytes();
        int size = chunk.bytes().remaining();
        if (size > 0 && !onFiles(() -> hasRoom(chunk))) {
            report(new IOException("the disk is full"));
            cannotWrite = true;
            Threads.pause(RETRY_SLOWLY_MS);
            return position;
        }
        long end = onFiles(() -> store(chunk));
        cannotWrite = false;
        long rate = options.bytesPerSecond;
        if (rate > 0 && standing.get() == Standing.BEHIND) {
            Threads.pause(Math.max(0, beganMs + 1000L * size / rate - MonotonicClock.nowMs()));
        }
        return end;
    }

    /** One that is behind follows the master's retention all the same, since nothing else frees its disk. */
    private boolean hasRoom(Chunk chunk) throws IOException {
        if (MonotonicClock.nowMs() - measuredAtMs < MEASURE_EVERY_MS) {
            return true;
        }
        if (log.freeBytes() >= options.floorBytes) {
            measuredAtMs = MonotonicClock.nowMs();
            return true;
        }
        if (standing.get() == Standing.BEHIND) {
            log.deleteBefore(chunk.firstBase());
        }
        return false;
    }

    private long store(Chunk chunk) throws IOException {
        if (chunk.firstBase() > log.end()) {
            log.startOverAt(chunk.firstBase());
        } else if (chunk.bytes().hasRemaining()) {
            log.append(chunk.base(), chunk.bytes());
        }
        if (!chunk.mustSync()) {
            durable = log.end();
            if (syncing.isDone() && MonotonicClock.nowMs() - syncedAtMs >= SYNC_EVERY_MS) {
                syncedAtMs = MonotonicClock.nowMs();
                syncLater(false);
            }
        } else if (chunk.bytes().remaining() >= STREAM_FROM_BYTES || !syncing.isDone()) {
            syncLater(true);
        } else {
            log.sync();
            durable = log.end();
        }
        if (chunk.firstBase() != firstBase) {
            log.deleteBefore(chunk.firstBase());
            firstBase = chunk.firstBase();
        }
        return log.end();
    }

    private void syncLater(boolean confirms) {
        LogCopy.Sync sync = log.laterSync();
        syncing = CompletableFuture.runAsync(() -> sync(sync, confirms), syncer);
    }

    private void sync(LogCopy.Sync sync, boolean confirms) {
        try {
            long end = sync.run();
            if (confirms && end > durable) {
                durable = end;
                master.confirm(new Confirm(options.broker, options.masterEpoch, options.nodeId, options.run, end));
            }
        } catch (IOException | RuntimeException e) {
            // A failed sync stops the copy, and a later fetch confirms what this call did not.
            LOG.debug("The copy of {} was not confirmed", options.broker, e);
        }
    }

    private Matched match(int epoch) throws IOException {
        return master.match(new Match(options.broker, options.masterEpoch, epoch));
    }

    /** A fault of this node's disk comes out unchecked, to tell it from a master that is away. */
    private synchronized <T> T onFiles(Step<T> step) throws IOException {
        if (closed) {
            throw new IOException("The copy has been closed");
        }
        try {
            return step.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void report(@Nullable IOException failure) {
        if (!String.valueOf(failure).equals(reported)) {
            LOG.error("The log of {} cannot be copied: {}", options.broker, String.valueOf(failure));
        }
        reported = String.valueOf(failure);
    }
}
