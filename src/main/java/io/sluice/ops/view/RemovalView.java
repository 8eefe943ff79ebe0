package io.sluice.ops.view;

import io.sluice.broker.move.RemovalStatus;
import io.sluice.catalog.Shrink;
import io.sluice.catalog.Topic;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Queues that are being removed from one broker.
 *
 * @param queues how many; 0 if some only stop taking writes
 * @param readQueuesAfter what the topic keeps there, as is {@code writeQueuesAfter}; 0 if it leaves the broker
 * @param progress null in a list of topics, and if {@code error} says why the broker did not tell
 */
public record RemovalView(
        String topic,
        String broker,
        int queues,
        int readQueuesAfter,
        int writeQueuesAfter,
        Instant since,
        @Nullable RemovalStatus progress,
        @Nullable String error) {

    /** Null if the topic has no shrink on that broker. */
    public static @Nullable RemovalView of(Topic topic, String broker) {
        Shrink shrink = topic.shrinks().get(broker);
        return shrink == null
                ? null
                : new RemovalView(
                        topic.name(),
                        broker,
                        topic.offeredOn(broker).count() - shrink.count(),
                        shrink.readQueues(),
                        shrink.writeQueues(),
                        Instant.ofEpochMilli(shrink.sinceMs()),
                        null,
                        null);
    }

    public RemovalView with(@Nullable RemovalStatus status, @Nullable String failure) {
        return new RemovalView(topic, broker, queues, readQueuesAfter, writeQueuesAfter, since, status, failure);
    }
}
