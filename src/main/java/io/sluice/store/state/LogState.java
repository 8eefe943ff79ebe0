package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.wire.Sequence;

/** All of the state. The writer and recovery feed it the same records through the same method. */
public record LogState(QueueTable queues, ProducerTable producers, OffsetTable offsets, LockTable locks) {
    private static final int SNAPSHOT_FORMAT = 1;

    public static LogState empty() {
        return new LogState(new QueueTable(), new ProducerTable(), new OffsetTable(), new LockTable());
    }

    public static LogState fromSnapshot(ByteBuf in) throws UnreadableDataException {
        int format = in.readUnsignedByte();
        if (format != SNAPSHOT_FORMAT) {
            throw UnreadableDataException.newer("A snapshot has format " + format);
        }
        LogState state = empty();
        state.queues.read(in);
        state.producers.read(in);
        state.offsets.read(in);
        state.locks.read(in);
        return state;
    }

    public void writeSnapshot(ByteBuf out) {
        out.writeByte(SNAPSHOT_FORMAT);
        queues.write(out);
        producers.write(out);
        offsets.write(out);
        locks.write(out);
    }

    /** Of a batch, this needs only the header. */
    public void apply(LogRecord record) throws UnreadableDataException {
        RecordType type = record.type();
        if (type == RecordType.BATCH) {
            queues.extendTo(record.queue(), record.endOffset());
            Sequence sequence = record.sequence();
            if (sequence.isNumbered()) {
                producers.record(record.queue(), sequence, record.firstOffset(), record.storeTimeMs());
            }
        } else if (record.length() > LogRecord.HEADER_BYTES) {
            Mutation mutation = Mutation.read(type, record.content());
            if (mutation != null) {
                mutation.applyTo(this, record.storeTimeMs());
            }
        }
    }
}
