package io.sluice.protocol.remoting.codec;

import io.sluice.broker.api.MemberService;
import org.jspecify.annotations.Nullable;

/** A queue, as JSON bodies name it. */
public record MessageQueue(@Nullable String topic, @Nullable String brokerName, int queueId) {
    public static MessageQueue of(MemberService.BrokerQueue queue) {
        return new MessageQueue(queue.topic(), queue.broker(), queue.queue());
    }
}
