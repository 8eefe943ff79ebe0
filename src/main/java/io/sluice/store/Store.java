package io.sluice.store;

import io.sluice.store.archive.ArchiveStatus;
import io.sluice.store.disk.Latencies;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.BlockingWriter;
import io.sluice.store.log.CommitLog;
import io.sluice.store.log.HeldMessages;
import io.sluice.store.log.LogOptions;
import io.sluice.store.log.LogReader;
import io.sluice.store.log.LogSearch;
import io.sluice.store.log.RecordReader;
import io.sluice.store.log.Replication;
import io.sluice.store.log.RetentionPolicy;
import io.sluice.store.log.Timers;
import io.sluice.store.log.TopicSizes;
import io.sluice.store.log.Write;
import io.sluice.store.state.ArchiveTable;
import io.sluice.store.state.BroadcastTable;
import io.sluice.store.state.HeldTable;
import io.sluice.store.state.JumpTable;
import io.sluice.store.state.LeaseTable;
import io.sluice.store.state.LockTable;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.OffsetTable;
import io.sluice.store.state.QueueTable;
import io.sluice.store.state.RecallTable;
import io.sluice.store.state.TimerTable;
import io.sluice.store.state.TransactionTable;
import io.sluice.thread.BrokerClock;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A broker's commit log, with the threads for writing, syncing, retention and timers. Any thread may use it. */
public final class Store implements Closeable {
    private static final Duration MAINTAIN_EVERY = Duration.ofSeconds(1);

    /** Closing a segment waits for its sync, so the background sync does not let much build up. */
    private static final long SYNC_EARLY_AT_BYTES = 16 << 20;

    /** What the store needs to know about topics. It is asked from the store's own threads. */
    public record Topics(
            Supplier<Collection<QueueKey>> queues,
            Supplier<RetentionPolicy> retention,
            Timers.Destinations destinations) {}

    private final Watchers watchers = new Watchers();
    private final CommitLog log;
    private final Topics topics;
    private final Repeater syncer;
    private final WriterThread writer;
    private final Repeater maintainer;
    private final Repeater firer;
    private final Repeater archiver;
    private long lastTimerSeen;

    /** Recovers the log, which blocks. */
    public Store(LogDirectory directory, LogOptions options, Duration syncEvery, Topics topics) throws IOException {
        this.topics = topics;
        log = CommitLog.open(directory, options, topics.queues(), watchers::wake);
        syncer = Repeater.every("sluice-sync", syncEvery, log.writer()::sync);
        firer = new Repeater(
                "sluice-timers", MAINTAIN_EVERY, () -> log.timers().fire(topics.destinations(), this::writeAndWait));
        writer = new WriterThread(log.writer(), this::afterCommit);
        archiver = Repeater.every("sluice-archive", MAINTAIN_EVERY, this::upload);
        maintainer = Repeater.every("sluice-retention", MAINTAIN_EVERY, this::maintain);
        firer.nudge();
    }

    /** Queues the writes, in order. {@code done} runs on the writer's thread once all have their outcome. */
    public void submit(List<? extends Write> writes, Runnable done) {
        writer.submit(writes, done);
    }

    /** For a thread that may wait for its writes. */
    public BlockingWriter blocking() {
        return this::writeAndWait;
    }

    public LogReader reader() {
        return log.reader();
    }

    public RecordReader records() {
        return log.records();
    }

    public LogSearch search() {
        return log.search();
    }

    public TimerTable timers() {
        return log.state().timers();
    }

    public TransactionTable transactions() {
        return log.state().transactions();
    }

    public RecallTable recalls() {
        return log.state().recalls();
    }

    public HeldTable held() {
        return log.state().held();
    }

    public HeldMessages heldMessages() {
        return log.held();
    }

    /** Blocks until timers that had been given their destinations before this call have landed there. */
    public void awaitFiring() {
        log.timers().awaitRound();
    }

    public QueueTable queues() {
        return log.state().queues();
    }

    public OffsetTable offsets() {
        return log.state().offsets();
    }

