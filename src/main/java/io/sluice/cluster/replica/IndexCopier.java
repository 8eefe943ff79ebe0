package io.sluice.cluster.replica;

import io.sluice.store.log.LogCopy;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the index files of closed segments from the master, on its own thread. A replica could build them when it
 * takes over, but each index needs the one before it, so its first read of an old message would wait for a scan of the
 * whole log.
 */
public final class IndexCopier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(IndexCopier.class);
    private static final long LOOK_EVERY_MS = 1000;

    /** The master's index files. */
    public interface Source {
        /** Throws if it has none for that segment yet. */
        byte[] read(long base) throws IOException;
    }

    private final Source master;
    private final LogCopy log;
    private final BooleanSupplier hasRejoined;
    private boolean closed;

    /** {@code hasRejoined} is whether the log has nothing that the master's lacks. */
    public IndexCopier(Source master, LogCopy log, BooleanSupplier hasRejoined) {
        this.master = master;
        this.log = log;
        this.hasRejoined = hasRejoined;
    }

    public IndexCopier start() {
        Threads.daemon("sluice-copy-index", this::run).start();
        return this;
    }

    /** Once this returns it writes nothing more. It does not wait for a frozen master. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    private void run() {
        while (rest()) {
            try {
                for (long base : hasRejoined.getAsBoolean() ? log.unindexed() : List.<Long>of()) {
                    if (!store(base, master.read(base))) {
                        return;
                    }
                }
            } catch (IOException | RuntimeException e) {
                LOG.debug("An index could not be copied yet", e);
            }
        }
    }

    private synchronized boolean store(long base, byte[] index) throws IOException {
        if (!closed) {
            log.storeIndex(base, index);
        }
        return !closed;
    }

    private synchronized boolean rest() {
        return !Threads.await(this, () -> closed, LOOK_EVERY_MS);
    }
}
