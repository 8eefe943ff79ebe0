package io.sluice.store.index;

import io.sluice.store.format.QueueKey;
import io.sluice.store.format.TimerKey;
import java.nio.ByteBuffer;

/**
 * The log position of one timer, and the queue that it is for.
 *
 * <pre>
 * 0          8          16       20         28      32
 * | due time | position | length | topic id | queue |
 * </pre>
 */
public record TimerEntry(TimerKey key, int length, QueueKey queue) {
    static final int SIZE_BYTES = 32;

    static TimerEntry read(ByteBuffer in) {
        return new TimerEntry(
                new TimerKey(in.getLong(), in.getLong()), in.getInt(), new QueueKey(in.getLong(), in.getInt()));
    }

    void write(ByteBuffer out) {
        out.putLong(key.dueMs())
                .putLong(key.position())
                .putInt(length)
                .putLong(queue.topicId())
                .putInt(queue.queue());
    }
}
