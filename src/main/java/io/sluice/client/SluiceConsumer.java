package io.sluice.client;

import io.sluice.client.internal.Engine;
import io.sluice.client.internal.consume.ConsumerSettings;
import io.sluice.client.internal.consume.SubscriptionSpec;
import io.sluice.model.Filter;
import io.sluice.model.SqlFilter;
import io.smallrye.common.annotation.CheckReturnValue;

/** Reads topics as a consumer group. The group's members share a topic's queues; each group gets every message. */
public final class SluiceConsumer {
    private final Engine engine;
    private final String group;
    private final ConsumerSettings settings;

    SluiceConsumer(Engine engine, String group, ConsumerSettings settings) {
        this.engine = engine;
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
     * @param tags such as {@code paid || refunded}, or {@code *} for every message, as in {@link Filter#parse}
     */
    @CheckReturnValue
    public TopicSubscription subscribe(String topic, String tags) {
        return subscribe(topic, Filter.parse(tags));
    }

    /**
     * The messages whose properties meet a SQL92 condition, which is checked now. As with tags, the others are passed
     * over for the whole group.
     *
     * @param condition such as {@code amount > 100 AND region IN ('east', 'west')}
     */
    @CheckReturnValue
    public TopicSubscription subscribeWhere(String topic, String condition) {
        return subscribe(topic, SqlFilter.parse(condition));
    }

    private TopicSubscription subscribe(String topic, Filter filter) {
        return new TopicSubscription(
                engine.members(),
                new SubscriptionSpec(
                        group,
                        engine.namespace().topic(topic),
                        topic,
                        engine.services().tracing(),
                        filter,
                        settings,
                        engine.closeTimeoutMs()));
    }
}
