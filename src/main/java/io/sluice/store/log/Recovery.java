package io.sluice.store.log;

import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.index.MemoryIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import io.sluice.store.state.LogState;
import io.sluice.thread.BrokerClock;
import io.sluice.wire.batch.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the state from the newest intact snapshot and the records after it. Each segment begins with a snapshot, so
 * that is normally the last segment alone.
 *
 * <p>Bad bytes are one of two things, and the headers after them say which. If the log had been synced past them they
 * are damage: they are skipped, and everything after them is kept. Otherwise they are a torn tail, which was never
 * synced: it is set aside, with whatever follows it, because keeping a later batch would leave a hole in its queue.
 */
final class Recovery {
    private static final int COPY_BYTES = 1 << 20;

    private final LogDirectory directory;
    private final List<Long> bases;

    private LogState state = LogState.empty();
    private int epoch;
    private long synced;
    private boolean damaged;
    private long lastStoreTimeMs;
    private long runningMs;

    /** The most offsets that records without a readable header can have used, so far and at each queue's last batch. */
    private long doubtfulOffsets;

    private final Map<QueueKey, Long> doubtfulBefore = new HashMap<>();

    private Recovery(LogDirectory directory, List<Long> bases) {
        this.directory = directory;
        this.bases = bases;
    }

    /** {@code knownQueues} are all that may have had messages. It is asked only after damage. */
    static Recovered run(LogDirectory directory, BrokerClock.Source clocks, Supplier<Collection<QueueKey>> knownQueues)
            throws IOException {
        List<Long> bases = directory.bases();
        if (bases.isEmpty()) {
            directory.disk().replace(directory.segmentFile(0), new byte[0]);
            bases = List.of(0L);
        }
        return new Recovery(directory, bases).recover(clocks, knownQueues);
    }

    private Recovered recover(BrokerClock.Source clocks, Supplier<Collection<QueueKey>> knownQueues)
            throws IOException {
        int first = loadNewestSnapshot();
        if (state.ages().latestMs() == 0) {
            estimateAges(first);
        }
        List<Segment> segments = new ArrayList<>();
        for (int i = 0; i < bases.size(); i++) {
            segments.add(i < first ? Segment.sealed(bases.get(i), end(i), true) : replay(i));
        }
        settleTail(segments.get(segments.size() - 1));
        if (doubtfulOffsets > 0) {
            skipDoubtfulOffsets(knownQueues.get());
        }
        // Version 0.1.0 kept no running time, and wrote nothing while it was idle.
        boolean hasRunningTime = runningMs != 0;
        BrokerClock clock = new BrokerClock(
                clocks,
                lastStoreTimeMs,
                hasRunningTime
                        ? runningMs
                        : Math.min(lastStoreTimeMs, clocks.wallMs().getAsLong()));
        state.ages().note(segments.get(segments.size() - 1).end(), clock.runningMs());
        long downtimeMs = hasRunningTime ? clock.millis() - lastStoreTimeMs : 0;
        return new Recovered(directory, new Segments(segments), state, epoch, damaged, clock, downtimeMs);
    }

    /** A snapshot of format 5 has no ages. A segment is then as old as the store time at which the next one began. */
    private void estimateAges(int last) throws IOException {
        for (long base : bases.subList(1, last + 1)) {
            LogRecord first = directory.firstHeader(base);
            if (first != null) {
                state.ages().note(base, Math.max(state.ages().latestMs(), first.storeTimeMs()));
            }
        }
    }

    /** Returns the segment to replay from. */
    private int loadNewestSnapshot() throws IOException {
        for (int i = bases.size() - 1; i >= 0; i--) {
            try (SegmentScanner scanner = new SegmentScanner(directory, bases.get(i), end(i))) {
                Scanned first = scanner.next();
                if (first != null && first.intact() && first.is(RecordType.SNAPSHOT)) {
                    state = LogState.fromSnapshot(
                            Objects.requireNonNull(first.header()).content());
                    return i;
                }
            }
        }
        // Nothing is known of the segments that retention removed.
        doubtfulOffsets = bases.get(0) / Batch.MIN_MESSAGE_BYTES;
        return 0;
    }

