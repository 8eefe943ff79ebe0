package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Attributes;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Owner;
import io.sluice.store.format.Prepared;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A half message: a transaction that is neither committed nor rolled back yet.
 *
 * @param checks how often a producer has been asked
 * @param checkedAtMs when one last was; 0 if none has been
 * @param position of its record, which has {@code length} bytes
 */
public record HalfMessage(long id, Subject subject, int checks, long checkedAtMs, long position, int length) {
    private static final int MAX_SHOWN_LENGTH = 128;

    /**
     * What never changes.
     *
     * @param messageId cut short if it is long, as is {@code key}, which is empty if the message has none
     */
    public record Subject(
            QueueKey queue,
            Owner owner,
            String group,
            String messageId,
            String key,
            long preparedAtMs,
            long checkAfterMs) {
        public static Subject of(QueueKey queue, Prepared prepared, long preparedAtMs) {
            Attributes message = prepared.message().attributes();
            return new Subject(
                    queue,
                    prepared.owner(),
                    prepared.group(),
                    shown(message.id()),
                    shown(Objects.requireNonNullElse(message.key(), "")),
                    preparedAtMs,
                    prepared.checkAfterMs());
        }

        public Shares.Claim claim() {
            return new Shares.Claim(
                    owner.user(), queue.topicId(), HeapLimit.TRANSACTIONS.weigh(owner.user(), group, messageId, key));
        }
    }

    static HalfMessage of(LogRecord record) {
        Prepared prepared = record.prepared();
        Subject subject =
                Subject.of(record.queue(), prepared, record.dueMs() == 0 ? record.storeTimeMs() : record.dueMs());
        return new HalfMessage(prepared.id(), subject, 0, 0, record.position(), record.length());
    }

    /** A snapshot of format 5 has no owners. */
    static HalfMessage read(ByteBuf in, boolean hasOwner) {
        return new HalfMessage(
                in.readLong(),
                new Subject(
                        QueueKey.read(in),
                        hasOwner ? Owner.read(in) : Owner.NOBODY,
                        Bytes.readText(in),
                        Bytes.readText(in),
                        Bytes.readText(in),
                        Bytes.readVarlong(in),
                        Bytes.readVarlong(in)),
                Bytes.readCount(in),
                Bytes.readVarlong(in),
                Bytes.readVarlong(in),
                Bytes.readCount(in));
    }

    public long topicId() {
        return subject.queue.topicId();
    }

    HalfMessage checkedAt(long timeMs) {
        return new HalfMessage(id, subject, checks + 1, timeMs, position, length);
    }

    HalfMessage movedTo(long newPosition) {
        return new HalfMessage(id, subject, checks, checkedAtMs, newPosition, length);
    }

    void write(ByteBuf out) {
        subject.queue.write(out.writeLong(id));
        subject.owner.write(out);
        Stream.of(subject.group, subject.messageId, subject.key).forEach(text -> Bytes.writeText(out, text));
        Tables.writeNumbers(out, subject.preparedAtMs, subject.checkAfterMs, checks, checkedAtMs, position, length);
    }

    private static String shown(String text) {
        return text.codePointCount(0, text.length()) <= MAX_SHOWN_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_LENGTH));
    }
}
