package io.sluice.store.index;

import io.sluice.store.format.QueueKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue in a sealed index. Every queue with retained messages has a row, even if none of them is in this segment:
 * that is what makes finding the segment for an offset or a time a binary search.
 *
 * <pre>
 * 0          8       12           20            28            32            36
 * | topic id | queue | end offset | latest time | first entry | entry count |
 * </pre>
 *
 * @param endOffset after the queue's last batch in this segment or an earlier one
 * @param latestTimeMs of all those batches
 */
public record QueueRow(QueueKey queue, long endOffset, long latestTimeMs, int firstEntry, int entryCount) {
    static final int SIZE_BYTES = 36;

    /** A queue's entries in one index. */
    record Run(IndexEntry last, int count) {}

    /** The rows of an index with these entries, which follows one whose rows were {@code carried}. */
    static List<QueueRow> merge(List<QueueRow> carried, SortedMap<QueueKey, Run> runs) {
        Map<QueueKey, QueueRow> rows = new TreeMap<>();
        carried.forEach(row -> rows.put(row.queue, new QueueRow(row.queue, row.endOffset, row.latestTimeMs, 0, 0)));
        int firstEntry = 0;
        for (Map.Entry<QueueKey, Run> each : runs.entrySet()) {
            Run run = each.getValue();
            QueueRow before = rows.get(each.getKey());
            long latestMs = Math.max(run.last.latestTimeMs(), before == null ? Long.MIN_VALUE : before.latestTimeMs);
            rows.put(each.getKey(), new QueueRow(each.getKey(), run.last.endOffset(), latestMs, firstEntry, run.count));
            firstEntry += run.count;
        }
        return List.copyOf(rows.values());
    }

    static QueueRow read(ByteBuffer in) {
        return new QueueRow(
                new QueueKey(in.getLong(), in.getInt()), in.getLong(), in.getLong(), in.getInt(), in.getInt());
    }

    static @Nullable QueueRow find(Rows<QueueRow> rows, QueueKey queue) throws IOException {
        int index = rows.first(row -> row.queue().compareTo(queue) >= 0);
        QueueRow row = index < rows.size() ? rows.get(index) : null;
        return row != null && row.queue().equals(queue) ? row : null;
    }

    void write(ByteBuffer out) {
        out.putLong(queue.topicId()).putInt(queue.queue());
        out.putLong(endOffset).putLong(latestTimeMs).putInt(firstEntry).putInt(entryCount);
    }
}
