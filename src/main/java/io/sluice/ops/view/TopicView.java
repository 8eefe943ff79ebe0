package io.sluice.ops.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.catalog.common.Versioned;
import io.sluice.config.QueueRule;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic.
 *
 *
 * @param wild whether there is a baseline that lacks it
 * @param skewed whether one queue takes far more than its share of the traffic
 * @param figures null if none of its brokers answered
 * @param creation only the template has it
 */
public record TopicView(
        String name,
        long id,
        long version,
        Topic.Origin origin,
        Instant createdAt,
        String createdBy,
        @JsonUnwrapped TopicSettings settings,
        boolean wild,
        boolean skewed,
        List<String> subscribers,
        List<Placement> brokers,
        @Nullable TopicFigures figures,
        @Nullable Creation creation)
        implements Versioned {
    /**
     * The topic on one broker, as routes offer it.
     *
     * @param removal null unless it is to have fewer queues there
     * @param offsets null in lists, and if {@code error} says why the broker did not give them
     */
    public record Placement(
            String broker,
            int readQueues,
            int writeQueues,
            int perm,
            @Nullable RemovalView removal,
            @Nullable List<Offsets> offsets,
            @Nullable String error) {}

    /** {@code maxOffset} is the one that the next message will get. */
    public record Offsets(int queue, long minOffset, long maxOffset) {}

    /** What a first send to an unknown topic does. */
    public record Creation(boolean autoCreateTopicEnable, QueueRule autoCreateQueueRule) {}
}