    public BroadcastTable broadcast() {
        return log.state().broadcast();
    }

    public JumpTable jumps() {
        return log.state().jumps();
    }

    public LeaseTable leases() {
        return log.state().leases();
    }

    /** Wakes all who wait for the topic's queues, so that they look again at why they wait. */
    public void wake(long topicId) {
        watchers.wakeTopic(topicId);
    }

    public LockTable locks() {
        return log.state().locks();
    }

    /** Runs {@code wake} once, on any thread, when the queue has a message at that offset, or perhaps sooner. */
    public void watch(QueueKey queue, long offset, Runnable wake) {
        watchers.watch(queue, offset, wake, queues());
    }

    public void unwatch(QueueKey queue, Runnable wake) {
        watchers.unwatch(queue, wake);
    }

    /** Forgets a deleted topic, and wakes those who wait for it. If the write fails, the next start tries again. */
    public void dropTopic(long topicId) {
        submit(List.of(new Write.Update(new Mutation.DropTopic(topicId))), () -> watchers.wakeTopic(topicId));
    }

    /** What store times and due times go by. Use it for anything that is compared with them. */
    public BrokerClock clock() {
        return log.clock();
    }

    public int epoch() {
        return log.epoch();
    }

    public Replication replication() {
        return log.replication();
    }

    public Latencies syncTimes() {
        return log.writer().syncTimes();
    }

    public long sizeBytes() {
        return log.sizeBytes();
    }

    public ArchiveTable archive() {
        return log.state().archive();
    }

    /** Whether the topic is kept for longer than the log. */
    public boolean archives(long topicId) {
        return topics.retention().get().archives(topicId);
    }

    public ArchiveStatus archiveStatus() {
        return log.archiveStatus();
    }

    public TopicSizes sizes() {
        return log.sizes();
    }

    public long firstPosition() {
        return log.firstPosition();
    }

    public long unsyncedBytes() {
        return log.writer().unsyncedBytes();
    }

    /** Completes after a round of retention that began after this call. */
    public CompletableFuture<Void> applyRetention() {
        return maintainer.runSoon();
    }

    /** As {@link CommitLog#committedBytes}. */
    public long committedBytes() {
        return log.committedBytes();
    }

    /** As {@link CommitLog#rollAbove}. It blocks. */
    public boolean rollAbove(long bytes) {
        return log.rollAbove(bytes, this::writeAndWait);
    }

    /** Whether the disk refused the last write. */
    public boolean isFailing() {
        return log.writer().isFailing();
    }

    /** Why writing has stopped for good, if it has. */
    public @Nullable Throwable stoppedBy() {
        return log.writer().stoppedBy();
    }

    /** Finishes what was submitted, and syncs it. */
    @Override
    public void close() throws IOException {
        try {
            log.abandonArchive();
            archiver.stop();
            maintainer.stop();
            firer.stop();
            writer.stop();
            syncer.stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while the store was closing");
        }
        log.close();
        if (stoppedBy() != null) {
            throw new IOException("The commit log had stopped, so its end may not be synced", stoppedBy());
        }
    }

    private void maintain() throws IOException {
        log.maintain(topics.retention().get(), topics.destinations(), this::writeAndWait);
        if (log.hasArchivingDue()) {
            archiver.nudge();
        }
    }

    private void upload() {
        if (log.archive(topics.retention().get(), this::writeAndWait)) {
            maintainer.nudge();
        }
    }

    /** On the writer's thread. */
    private void afterCommit() {
        Map.Entry<Long, TimerTable.Run> newest = timers().runs().lastEntry();
        if (newest != null && newest.getValue().lastPosition() != lastTimerSeen) {
            lastTimerSeen = newest.getValue().lastPosition();
            firer.nudge();
        }
        if (log.writer().unsyncedBytes() >= SYNC_EARLY_AT_BYTES) {
            syncer.nudge();
        }
    }

    private void writeAndWait(List<? extends Write> writes) {
        if (!writes.isEmpty()) {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            submit(writes, () -> done.complete(true));
            done.join();
        }
    }
}
