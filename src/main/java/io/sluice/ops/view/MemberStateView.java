package io.sluice.ops.view;

import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.group.Presence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one running consumer is doing. RocketMQ's remoting clients report on themselves. Of any other, and of one that
 * does not answer, the brokers say what they know. Sluice's clients add their threads.
 *
 * @param selfReported whether the queues are by the consumer's own account
 * @param error why it has not answered, if it was asked
 */
public record MemberStateView(
        String id,
        Presence.Kind kind,
        boolean selfReported,
        ConsumerReport state,
        @Nullable String error,
        List<BrokerError> unreachable) {}
