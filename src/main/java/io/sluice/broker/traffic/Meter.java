package io.sluice.broker.traffic;

import io.sluice.broker.api.Counter;
import io.sluice.broker.api.Flow;
import java.util.concurrent.atomic.LongAdder;

/** Two totals, and what they were at the last few samples. Any thread may add to it, without a lock. */
final class Meter {
    private final LongAdder messages = new LongAdder();
    private final LongAdder bytes = new LongAdder();
    private final long[] earlierMessages = new long[Window.SLOTS];
    private final long[] earlierBytes = new long[Window.SLOTS];

    void add(int messageCount, long byteCount) {
        messages.add(messageCount);
        bytes.add(byteCount);
    }

    synchronized void sample(int slot) {
        earlierMessages[slot] = messages.sum();
        earlierBytes[slot] = bytes.sum();
    }

    synchronized boolean isIdleSince(int slot) {
        return messages.sum() == earlierMessages[slot];
    }

    synchronized Counter.Value read(Window window, long nowMs) {
        long messageCount = messages.sum();
        long byteCount = bytes.sum();
        long recentMessages = messageCount - earlierMessages[window.oldest()];
        long recentBytes = byteCount - earlierBytes[window.oldest()];
        double seconds = window.secondsUntil(nowMs);
        return new Counter.Value(
                new Flow(messageCount, byteCount, recentMessages / seconds, recentBytes / seconds),
                recentMessages,
                recentBytes);
    }
}
