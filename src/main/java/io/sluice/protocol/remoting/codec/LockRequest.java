package io.sluice.protocol.remoting.codec;

import io.sluice.broker.api.MemberService;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The body of a request to lock queues or to unlock them. */
public record LockRequest(
        @Nullable String consumerGroup,
        @Nullable String clientId,
        @Nullable List<MessageQueue> mqSet) {
    public String group() {
        return JsonBodies.required(consumerGroup, "consumerGroup");
    }

    public String client() {
        return JsonBodies.required(clientId, "clientId");
    }

    public List<MemberService.BrokerQueue> queues() {
        return JsonBodies.items(mqSet).stream()
                .flatMap(queue -> Stream.ofNullable(queue.topic())
                        .map(topic -> new MemberService.BrokerQueue(
                                topic, Objects.requireNonNullElse(queue.brokerName(), ""), queue.queueId())))
                .toList();
    }
}
