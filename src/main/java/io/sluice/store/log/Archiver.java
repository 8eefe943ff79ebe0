package io.sluice.store.log;

import io.sluice.store.archive.Archive;
import io.sluice.store.archive.ArchiveException;
import io.sluice.store.archive.ArchiveManifest;
import io.sluice.store.archive.ArchiveStatus;
import io.sluice.store.archive.ArchiveStores;
import io.sluice.store.archive.Sweep;
import io.sluice.store.format.ObjectName;
import io.sluice.store.index.IndexFile;
import io.sluice.store.index.QueueIndex;
import io.sluice.store.index.QueueRow;
import io.sluice.store.index.SealedIndexes;
import io.sluice.store.index.Segment;
import io.sluice.store.state.ArchiveTable;
import io.sluice.store.state.ArchivedTopic;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves to the archive what must outlive the oldest segment, and keeps the archive tidy. Retention asks {@link #isDone}
 * and goes on with its other work, while {@link #run} has a thread of its own.
 */
final class Archiver {
    private static final Logger LOG = LoggerFactory.getLogger(Archiver.class);

    private static final long FIRST_RETRY_MS = 1000;
    private static final long LONGEST_RETRY_MS = 16_000;
    private static final long SWEEP_EVERY_MS = 3_600_000;

    /** A segment that retention would delete, and the topics that it waits for. */
    private record Due(Segment segment, Set<Long> topicIds, long sinceMs, long lagBytes) {}

    private interface Step {
        void run() throws IOException;
    }

    private final Recovered log;
    private final ArchiveTable table;
    private final ArchiveStores stores;
    private final SealedIndexes sealed;
    private final ObjectBuilder builder;
    private final ArchiveExpiry expiry;
    private final Replication replication;

    private volatile @Nullable Due due;
    private volatile @Nullable String failure;

    /** Whether the state shows the outcome of every write that this term has tried. */
    private boolean isSettled;

    private int attempt;
    private int sweptTopics;
    private long sweepAtMs = Long.MIN_VALUE;
    private long retryAtMs = Long.MIN_VALUE;
    private long retryAfterMs = FIRST_RETRY_MS;

    Archiver(
            Recovered log,
            LogOptions options,
            ArchiveStores stores,
            Archive archive,
            SealedIndexes sealed,
            TopicSizes sizes) {
        this.log = log;
        this.table = log.state().archive();
        this.stores = stores;
        this.sealed = sealed;
        this.builder = new ObjectBuilder(log, sizes, archive, options.archive().objectBytes());
        this.expiry = new ArchiveExpiry(log, archive, new QueueIndex(log.segments(), sealed), sizes);
        this.replication = options.replication();
        replication.publish(new ArchiveManifest(table.all(), null, !stores.isShared(), false));
    }

    /** Whether the archive has all of the oldest segment that must outlive it. If not, the next run sees to it. */
    boolean isDone(Segment oldest, RetentionPolicy policy, long lagBytes) throws IOException {
        Set<Long> waiting = sealed.query(oldest, file -> unarchivedTopics(file, policy));
        Due was = due;
        long sinceMs =
                was != null && was.segment == oldest ? was.sinceMs : log.clock().runningMs();
        due = waiting.isEmpty() ? null : new Due(oldest, waiting, sinceMs, lagBytes);
        return waiting.isEmpty();
    }

    /** For when retention no longer wants to delete a segment. */
    void cancel() {
        due = null;
    }

    boolean isWanted() {
        return due != null;
    }

    ArchiveStatus status() {
        Due now = due;
        Collection<ArchivedTopic> topics = table.all().values();
        return new ArchiveStatus(
                stores.main().location(),
                topics.stream().mapToLong(ArchivedTopic::bytes).sum(),
                topics.stream().mapToLong(ArchivedTopic::objects).sum(),
                now == null ? 0 : now.lagBytes,
                now == null ? 0 : log.clock().runningMs() - now.sinceMs,
                failure != null ? failure : stores.readFailure(),
                stores.reads(),
                stores.writes());
    }

    /** Returns whether retention has reason to look again. A failure is kept for {@link #status}. */
    boolean run(RetentionPolicy policy, ArchiveJournal journal) {
        Due wanted = due;
        if ((wanted == null && table.lineage() == 0) || log.clock().runningMs() < retryAtMs) {
            return false;
        }
        List<IOException> failures = new ArrayList<>();
        // A step that fails does not hold up the others: on a full disk, expiry is what makes room for an upload.
        if (attempt(failures, () -> settle(journal))) {
            for (long topicId : wanted == null ? Set.<Long>of() : wanted.topicIds) {
                if (!attempt(failures, () -> upload(topicId, Objects.requireNonNull(wanted).segment, policy, journal))
                        && isGeneral(failures)) {
                    break;
                }
            }
            attempt(failures, () -> expire(policy, journal, failures));
            attempt(failures, () -> sweep(journal));
        }
        note(failures);
        return wanted != null && failures.isEmpty();
    }

    private Set<Long> unarchivedTopics(IndexFile file, RetentionPolicy policy) throws IOException {
        Set<Long> topicIds = new TreeSet<>();
        for (QueueRow row : file.rows()) {
            long topicId = row.queue().topicId();
            OffsetRange range = log.state().queues().range(row.queue());
            if (row.entryCount() > 0
                    && policy.archives(topicId)
                    && !range.isEmpty()
                    && row.endOffset() > range.min()
                    && file.entries(row.queue()).get(row.entryCount() - 1).position()
                            >= table.of(topicId).position()) {
                topicIds.add(topicId);
            }
        }
        return topicIds;
    }

    private void settle(ArchiveJournal journal) throws IOException {
        if (isSettled) {
            return;
        }
        journal.settle();
        if (table.lineage() == 0 || log.directory().isRestored()) {
            journal.fork();
            log.directory().forgetRestore();
        }
        isSettled = true;
    }

    private void upload(long topicId, Segment segment, RetentionPolicy policy, ArchiveJournal journal)
            throws IOException {
        while (policy.archives(topicId) && !log.segments().isRemoved(segment)) {
            settle(journal);
            ArchivedTopic before = table.of(topicId);
            boolean isCovered = builder.sizes().retained(topicId, segment).stream()
                    .allMatch(each -> each.entry().position() < before.position());
            ObjectBuilder.Upload next = isCovered ? null : builder.next(topicId, before, policy, uploader(journal));
            if (next == null) {
                return;
            }
            stores.put(next.name(), next.content());
            journal.add(next, before);
        }
    }

    private void expire(RetentionPolicy policy, ArchiveJournal journal, List<IOException> failures) throws IOException {
        settle(journal);
        expiry.forgetAllBut(table.all().keySet());
        for (Map.Entry<Long, ArchivedTopic> topic : table.all().entrySet()) {
            if (!attempt(failures, () -> expire(topic.getKey(), topic.getValue(), policy, journal))
                    && isGeneral(failures)) {
                return;
            }
        }
    }

    private void expire(long topicId, ArchivedTopic was, RetentionPolicy policy, ArchiveJournal journal)
            throws IOException {
        if (!expiry.apply(topicId, was, policy, journal)) {
            return;
        }
        ArchivedTopic now = table.of(topicId);
        for (long number = was.first(); number < (now.isEmpty() ? was.next() : now.first()); number++) {
            ObjectName name = was.nameOf(topicId, number);
            if (!stores.isShared() || name.uploader().lineage() == table.lineage()) {
                stores.delete(name);
            }
        }
        if (!stores.isShared()) {
            replication.publish(new ArchiveManifest(journal.settle(), null, true, true));
        }
    }

    private void sweep(ArchiveJournal journal) throws IOException {
        int dropped = table.droppedTopics();
        if (log.clock().runningMs() < sweepAtMs && dropped == sweptTopics) {
            return;
        }
        ArchiveManifest live = new ArchiveManifest(journal.settle(), null, !stores.isShared(), true);
        boolean isWhole = new Sweep(stores, live, uploader(journal)).run();
        replication.publish(stores.isShared() && isWhole ? new ArchiveManifest(Map.of(), null, false, true) : live);
        sweptTopics = dropped;
        sweepAtMs = log.clock().runningMs() + SWEEP_EVERY_MS;
    }

    private ObjectName.Uploader uploader(ArchiveJournal journal) {
        return new ObjectName.Uploader(table.lineage(), journal.writer().epoch(), attempt);
    }

    /**
     * A failed step may have left an object or a record whose fate is unknown, so the next upload gets another name.
     */
    private boolean attempt(List<IOException> failures, Step step) {
        try {
            step.run();
            return true;
        } catch (IOException e) {
            failures.add(e);
            if (isGeneral(failures)) {
                attempt++;
                isSettled = false;
                sweepAtMs = Long.MIN_VALUE;
            }
            return false;
        }
    }

    /** Whether the last failure is likely to meet the next topic too. */
    private static boolean isGeneral(List<IOException> failures) {
        return !(failures.get(failures.size() - 1) instanceof ArchiveException known && known.concernsOneObject());
    }

    private void note(List<IOException> failures) {
        String was = failure;
        if (failures.isEmpty()) {
            failure = null;
            retryAfterMs = FIRST_RETRY_MS;
            if (was != null) {
                LOG.info("The archive at {} works again.", stores.main().location());
            }
            return;
        }
        IOException first = failures.get(0);
        failure = first instanceof ArchiveException ? first.getMessage() : "Archiving failed: " + first.getMessage();
        retryAtMs = log.clock().runningMs() + retryAfterMs;
        retryAfterMs = Math.min(LONGEST_RETRY_MS, 2 * retryAfterMs);
        if (was == null && !stores.isClosed()) {
            LOG.error("{} The log is kept meanwhile.", failure);
        }
    }
}
