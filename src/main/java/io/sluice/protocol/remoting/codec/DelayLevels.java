package io.sluice.protocol.remoting.codec;

import java.time.Duration;
import java.util.List;

/** The delays that RocketMQ's clients name by number, from 1. */
public record DelayLevels(List<Duration> delays) {
    /** As in RocketMQ, a level above the last is the last. */
    public int effective(long level) {
        return (int) Math.min(level, delays.size());
    }

    /** A level below 1 is no delay. */
    public long millis(long level) {
        return level < 1 ? 0 : delays.get(effective(level) - 1).toMillis();
    }
}
