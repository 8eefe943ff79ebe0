package io.sluice.client;

import io.sluice.client.internal.consume.ConsumerSettings;
import io.sluice.client.internal.consume.Interest;
import io.sluice.client.internal.consume.Members;
import io.sluice.model.Names;
import io.sluice.model.TagFilter;
import io.smallrye.common.annotation.CheckReturnValue;

/** Reads topics as a consumer group. The group's members share a topic's queues; each group gets every message. */
public final class SluiceConsumer {
    private final Members members;
    private final String group;
    private final ConsumerSettings settings;

    SluiceConsumer(Members members, String group, ConsumerSettings settings) {
        this.members = members;
        this.group = group;
        this.settings = settings;
    }

    /** Every message of the topic. */
    @CheckReturnValue
    public TopicSubscription subscribe(String topic) {
        return subscribe(topic, "*");
    }

    /**
     * The messages with one of these tags. The others are passed over for the whole group, so give all its members the
     * same tags.
     *
     * @param tags such as {@code paid || refunded}, or {@code *} for every message
     */
    @CheckReturnValue
    public TopicSubscription subscribe(String topic, String tags) {
        return new TopicSubscription(
                members, new Interest(group, Names.checkTopic(topic), TagFilter.parse(tags), settings));
    }
}
