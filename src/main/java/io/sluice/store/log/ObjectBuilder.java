package io.sluice.store.log;

import io.sluice.heap.HeapLimit;
import io.sluice.store.archive.Archive;
import io.sluice.store.archive.ChunkStream;
import io.sluice.store.archive.ObjectStore;
import io.sluice.store.format.ObjectName;
import io.sluice.store.index.ArchiveIndex;
import io.sluice.store.index.ArchiveIndexBuilder;
import io.sluice.store.index.Extent;
import io.sluice.store.index.IndexEntry;
import io.sluice.store.index.QueueRow;
import io.sluice.store.index.Segment;
import io.sluice.store.state.ArchivedTopic;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a topic's next archived object from the log. It looks ahead into later segments, so a quiet topic gets one
 * object for many of them. Nothing is staged: a full disk is when an upload matters most.
 */
record ObjectBuilder(Recovered log, TopicSizes sizes, Archive archive, int objectBytes) {
    /** An object expires whole, so it spans no more than this fraction of its topic's retention and cap. */
    private static final int OBJECTS_PER_RETENTION = 8;

    private static final int CHUNK_BYTES = 256 << 10;

    /** {@code after} is what the topic has once the object is stored. */
    record Upload(ObjectName name, ObjectStore.Content content, ArchivedTopic after) {}

    /** Null if the closed segments have nothing more of the topic. */
    @Nullable
    Upload next(long topicId, ArchivedTopic before, RetentionPolicy policy, ObjectName.Uploader uploader)
            throws IOException {
        ArchiveIndexBuilder builder = collect(topicId, before.position(), policy);
        if (builder.bytes() == 0) {
            return null;
        }
        // Positions rise faster than numbers, so a topic whose archive has emptied never uses a number again.
        ObjectName name = new ObjectName(topicId, before.isEmpty() ? builder.from() : before.next(), uploader);
        long writtenByMs = log.state().ages().timeAt(builder.to(), log.clock().runningMs());
        ArchiveIndexBuilder.Built built = builder.build(name, before, carriedRows(topicId, before), writtenByMs);
        ArchiveIndex.Header header = built.header();
        return new Upload(
                name,
                () -> open(built),
                before.plus(name, header.to(), header.bytes(), header.latestTimeMs(), writtenByMs));
    }

    private ArchiveIndexBuilder collect(long topicId, long from, RetentionPolicy policy) throws IOException {
        long maxBytes = Math.min(objectBytes, policy.maxBytesOf(topicId) / OBJECTS_PER_RETENTION);
        long maxSpanMs = policy.maxAgeMsOf(topicId) / OBJECTS_PER_RETENTION;
        ArchiveIndexBuilder builder = new ArchiveIndexBuilder();
        List<Segment> all = log.segments().all();
        for (Segment segment : all.subList(0, all.size() - 1)) {
            if (builder.bytes() > 0 && ageOf(builder.from()) - ageOf(segment.end()) > maxSpanMs) {
                break;
            }
            try (RecordFiles files = new RecordFiles(log)) {
                for (TopicSizes.Queued each :
                        segment.end() > from ? sizes.retained(topicId, segment) : List.<TopicSizes.Queued>of()) {
                    IndexEntry entry = each.entry();
                    if (builder.bytes() > 0
                            && (builder.bytes() + entry.length() > maxBytes
                                    || builder.heapBytes() > HeapLimit.ARCHIVE.max())) {
                        return builder;
                    }
                    if (entry.position() >= from) {
                        builder.add(
                                each.queue(),
                                entry,
                                files.read(new Extent(entry.position(), entry.length()), "a batch of messages"));
                    }
                }
            }
        }
        return builder;
    }

    private long ageOf(long position) {
        long nowMs = log.clock().runningMs();
        return nowMs - log.state().ages().timeAt(position, nowMs);
    }

    /** If the last object is missing, the store is likely the wrong one, and must not get the next. */
    private List<QueueRow> carriedRows(long topicId, ArchivedTopic before) throws IOException {
        List<QueueRow> rows = before.isEmpty()
                ? List.of()
                : archive.open(topicId, before, before.next() - 1).index().rows();
        return rows.stream()
                .filter(row -> row.endOffset()
                        > log.state().queues().range(row.queue()).min())
                .toList();
    }

    /** The index, and then the batches. */
    private InputStream open(ArchiveIndexBuilder.Built built) {
        Iterator<Extent> extents = built.extents().iterator();
        return new ChunkStream(from -> from == 0 ? built.index().array() : read(extents));
    }

    private byte[] read(Iterator<Extent> extents) throws IOException {
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        try (RecordFiles files = new RecordFiles(log)) {
            while (extents.hasNext() && chunk.size() < CHUNK_BYTES) {
                chunk.writeBytes(files.readUnchecked(extents.next()));
            }
        }
        return chunk.toByteArray();
    }
}
