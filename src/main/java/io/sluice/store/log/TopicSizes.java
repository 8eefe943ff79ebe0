package io.sluice.store.log;

import io.sluice.store.format.QueueKey;
import io.sluice.store.index.IndexEntry;
import io.sluice.store.index.QueueIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import io.sluice.store.state.QueueTable;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * How many bytes a topic's retained batches take in the log, headers included. It remembers each closed segment's sum
 * for the topics that it is asked about. Thread-safe, and it may block.
 */
public final class TopicSizes {
    private final Segments segments;
    private final QueueTable queues;
    private final QueueIndex index;

    /** By the segment's base, and the topic's id. */
    private final ConcurrentNavigableMap<Long, Map<Long, Sum>> sums = new ConcurrentSkipListMap<>();

    /** It holds while its oldest batch is retained, since a topic's queues are trimmed oldest first. */
    private record Sum(long bytes, @Nullable Queued oldest) {}

    TopicSizes(Recovered log, QueueIndex index) {
        this.segments = log.segments();
        this.queues = log.state().queues();
        this.index = index;
    }

    /** From that position on. */
    public long bytesFrom(long topicId, long position) throws IOException {
        return segments.despiteRetention(() -> {
            long bytes = 0;
            for (Segment segment : segments.all()) {
                if (segment.base() >= position) {
                    bytes += bytesIn(topicId, segment);
                } else if (segment.end() > position) {
                    bytes += retained(topicId, segment).stream()
                            .filter(each -> each.entry().position() >= position)
                            .mapToLong(each -> each.entry().length())
                            .sum();
                }
            }
            return bytes;
        });
    }

    /** The position from which the topic takes no more than so many bytes; 0 if all of it does. */
    long positionWithin(long topicId, long maxBytes) throws IOException {
        List<Segment> all = segments.all();
        long room = maxBytes;
        for (int i = all.size() - 1; i >= 0; i--) {
            long bytes = bytesIn(topicId, all.get(i));
            if (bytes > room) {
                List<Queued> batches = retained(topicId, all.get(i));
                for (int last = batches.size() - 1; last >= 0; last--) {
                    IndexEntry entry = batches.get(last).entry();
                    room -= entry.length();
                    if (room < 0) {
                        return entry.position() + entry.length();
                    }
                }
            } else {
                room -= bytes;
            }
        }
        return 0;
    }

    /** A batch, and its queue. */
    record Queued(QueueKey queue, IndexEntry entry) {}

    /** The topic's batches in the segment that have not been trimmed, in the order of the log. */
    List<Queued> retained(long topicId, Segment segment) throws IOException {
        List<Queued> batches = new ArrayList<>();
        index.entriesOf(topicId, segment).forEach((queue, entries) -> {
            OffsetRange range = queues.range(queue);
            entries.stream()
                    .filter(entry -> entry.endOffset() > range.min() && entry.firstOffset() < range.max())
                    .forEach(entry -> batches.add(new Queued(queue, entry)));
        });
        batches.sort(Comparator.comparingLong(each -> each.entry.position()));
        return batches;
    }

    private long bytesIn(long topicId, Segment segment) throws IOException {
        sums.headMap(segments.all().get(0).base()).clear();
        Sum known = sums.getOrDefault(segment.base(), Map.of()).get(topicId);
        if (known != null
                && (known.oldest == null
                        || known.oldest.entry.endOffset()
                                > queues.range(known.oldest.queue).min())) {
            return known.bytes;
        }
        boolean isSealed = segment.memoryIndex() == null;
        List<Queued> batches = retained(topicId, segment);
        long bytes = batches.stream().mapToLong(each -> each.entry.length()).sum();
        if (isSealed) {
            sums.computeIfAbsent(segment.base(), first -> new ConcurrentHashMap<>())
                    .put(topicId, new Sum(bytes, batches.isEmpty() ? null : batches.get(0)));
        }
        return bytes;
    }
}
