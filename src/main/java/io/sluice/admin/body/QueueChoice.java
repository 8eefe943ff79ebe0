package io.sluice.admin.body;

import io.sluice.ops.common.QueueName;
import org.jspecify.annotations.Nullable;

/**
 * One of a topic's queues.
 *
 * @param broker may be left out if the topic is on only one
 */
public record QueueChoice(
        @Nullable String broker,
        @Nullable Integer queue,
        @Nullable String reason) {
    public QueueName toName() {
        if (queue == null) {
            throw new BadField("queue", "'queue' is missing. To pause all of them, set the subscription's 'paused'.");
        }
        return new QueueName(broker, queue);
    }
}
