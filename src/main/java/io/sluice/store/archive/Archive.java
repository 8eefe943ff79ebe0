package io.sluice.store.archive;

import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.ObjectName;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.BatchRow;
import io.sluice.store.index.DamagedPageException;
import io.sluice.store.index.IndexEntry;
import io.sluice.store.index.QueueIndex;
import io.sluice.store.state.ArchiveTable;
import io.sluice.store.state.ArchivedTopic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects that a topic has in the archive. Each object says where it lies in the log, in time and in each
 * queue, so a lookup is a binary search over their numbers, and nothing in memory grows with them. Any thread may use
 * it; it may block.
 *
 * <p>A missing object is never taken for lost messages, since the usual cause is a wrong address. Reading it fails.
 */
public final class Archive {
    /** A search steps over up to this many missing objects in a row. */
    private static final int MAX_MISSING = 64;

    /** A position does not name its topic, so those that were read last are searched for it. */
    private static final int MAX_TOPICS_SEARCHED = 64;

    public interface Query<T> {
        T run(ArchivedTopic topic) throws IOException;
    }

    public interface Test {
        boolean holdsFor(ArchivedObject object) throws IOException;
    }

    /** Consecutive batches of a queue, all in one object. */
    public record Found(ArchivedObject object, List<IndexEntry> entries) {}

    private final ArchiveTable table;
    private final LogDirectory log;
    private final ArchiveStores stores;
    private final BlockCache cache;
    private final Set<Long> lastRead = new LinkedHashSet<>();

    public Archive(ArchiveTable table, LogDirectory log, ArchiveStores stores, int cacheBytes) {
        this.table = table;
        this.log = log;
        this.stores = stores;
        this.cache = new BlockCache(stores, cacheBytes);
    }

    /** Never blocks. */
    public boolean has(long topicId) {
        return !table.of(topicId).isEmpty();
    }

    /** Runs it again if objects expire meanwhile. Its failure is one that operators are told of. */
    public <T> T query(long topicId, Query<T> query) throws IOException {
        while (true) {
            ArchivedTopic topic = table.of(topicId);
            try {
                return query.run(topic);
            } catch (ArchiveException e) {
                if (!e.concernsOneObject() || table.of(topicId).first() == topic.first()) {
                    throw stores.report(e);
                }
            } catch (DamagedPageException e) {
                throw stores.report(ArchiveException.damagedIndex(stores.main().location(), topicId, e));
            }
        }
    }

    /** Null if the archive has no such batch. */
    public @Nullable Found find(long topicId, ArchivedTopic topic, QueueIndex.Search search) throws IOException {
        if (topic.latestTimeMs() < search.timeMs()) {
            return null;
        }
        noteRead(topicId);
        ArchiveException gap = null;
        for (long number = first(topicId, topic, object -> object.index().hasReached(search));
                number < topic.next();
                number++) {
            try {
                ArchivedObject object = open(topicId, topic, number);
                List<IndexEntry> entries = object.index().find(search);
                if (gap != null && (entries.isEmpty() || entries.get(0).firstOffset() > search.offset())) {
                    break;
                }
                if (!entries.isEmpty()) {
                    return new Found(object, entries);
                }
            } catch (ArchiveException e) {
                if (!e.concernsOneObject() || gap != null) {
                    throw Objects.requireNonNullElse(gap, e);
                }
                gap = e;
            }
        }
        if (gap != null) {
            throw gap;
        }
        return null;
    }

    /** The offset after the queue's last archived batch that begins before the position; or 0. */
    public long endOffsetBefore(QueueKey queue, long position) throws IOException {
        long topicId = queue.topicId();
        return query(
                topicId,
                topic -> topic.isEmpty()
                        ? 0
                        : open(topicId, topic, Math.min(reaching(topicId, topic, position), topic.next() - 1))
                                .index()
                                .endOffsetBefore(queue, position));
    }

    /** The batch that covers the position, on the heap; or null. {@code topicId} is 0 if that is not known. */
    public @Nullable LogRecord batchAround(long topicId, long position) throws IOException {
        for (long id : topicId == 0 ? likelyTopics() : List.of(topicId)) {
            Optional<LogRecord> batch = query(id, topic -> {
                long number = position < topic.position() ? reaching(id, topic, position) : topic.next();
                ArchivedObject object = number < topic.next() ? open(id, topic, number) : null;
                BatchRow row = object == null ? null : object.index().batchAround(position);
                return Optional.ofNullable(
                        object != null && row != null && position < row.end() ? object.read(row) : null);
            });
            if (batch.isPresent()) {
                return batch.get();
            }
        }
        return null;
    }

    /** The number of the first object that ends after the position, or else {@code topic.next()}. */
    public long reaching(long topicId, ArchivedTopic topic, long position) throws IOException {
        return position >= topic.position()
                ? topic.next()
                : first(topicId, topic, object -> object.header().to() > position);
    }

    /**
     * The number of the first object that passes, or else {@code topic.next()}. All later ones must pass too. It may be
     * that of a missing object, if the one before it does not pass.
     */
    public long first(long topicId, ArchivedTopic topic, Test test) throws IOException {
        long low = topic.first();
        long high = topic.next();
        while (low < high) {
            long middle = (low + high) >>> 1;
            ArchivedObject probe = firstPresent(topicId, topic, middle, high);
            if (probe == null || test.holdsFor(probe)) {
                high = middle;
            } else {
                low = probe.name().number() + 1;
            }
        }
        return low;
    }

    public ArchivedObject open(long topicId, ArchivedTopic topic, long number) throws IOException {
        ObjectName name = topic.nameOf(topicId, number);
        try {
            return new ArchivedObject(name, log, stores, cache);
        } catch (DamagedPageException e) {
            cache.forget(name);
            throw ArchiveException.damaged(stores.main().location(), name, e);
        }
    }

    private @Nullable ArchivedObject firstPresent(long topicId, ArchivedTopic topic, long from, long end)
            throws IOException {
        for (long number = from; number < end; number++) {
            try {
                return open(topicId, topic, number);
            } catch (ArchiveException e) {
                if (!e.concernsOneObject() || number - from == MAX_MISSING) {
                    throw e;
                }
            }
        }
        return null;
    }

    private synchronized void noteRead(long topicId) {
        lastRead.remove(topicId);
        lastRead.add(topicId);
        if (lastRead.size() > MAX_TOPICS_SEARCHED) {
            lastRead.remove(lastRead.iterator().next());
        }
    }

    private synchronized List<Long> likelyTopics() {
        List<Long> latestFirst = new ArrayList<>(lastRead);
        Collections.reverse(latestFirst);
        return Stream.concat(latestFirst.stream(), table.all().keySet().stream())
                .distinct()
                .limit(MAX_TOPICS_SEARCHED)
                .toList();
    }
}
