package io.sluice.rocketmq;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a heartbeat, as far as it matters here. Anything in it may be missing. */
record Heartbeat(@Nullable String clientID, @Nullable List<Consumer> consumerDataSet) {
    record Consumer(
            @Nullable String groupName,
            @Nullable String consumeFromWhere,
            @Nullable List<Subscription> subscriptionDataSet) {

        /** The other choices the client applies by itself, when it is told that the group has no offset. */
        boolean startsAtEnd() {
            return !"CONSUME_FROM_FIRST_OFFSET".equals(consumeFromWhere)
                    && !"CONSUME_FROM_TIMESTAMP".equals(consumeFromWhere);
        }
    }

    /** {@code subVersion} is the time of {@code subscribe} by the client's clock, until a rebalance renews it. */
    record Subscription(
            @Nullable String topic,
            @Nullable String subString,
            @Nullable String expressionType,
            long subVersion) {}
}
