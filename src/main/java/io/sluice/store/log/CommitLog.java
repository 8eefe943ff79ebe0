package io.sluice.store.log;

import io.sluice.heap.HeapLimit;
import io.sluice.store.archive.Archive;
import io.sluice.store.archive.ArchiveStatus;
import io.sluice.store.archive.ArchiveStores;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.QueueIndex;
import io.sluice.store.index.RecordIndex;
import io.sluice.store.index.SealedIndexes;
import io.sluice.store.state.LogState;
import io.sluice.thread.BrokerClock;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A recovered log, and the parts that work on it. */
public final class CommitLog implements Closeable {
    private final Recovered log;
    private final LogOptions options;
    private final LogWriter writer;
    private final LogReader reader;
    private final SealedIndexes sealed;
    private final RecordReader records;
    private final Timers timers;
    private final HeldMessages held;
    private final Retention retention;
    private final ArchiveStores stores;
    private final Archive archive;
    private final TopicSizes sizes;
    private final Archiver archiver;

    private CommitLog(Recovered log, LogOptions options, Consumer<QueueKey> onAdvance) throws IOException {
        RecentBytes recent = new RecentBytes(options.recentBytes());
        this.log = log;
        this.options = options;
        this.sealed =
                new SealedIndexes(log.directory(), log.segments(), log.state().queues());
        QueueIndex index = new QueueIndex(log.segments(), sealed);
        this.stores = new ArchiveStores(
                FolderStore.in(log.directory().disk(), log.directory().path()),
                options.archive(),
                log.clock()::runningMs);
        this.archive = new Archive(log.state().archive(), log.directory(), stores, HeapLimit.ARCHIVE.max());
        this.sizes = new TopicSizes(log, index);
        this.archiver = new Archiver(log, options, stores, archive, sealed, sizes);
        this.reader = new LogReader(log, new Tiers(index, archive), recent);
        this.writer = new LogWriter(log, options, recent, onAdvance);
        this.records = new RecordReader(log, new RecordIndex(sealed), archive);
        this.timers = new Timers(log, new RecordIndex(sealed));
        this.held = new HeldMessages(log, new RecordIndex(sealed));
        this.retention = new Retention(log, sealed, archiver, sizes);
    }

    /**
     * Recovers the log, or creates it.
     *
     * @param knownQueues all that may have had messages; asked only after damage, to keep their offsets from reuse
     * @param onAdvance is told, by the writer, of each queue that has new messages
     */
    public static CommitLog open(
            LogDirectory directory,
            LogOptions options,
            Supplier<Collection<QueueKey>> knownQueues,
            Consumer<QueueKey> onAdvance)
            throws IOException {
        CommitLog opened = new CommitLog(Recovery.run(directory, options.clocks(), knownQueues), options, onAdvance);
        try {
            if (directory.disk().isNearlyFull(directory.path())) {
                opened.sealed.loadUnsealed();
            }
            opened.writer.start();
        } catch (IOException e) {
            opened.close();
            throw e;
        }
        return opened;
    }

    public LogWriter writer() {
        return writer;
    }

    public LogReader reader() {
        return reader;
    }

    public RecordReader records() {
        return records;
    }

    public LogSearch search() {
        return new LogSearch(log, new RecordIndex(sealed), archive);
    }

    public Timers timers() {
        return timers;
    }

    public HeldMessages held() {
        return held;
    }

    public LogState state() {
        return log.state();
    }

    public BrokerClock clock() {
        return log.clock();
    }

    /** Higher at each start. */
    public int epoch() {
        return writer.epoch();
    }

    public Replication replication() {
        return options.replication();
    }

    public long sizeBytes() {
        return log.segments().sizeBytes();
    }

    /** Of the oldest record that is retained. */
    public long firstPosition() {
        return log.segments().all().get(0).base();
    }

    /** Closes the open segment if it has more than so many bytes, and returns whether it had. */
    public boolean rollAbove(long bytes, BlockingWriter writes) {
        boolean isLarge = log.segments().last().sizeBytes() > bytes;
        if (isLarge) {
            writes.submitAndWait(List.of(new Write.Roll()));
        }
        return isLarge;
    }

    /** The free space that is set aside, on top of the reserve, to finish what has been accepted. */
    public long committedBytes() {
        return Commitments.of(log.state()).bytes(options.segmentBytes());
    }

    /** Seals closed segments and applies retention. Call it now and then, from one thread. */
    public void maintain(RetentionPolicy policy, Timers.Destinations destinations, BlockingWriter writes)
            throws IOException {
        retention.apply(policy, new Rescue(log, timers, destinations, held, writer, writes), writes);
    }

    /** Whether retention waits for {@link #archive}. */
    public boolean hasArchivingDue() {
        return archiver.isWanted();
    }

    /** Uploads, expires and sweeps. Call it now and then, from one thread. Returns whether retention can go on. */
    public boolean archive(RetentionPolicy policy, BlockingWriter writes) {
        return archiver.run(policy, new ArchiveJournal(log, stores, options.replication(), writer, writes));
    }

    public ArchiveStatus archiveStatus() {
        return archiver.status();
    }

    public TopicSizes sizes() {
        return sizes;
    }

    /** Fails every call to the archive's stores, now and later, so that nothing waits for one. */
    public void abandonArchive() {
        stores.close();
    }

    @Override
    public void close() throws IOException {
        stores.close();
        writer.close();
    }
}
