package io.sluice.ops.view;

import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.group.Presence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one running consumer is doing. Only RocketMQ's remoting clients can be asked. Of any other, and of one that does
 * not answer, the brokers say what they know.
 *
 * @param selfReported whether the consumer itself has answered
 * @param error why it has not, if it was asked
 */
public record MemberStateView(
        String id,
        Presence.Kind kind,
        boolean selfReported,
        ConsumerReport state,
        @Nullable String error,
        List<BrokerError> unreachable) {}
