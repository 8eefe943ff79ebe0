package io.sluice.client.internal.trace;

import java.util.HashMap;
import java.util.Map;

/** What a span says of its message, under OpenTelemetry's names for messaging. */
public final class SpanAttributes {
    private SpanAttributes() {}

    public static Map<String, String> ofSend(String topic) {
        return of("send", topic);
    }

    public static Map<String, String> ofDelivery(String group, String topic, String messageId) {
        Map<String, String> attributes = of("process", topic);
        attributes.put("messaging.consumer.group.name", group);
        attributes.put("messaging.message.id", messageId);
        return attributes;
    }

    private static Map<String, String> of(String operation, String topic) {
        Map<String, String> attributes = new HashMap<>();
        attributes.put("messaging.system", "sluice");
        attributes.put("messaging.operation.name", operation);
        attributes.put("messaging.destination.name", topic);
        return attributes;
    }
}
