package io.sluice.cluster.replica;

import io.sluice.cluster.replica.CopyCalls.ArchiveNews;
import io.sluice.cluster.replica.CopyCalls.FollowArchive;
import io.sluice.store.archive.ArchiveManifest;
import io.sluice.store.archive.ChunkStream;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.archive.ObjectSource;
import io.sluice.store.format.ObjectName;
import io.sluice.store.log.LogCopy;
import io.sluice.thread.LogThrottle;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a replica's archive folder as its master's manifest says, on its own thread. */
public final class ArchiveCopier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ArchiveCopier.class);

    private static final long REJOIN_EVERY_MS = 10;
    private static final long RETRY_MS = 250;

    private final ReplicaFetcher.Options options;
    private final CopyCalls.Source master;
    private final ObjectSource objects;
    private final LogCopy log;
    private final BooleanSupplier hasRejoined;
    private final LogThrottle warning = new LogThrottle();
    private volatile boolean closed;

    /** {@code hasRejoined} is whether the log has nothing that the master's lacks. */
    public ArchiveCopier(
            ReplicaFetcher.Options options,
            CopyCalls.Source master,
            ObjectSource objects,
            LogCopy log,
            BooleanSupplier hasRejoined) {
        this.options = options;
        this.master = master;
        this.objects = objects;
        this.log = log;
        this.hasRejoined = hasRejoined;
    }

    /** The copiers of one folder share {@code turn}, since one that has been closed may still be ending a file. */
    public ArchiveCopier start(Lock turn) {
        Threads.daemon("sluice-copy-archive", () -> run(turn)).start();
        return this;
    }

    /** Once this returns it deletes nothing more. It does not wait for a frozen master. */
    @Override
    public synchronized void close() {
        closed = true;
    }

    private void run(Lock turn) {
        long version = 0;
        while (!closed) {
            try {
                if (hasRejoined.getAsBoolean()) {
                    version = follow(version, turn);
                } else {
                    Threads.pause(REJOIN_EVERY_MS);
                }
            } catch (IOException | RuntimeException e) {
                LOG.debug("The master of {} did not give its archive's manifest", options.broker(), e);
                Threads.pause(RETRY_MS);
            }
        }
    }

    /** Returns the version that the folder has afterwards. */
    private long follow(long version, Lock turn) throws IOException {
        ArchiveNews news = master.followArchive(
                new FollowArchive(options.broker(), options.masterEpoch(), options.nodeId(), options.run(), version));
        ArchiveManifest manifest = news.manifest();
        if (manifest == null) {
            return version;
        }
        turn.lock();
        try {
            apply(manifest, log.archive());
            return news.version();
        } catch (IOException e) {
            if (!closed && warning.allows()) {
                LOG.warn(
                        "The archive of {} cannot be copied: {} (Logged once a minute.)",
                        options.broker(),
                        e.toString());
            }
            throw e;
        } finally {
            turn.unlock();
        }
    }

    private void apply(ArchiveManifest manifest, FolderStore folder) throws IOException {
        if (manifest.topics().isEmpty() && manifest.added() != null) {
            copy(manifest.added(), folder);
            return;
        }
        Set<ObjectName> present = folder.names();
        if (manifest.deletes()) {
            deleteUnlisted(manifest, present, folder);
        }
        for (ObjectName name : manifest.copies() ? manifest.names() : List.<ObjectName>of()) {
            if (!present.contains(name)) {
                copy(name, folder);
            }
        }
    }

    private synchronized void deleteUnlisted(ArchiveManifest manifest, Set<ObjectName> present, FolderStore folder)
            throws IOException {
        checkIsOpen();
        log.forgetRestore();
        folder.deletePartial();
        for (ObjectName name : present) {
            if (!manifest.lists(name)) {
                folder.delete(name);
            }
        }
    }

    /** One that the master lacks has just expired, or is lost there too. It must not keep this replica out of sync. */
    private void copy(ObjectName name, FolderStore folder) throws IOException {
        try {
            folder.put(
                    name,
                    () -> new ChunkStream(from -> {
                        checkIsOpen();
                        return objects.get(name, from, ObjectSource.MAX_READ_BYTES);
                    }));
        } catch (NoSuchFileException absent) {
            LOG.debug("The master of {} does not have {}", options.broker(), name.key(), absent);
        }
    }

    private void checkIsOpen() throws IOException {
        if (closed) {
            throw new IOException("The copy has been closed");
        }
    }
}
