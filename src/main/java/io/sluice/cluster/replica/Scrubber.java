package io.sluice.cluster.replica;

import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a replica's closed segments slowly, once a day, so that damage is repaired while another replica still has an
 * intact copy. Nothing else reads the log of a replica that is not the master.
 */
public final class Scrubber implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);
    private static final long EVERY_MS = Duration.ofDays(1).toMillis();
    private static final long RETRY_MS = 500;
    private static final int BYTES_PER_STEP = 1 << 20;

    /** That makes at most 16 MiB a second. */
    private static final long STEP_MS = 64;

    /** Null while the log is not to be touched, or has no other copy. */
    public interface Log {
        @Nullable
        LogDirectory open() throws IOException;
    }

    private final Log log;
    private final Thread thread = Threads.daemon("sluice-scrub", this::run);
    private volatile boolean closed;

    public Scrubber(Log log) {
        this.log = log;
    }

    public Scrubber start() {
        thread.start();
        return this;
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        Threads.join(thread);
    }

    private void run() {
        while (!closed) {
            try {
                LogDirectory directory = log.open();
                if (directory != null) {
                    scrub(directory);
                }
                rest(directory == null ? RETRY_MS : EVERY_MS);
            } catch (IOException | RuntimeException e) {
                LOG.error("The log could not be checked for damage", e);
                rest(EVERY_MS);
            }
        }
    }

    private void scrub(LogDirectory directory) throws IOException {
        List<Long> bases = directory.bases();
        for (int i = 0; i < bases.size() - 1 && !closed; i++) {
            try (SegmentScanner scanner = new SegmentScanner(directory, bases.get(i), bases.get(i + 1))) {
                for (Scanned next = scanner.next(); next != null && !closed; next = scanner.next()) {
                    if (!next.intact()) {
                        directory.damage().accept(next.asDamage());
                    }
                    rest(STEP_MS * (next.end() / BYTES_PER_STEP - next.position() / BYTES_PER_STEP));
                }
            } catch (NoSuchFileException expired) {
                LOG.debug("Retention took a segment before it was checked", expired);
            }
        }
    }

    private synchronized void rest(long ms) {
        Threads.await(this, () -> closed, ms);
    }
}
