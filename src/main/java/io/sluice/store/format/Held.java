package io.sluice.store.format;

import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * The position of a held message. A held message is a dead letter: it is kept until it is released, whatever the
 * retention, under its first offset. In an index it is this row:
 *
 * <pre>
 * 0          8       12      20       28          36         44       48
 * | topic id | queue | label | offset | stored at | position | length |
 * </pre>
 *
 * @param storedAtMs when it was first stored
 */
public record Held(Key key, long storedAtMs, long position, int length) {
    public static final int SIZE_BYTES = 48;

    /** Names the message. The label is the caller's own, and sorts first so that one label's can be read alone. */
    public record Key(QueueKey queue, long label, long offset) implements Comparable<Key> {
        public static final Key FIRST = new Key(new QueueKey(0, 0), 0, 0);

        private static final Comparator<Key> ORDER =
                Comparator.comparing(Key::queue).thenComparingLong(Key::label).thenComparingLong(Key::offset);

        public Key at(long otherOffset) {
            return new Key(queue, label, otherOffset);
        }

        @Override
        public int compareTo(Key other) {
            return ORDER.compare(this, other);
        }
    }

    /** Of a held batch, or a copy of one. */
    public static Held of(LogRecord record) throws UnreadableDataException {
        return new Held(
                new Key(record.queue(), record.label(), record.firstOffset()),
                record.type() == RecordType.KEPT ? record.dueMs() : record.storeTimeMs(),
                record.position(),
                record.length());
    }

    public static Held read(ByteBuffer in) {
        Key key = new Key(new QueueKey(in.getLong(), in.getInt()), in.getLong(), in.getLong());
        return new Held(key, in.getLong(), in.getLong(), in.getInt());
    }

    public void write(ByteBuffer out) {
        out.putLong(key.queue.topicId())
                .putInt(key.queue.queue())
                .putLong(key.label)
                .putLong(key.offset);
        out.putLong(storedAtMs).putLong(position).putInt(length);
    }
}
