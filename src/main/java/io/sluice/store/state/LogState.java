package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.TimerKey;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.wire.batch.Sequence;

/** The broker state that is derived from the log. The writer and recovery apply records to it with the same method. */
public record LogState(
        QueueTable queues,
        ProducerTable producers,
        OffsetTable offsets,
        LockTable locks,
        TimerTable timers,
        HeldTable held,
        BroadcastTable broadcast,
        JumpTable jumps,
        TransactionTable transactions,
        RecallTable recalls,
        LeaseTable leases,
        AgeTable ages,
        ArchiveTable archive) {
    private static final int SNAPSHOT_FORMAT = 7;

    /** It ends before the archive. A log that has never had one keeps this format. */
    private static final int FORMAT_WITHOUT_ARCHIVE = 6;

    /** What version 0.1.0 wrote. It ends after the leases. */
    private static final int OLDEST_SNAPSHOT_FORMAT = 5;

    public static LogState empty() {
        return new LogState(
                new QueueTable(),
                new ProducerTable(),
                new OffsetTable(),
                new LockTable(),
                new TimerTable(),
                new HeldTable(),
                new BroadcastTable(),
                new JumpTable(),
                new TransactionTable(),
                new RecallTable(),
                new LeaseTable(),
                new AgeTable(),
                new ArchiveTable());
    }

    public static LogState fromSnapshot(ByteBuf in) throws UnreadableDataException {
        int format = in.readUnsignedByte();
        if (format < OLDEST_SNAPSHOT_FORMAT || format > SNAPSHOT_FORMAT) {
            throw UnreadableDataException.newer("A snapshot has format " + format);
        }
        boolean isCurrent = format > OLDEST_SNAPSHOT_FORMAT;
        LogState state = empty();
        state.queues.read(in, isCurrent);
        state.producers.read(in);
        state.offsets.read(in);
        state.locks.read(in);
        state.timers.read(in);
        state.held.readListed(in);
        state.broadcast.read(in);
        state.jumps.read(in, format);
        state.transactions.read(in, isCurrent);
        state.recalls.read(in, isCurrent);
        state.leases.read(in);
        if (isCurrent) {

            state.ages.read(in);
            state.producers.readClock(in);
            state.held.read(in);
        }
        if (format > FORMAT_WITHOUT_ARCHIVE) {
            state.archive.apply(ArchiveChange.read(in));
        }
        return state;
    }

    public void writeSnapshot(ByteBuf out) {
        boolean hasArchive = archive.lineage() != 0;
        out.writeByte(hasArchive ? SNAPSHOT_FORMAT : FORMAT_WITHOUT_ARCHIVE);
        queues.write(out);
        producers.write(out);
        offsets.write(out);
        locks.write(out);
        timers.write(out);
        held.writeListed(out);
        broadcast.write(out);
        jumps.write(out);
        transactions.write(out);
        recalls.write(out);
        leases.write(out);

        ages.write(out);
        producers.writeClock(out);
        held.write(out);
        if (hasArchive) {
            archive.write(out);
        }
    }

    /** Of a batch, this needs only the header. */
    public void apply(LogRecord record) throws UnreadableDataException {
        RecordType type = record.type();
        switch (type) {
            case BATCH -> {
                if (record.isHeld()) { // first, because a release takes all below the queue's end to be known
                    held.add(record);
                }
                queues.append(record.queue(), record.endOffset(), record.storeTimeMs());
                noteSender(record, record.firstOffset());
            }
            case TIMER -> {
                timers.add(record);
                noteSender(record, -record.dueMs());
            }
            case KEPT -> held.add(record);
            case PREPARED -> transactions.put(HalfMessage.of(record));
            case SKIP_TIMER -> takeTimer(record);
            case MARKER, EPOCH, SNAPSHOT -> {
                if (record.runningMs() != 0) {
                    ages.note(record.position() + record.length(), record.runningMs());
                }
            }
            default -> {
                Mutation mutation =
                        record.length() > LogRecord.HEADER_BYTES ? MutationTypes.read(type, record.content()) : null;
                if (mutation != null) {
                    // Running times go on from the last store time of a log that had none.
                    long runningMs = record.runningMs() != 0 ? record.runningMs() : record.storeTimeMs();
                    mutation.applyTo(this, new Mutation.Time(record.storeTimeMs(), runningMs));
                }
            }
        }
    }

    /** Messages come from a producer, a transaction or a timer. */
    private void noteSender(LogRecord record, long firstOffset) throws UnreadableDataException {
        Sequence sequence = record.sequence();
        if (sequence.isIdempotent()) {
            producers.record(record.queue(), sequence, firstOffset, record.storeTimeMs());
        } else if (record.committedTransaction() != 0) {
            transactions.end(
                    record.committedTransaction(),
                    new TransactionTable.Outcome(
                            true, record.queue().queue(), Math.max(firstOffset, LogRecord.NO_OFFSET)));
        } else {
            takeTimer(record);
        }
    }

    private void takeTimer(LogRecord record) throws UnreadableDataException {
        TimerKey taken = record.takenTimer();
        if (taken != null) {
            timers.take(taken, record.queue(), record.takenLength());
        }
    }
}