    private Segment replay(int number) throws IOException {
        Segment segment = Segment.empty(bases.get(number));
        MemoryIndex index = Objects.requireNonNull(segment.memoryIndex());
        boolean last = number == bases.size() - 1;
        try (SegmentScanner scanner = new SegmentScanner(directory, segment.base(), end(number))) {
            for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                if (last && !next.intact() && isTorn(next)) {
                    break;
                }
                apply(next, index);
                if (next.intact() && next.is(RecordType.SNAPSHOT)) {
                    segment.markSnapshot();
                }
                segment.extendTo(next.end());
            }
        }
        return segment;
    }

    private boolean isTorn(Scanned bad) throws IOException {
        if (bad.position() >= synced) {
            synced = SegmentScanner.syncedPosition(directory, bad.base(), bad.position());
        }
        return bad.position() >= synced;
    }

    private void apply(Scanned next, MemoryIndex index) throws IOException {
        if (!next.intact()) {
            damaged = true;
            directory.damage().accept(next.asDamage());
        }
        LogRecord record = next.header();
        if (record == null || record.isCut()) {
            doubtfulOffsets += (next.end() - next.position()) / Batch.MIN_MESSAGE_BYTES;
            return;
        }
        if (next.intact()) {
            record.checkBatchFormat();
        }
        epoch = Math.max(epoch, record.epoch());
        synced = Math.max(synced, record.syncedPosition());
        lastStoreTimeMs = record.storeTimeMs();
        runningMs = Math.max(runningMs, record.runningMs());
        boolean isBatch = record.type() == RecordType.BATCH;
        if (next.intact() || isBatch) { // a damaged batch's header still says which offsets are used
            state.apply(record);
        }
        if (next.intact()) {
            index.add(record);
        }
        if (isBatch && doubtfulOffsets > 0) {
            doubtfulBefore.put(record.queue(), doubtfulOffsets);
        }
    }

    /** Any queue with no batch after the damage may have had one in it, and its offsets must not be used twice. */
    private void skipDoubtfulOffsets(Collection<QueueKey> knownQueues) {
        Set<QueueKey> queues = new HashSet<>(knownQueues);
        queues.addAll(state.queues().keys());
        for (QueueKey queue : queues) {
            long skip = doubtfulOffsets - doubtfulBefore.getOrDefault(queue, 0L);
            state.queues().extendTo(queue, state.queues().range(queue).max() + skip);
        }
    }

    private void settleTail(Segment last) throws IOException {
        Path path = directory.segmentFile(last.base());
        try (DiskFile file = directory.disk().openToWrite(path)) {
            long tornBytes = file.size() - last.sizeBytes();
            if (tornBytes > 0) {
                Path kept = setAside(file, last, tornBytes);
                String consequence = "They had not been synced, and were cut off"
                        + (kept == null ? ". There was no room to keep them." : " and kept in " + kept + ".");
                directory
                        .damage()
                        .accept(new Damage(Damage.Kind.TORN_TAIL, path, last.sizeBytes(), tornBytes, consequence));
                file.truncate(last.sizeBytes());
            }
            // After a failed sync the page cache can show bytes that are not on the disk and are no longer dirty.
            long from = Math.max(synced - last.base(), 0);
            copy(file, from, file, from, last.sizeBytes() - from);
            file.sync();
        }
        directory.disk().delete(directory.indexFile(last.base()));
    }

    private @Nullable Path setAside(DiskFile file, Segment last, long tornBytes) {
        Path kept = directory.tornFile(last.end());
        try {
            directory.disk().replace(kept, out -> copy(file, last.sizeBytes(), out, 0, tornBytes));
            return kept;
        } catch (IOException e) {
            return null;
        }
    }

    private static void copy(DiskFile from, long fromOffset, DiskFile to, long toOffset, long length)
            throws IOException {
        for (long done = 0; done < length; done += COPY_BYTES) {
            ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(COPY_BYTES, length - done));
            from.read(buffer, fromOffset + done);
            to.write(buffer.flip(), toOffset + done);
        }
    }

    private long end(int number) {
        return number == bases.size() - 1 ? SegmentScanner.FILE_END : bases.get(number + 1);
    }
}
