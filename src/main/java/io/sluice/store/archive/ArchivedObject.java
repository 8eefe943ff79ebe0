package io.sluice.store.archive;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.ObjectName;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.Scanned;
import io.sluice.store.index.ArchiveIndex;
import io.sluice.store.index.BatchRow;
import io.sluice.store.index.DamagedPageException;
import io.sluice.store.index.IndexEntry;
import io.sluice.store.index.QueueRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object of the archive, open for one thread: an {@link ArchiveIndex}, and then one topic's batches as the log had
 * them, grouped by queue.
 */
public final class ArchivedObject {
    private static final int MIN_BLOCK_BYTES = 64 << 10;
    private static final int MAX_BLOCK_BYTES = 2 << 20;

    /** Each queue that is being read has a block, and the next one coming. Half of the cache is left for others. */
    private static final int BLOCKS_PER_QUEUE = 4;

    private final ObjectName name;
    private final LogDirectory log;
    private final ArchiveStores stores;
    private final BlockCache cache;
    private final ArchiveIndex index;

    ArchivedObject(ObjectName name, LogDirectory log, ArchiveStores stores, BlockCache cache) throws IOException {
        this.name = name;
        this.log = log;
        this.stores = stores;
        this.cache = cache;
        this.index = new ArchiveIndex(new IndexBytes(), name);
    }

    public ObjectName name() {
        return name;
    }

    public ArchiveIndex index() {
        return index;
    }

    public ArchiveIndex.Header header() {
        return index.header();
    }

    /** Fills {@code memory} with consecutive batches of a queue. Reports and leaves out those that are damaged. */
    public List<LogRecord> read(QueueKey queue, List<IndexEntry> entries, ByteBuf memory) throws IOException {
        long place = index.placeOf(queue, entries.get(0));
        fill(memory, place);
        List<LogRecord> batches = new ArrayList<>(entries.size());
        int at = 0;
        for (IndexEntry entry : entries) {
            LogRecord record = new LogRecord(memory, at);
            if (record.isWhole(entry.position(), log.salt())
                    || repair(memory.slice(at, entry.length()), place + at, entry.position())) {
                batches.add(record);
            } else {
                report(
                        Damage.Kind.LOST,
                        place + at,
                        entry.length(),
                        Scanned.lostBatch(queue, entry.firstOffset(), entry.count()));
            }
            at += entry.length();
        }
        return batches;
    }

    /** One batch, on the heap; or null if it is damaged, which is reported. */
    public @Nullable LogRecord read(BatchRow row) throws IOException {
        long place = index.placeOf(row);
        ByteBuf bytes = Unpooled.wrappedBuffer(new byte[row.length()]);
        copy(bytes, place, MIN_BLOCK_BYTES);
        LogRecord record = new LogRecord(bytes, 0);
        if (record.isWhole(row.position(), log.salt()) || repair(bytes, place, row.position())) {
            return record;
        }
        report(Damage.Kind.LOST, place, row.length(), "They held a batch of messages.");
        return null;
    }

    /** Reads all of it, and reports what is damaged. Returns how many messages are intact. */
    public long verify() throws IOException {
        try {
            index.verify();
        } catch (DamagedPageException e) {
            throw ArchiveException.damaged(stores.main().location(), name, e);
        }
        long messages = 0;
        for (QueueRow row : index.rows()) {
            for (int i = 0; i < row.entryCount(); i++) {
                IndexEntry entry = index.entries().get(row.firstEntry() + i);
                ByteBuf memory = Unpooled.wrappedBuffer(new byte[entry.length()]);
                messages += read(row.queue(), List.of(entry), memory).isEmpty() ? 0 : entry.count();
            }
        }
        return messages;
    }

    /** It asks for the next block too, so that it is there when a consumer has got through this one. */
    private void fill(ByteBuf memory, long place) throws IOException {
        int share = Integer.highestOneBit(cache.maxBytes() / (BLOCKS_PER_QUEUE * header().queues()));
        int blockBytes = Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, share));
        long first = (place - index.sizeBytes()) / blockBytes;
        long next = (place - index.sizeBytes() + memory.writerIndex() - 1) / blockBytes + 1;
        for (long block = first;
                block <= Math.min(next, first + BLOCKS_PER_QUEUE) && block * blockBytes < header().bytes();
                block++) {
            cache.prefetch(name, index.sizeBytes() + block * blockBytes, lengthOf(block, blockBytes));
        }
        copy(memory, place, blockBytes);
    }

    /** What an object that was cut short lacks is zeros, and so fails its checksum. */
    private void copy(ByteBuf into, long place, int blockBytes) throws IOException {
        for (int done = 0; done < into.writerIndex(); ) {
            long block = (place - index.sizeBytes() + done) / blockBytes;
            long blockAt = index.sizeBytes() + block * blockBytes;
            byte[] bytes = cache.read(name, blockAt, lengthOf(block, blockBytes));
            int from = (int) (place + done - blockAt);
            int wanted = Math.min(into.writerIndex() - done, blockBytes - from);
            int present = Math.max(0, Math.min(wanted, bytes.length - from));
            into.setBytes(done, bytes, Math.min(from, bytes.length), present).setZero(done + present, wanted - present);
            done += wanted;
        }
    }

    private int lengthOf(long block, int blockBytes) {
        return (int) Math.min(blockBytes, header().bytes() - block * blockBytes);
    }

    /** The bytes may have been harmed on their way, so the store is asked once more, and then the other replicas. */
    private boolean repair(ByteBuf batch, long place, long position) throws IOException {
        int length = batch.writerIndex();
        if (adopt(batch, ArchiveStores.await(stores.get(name, place, length)), position)) {
            cache.forget(name);
            return true;
        }
        boolean isRepaired =
                stores.otherCopiesOf(name, place, length).stream().anyMatch(copy -> adopt(batch, copy, position));
        if (isRepaired) {
            report(Damage.Kind.REDUNDANT, place, length, "Another replica's copy is read instead.");
        }
        return isRepaired;
    }

    private boolean adopt(ByteBuf batch, byte[] copy, long position) {
        return copy.length == batch.writerIndex()
                && new LogRecord(batch.setBytes(0, copy), 0).isWhole(position, log.salt());
    }

    private void report(Damage.Kind kind, long place, int length, String consequence) {
        Path file = stores.isShared() ? Path.of(name.key()) : stores.folder().fileOf(name);
        log.damage().accept(new Damage(kind, file, place, length, consequence));
    }

    /** It holds on to the last group of pages, since a lookup goes back and forth in it. */
    private final class IndexBytes implements ArchiveIndex.Source {
        private long lastFrom = -1;
        private byte[] last = new byte[0];

        @Override
        public byte[] read(long from, int length) throws IOException {
            if (from != lastFrom) {
                last = cache.read(name, from, length);
                lastFrom = from;
            }
            return last;
        }

        @Override
        public void onRepaired(long from, int length) {
            report(Damage.Kind.REDUNDANT, from, length, "That page of its index is worked out from the others.");
        }
    }
}
