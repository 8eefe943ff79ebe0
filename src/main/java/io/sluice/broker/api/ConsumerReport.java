package io.sluice.broker.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A running consumer's account of itself.
 *
 * @param settings as its library names them, without any that may hold a secret
 * @param subscriptions filters, by topic
 * @param threads the stack traces of its process, if they were asked for
 */
public record ConsumerReport(
        Map<String, String> settings,
        Map<String, String> subscriptions,
        List<HeldQueue> queues,
        List<TopicRates> rates,
        @Nullable String threads) {
    /**
     * A queue that it reads. Whatever is null is not known.
     *
     * @param queue -1 for all of the broker's, from which it leases
     * @param offset where it would go on after a restart
     * @param held messages that it has been given, and is not done with
     * @param dropped whether it is giving the queue up
     */
    public record HeldQueue(
            String topic,
            String broker,
            int queue,
            @Nullable Long offset,
            @Nullable Long held,
            @Nullable Prefetched prefetched,
            @Nullable QueueLock lock,
            boolean dropped,
            @Nullable Long pulledAtMs,
            @Nullable Long consumedAtMs) {}

    /** The held messages that wait in its memory. */
    public record Prefetched(long firstOffset, long lastOffset, int mebibytes) {}

    /** An ordered consumer's lock of a queue, and the messages that its handler has taken under it. */
    public record QueueLock(
            boolean locked, long lockedAtMs, long unlockAttempts, int taken, long firstTaken, long lastTaken) {}

    /** Over its last minute, except that {@code failed} counts the last hour's messages. */
    public record TopicRates(
            String topic,
            double pulledPerSecond,
            double pullMs,
            double consumedPerSecond,
            double failedPerSecond,
            double consumeMs,
            long failed) {}
}
