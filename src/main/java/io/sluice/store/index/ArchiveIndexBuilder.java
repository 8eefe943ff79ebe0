package io.sluice.store.index;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.ObjectName;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.ArchivedTopic;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds an {@link ArchiveIndex} in memory, from one topic's batches in the order of the log. */
public final class ArchiveIndexBuilder {
    /** Heap for each, with its share of the finished index. */
    private static final int BATCH_BYTES = 250;

    private static final int CELL_BYTES = 32;

    /**
     * @param extents of the batches in the log, in the order in which the object is to have them
     */
    public record Built(ArchiveIndex.Header header, ByteBuf index, List<Extent> extents) {}

    private record Numbered(int number, IndexEntry entry) {}

    private final Map<QueueKey, List<Numbered>> queues = new TreeMap<>();
    private final List<BatchRow> batches = new ArrayList<>();
    private final KeyCells keys = new KeyCells();
    private int bytes;

    /** {@code record} is null if it is damaged. It keeps its entry, so that its readers hear of the loss. */
    public void add(QueueKey queue, IndexEntry entry, @Nullable LogRecord record) {
        long timeMs = record == null ? entry.latestTimeMs() : record.storeTimeMs();
        List<Numbered> own = queues.computeIfAbsent(queue, first -> new ArrayList<>());
        long latestMs = own.isEmpty()
                ? timeMs
                : Math.max(timeMs, own.get(own.size() - 1).entry.latestTimeMs());
        own.add(new Numbered(
                batches.size(),
                new IndexEntry(entry.firstOffset(), entry.position(), entry.length(), entry.count(), latestMs)));
        if (record != null) {
            keys.add(record, batches.size());
        }
        batches.add(new BatchRow(entry.position(), entry.length(), queue.topicId(), timeMs));
        bytes += entry.length();
    }

    /** Of the batches so far. */
    public int bytes() {
        return bytes;
    }

    public long heapBytes() {
        return (long) BATCH_BYTES * batches.size() + (long) CELL_BYTES * keys.size();
    }

    /** The position of the first batch. There must be one. */
    public long from() {
        return batches.get(0).position();
    }

    public long to() {
        return batches.get(batches.size() - 1).end();
    }

    /** {@code carried} are the rows of the object before, for the queues that still have messages. */
    public Built build(ObjectName name, ArchivedTopic before, List<QueueRow> carried, long writtenByMs)
            throws IOException {
        List<QueueRow> rows = rowsAfter(carried);
        LongSummaryStatistics times =
                batches.stream().mapToLong(BatchRow::storeTimeMs).summaryStatistics();
        ArchiveIndex.Header header = new ArchiveIndex.Header(
                from(),
                to(),
                writtenByMs,
                times.getMin(),
                times.getMax(),
                Math.max(before.latestTimeMs(), times.getMax()),
                before.totalBytes(),
                bytes,
                rows.size(),
                batches.size(),
                keys.size());
        List<byte[]> written = new ArrayList<>();
        Pages pages = new Pages(
                (page, at) -> written.add(ByteBufUtil.getBytes(Unpooled.wrappedBuffer(page))),
                ArchiveIndex.saltOf(name));

        header.write(pages.append(ArchiveIndex.Header.SIZE_BYTES));
        pages.endTable();
        for (QueueRow row : rows) {
            row.write(pages.append(QueueRow.SIZE_BYTES));
        }
        pages.endTable();
        List<Extent> extents = writeBatches(pages);
        for (long cell : keys.inBuckets()) {
            pages.append(KeyCells.SIZE_BYTES).putLong(cell);
        }
        pages.endTable();
        return new Built(header, Unpooled.wrappedBuffer(ParityPages.protect(written)), extents);
    }

    private List<Extent> writeBatches(Pages pages) throws IOException {
        List<Extent> extents = new ArrayList<>();
        int[] places = new int[batches.size()];
        int place = 0;
        for (Numbered each : queues.values().stream().flatMap(List::stream).toList()) {
            ByteBuffer row = pages.append(ArchiveIndex.ENTRY_BYTES);
            each.entry.write(row);
            row.putInt(place);
            places[each.number] = place;
            place += each.entry.length();
            extents.add(batches.get(each.number).extent());
        }
        pages.endTable();
        for (int i = 0; i < places.length; i++) {
            ByteBuffer row = pages.append(ArchiveIndex.BATCH_BYTES);
            batches.get(i).write(row);
            row.putInt(places[i]);
        }
        pages.endTable();
        return extents;
    }

    private List<QueueRow> rowsAfter(List<QueueRow> carried) {
        SortedMap<QueueKey, QueueRow.Run> runs = new TreeMap<>();
        queues.forEach((queue, own) -> runs.put(queue, new QueueRow.Run(own.get(own.size() - 1).entry, own.size())));
        return QueueRow.merge(carried, runs);
    }
}
