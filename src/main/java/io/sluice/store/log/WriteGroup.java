package io.sluice.store.log;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.heap.HeapLimit;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.ProducerTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The records of one group commit, laid out as they will be in the file. Only the writer thread uses it. */
final class WriteGroup implements AutoCloseable {
    private static final int INITIAL_BYTES = 64 << 10;
    private static final int KEEP_BYTES = 4 << 20;

    private final ByteBuf bytes = Unpooled.directBuffer(INITIAL_BYTES);
    private final List<LogRecord> records = new ArrayList<>();
    private final List<Write> writes = new ArrayList<>();
    private final Set<Long> transactions = new HashSet<>();
    /** Where its queues end, and the next numbers of its producers. */
    final Map<QueueKey, Long> endOffsets = new HashMap<>();

    final Map<ProducerTable.Key, Long> nextNumbers = new HashMap<>();

    /** How many queues have their first batch in it. */
    int newQueues;

    private int batches;
    private int entries;
    private boolean hasUpdates;

    /** Starts a record that will be at {@code start} plus the size so far. */
    LogRecord begin(RecordType type, long start) {
        LogRecord record = LogRecord.begin(bytes, type, start + sizeBytes());
        records.add(record);
        return record;
    }

    /** Notes a write that succeeds or fails with this group. */
    void add(Write write) {
        writes.add(write);
        batches += write instanceof Write.Update ? 0 : 1;
        if (write instanceof Write.Update update) {
            hasUpdates = true;
            if (update.mutation instanceof Mutation.CommitOffsets commit) {
                entries += commit.offsets().size();
            } else if (update.mutation instanceof Mutation.ChangeLocks locks) {
                entries += locks.queues().size() * HeapLimit.LOCKS.weigh(locks.clientId());
            }
        }
        if (write.transactionId() != 0) {
            transactions.add(write.transactionId());
        }
    }

    int sizeBytes() {
        return bytes.writerIndex();
    }

    /** Where it begins in the log. It must have a record. */
    long start() {
        return records.get(0).position();
    }

    long end() {
        return start() + sizeBytes();
    }

    int batches() {
        return batches;
    }

    /** The most that its updates can add to the offsets or the locks, once it is committed. */
    int entries() {
        return entries;
    }

    boolean hasUpdates() {
        return hasUpdates;
    }

    /** Those that its writes begin, move or end. */
    Set<Long> transactions() {
        return transactions;
    }

    List<LogRecord> records() {
        return records;
    }

    List<Write> writes() {
        return writes;
    }

    ByteBuffer bytes() {
        return bytes.nioBuffer();
    }

    void clear() {
        records.clear();
        writes.clear();
        transactions.clear();
        endOffsets.clear();
        nextNumbers.clear();
        newQueues = 0;
        batches = 0;
        entries = 0;
        hasUpdates = false;
        if (bytes.clear().capacity() > KEEP_BYTES) {
            bytes.capacity(INITIAL_BYTES);
        }
    }

    @Override
    public void close() {
        bytes.release();
    }
}
