package io.sluice.ops.view;

import io.sluice.broker.api.StoredMessage;
import io.sluice.model.Attributes;
import io.sluice.wire.RetryProperties;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored message. It has exactly one of {@code body}, {@code bodyBase64} and {@code bodyError}. */
public record MessageView(
        String messageId,
        String topic,
        @Nullable String broker,
        int queue,
        long offset,
        @Nullable String key,
        @Nullable String tag,
        @Nullable String messageGroup,
        @Nullable Integer priority,
        Map<String, String> properties,
        Instant bornAt,
        Instant storedAt,
        @Nullable String body,
        @Nullable String bodyBase64,
        @Nullable String bodyError,
        StoredMessage.@Nullable CompressedBody compressedBody) {
    public enum Encoding {
        /** Text if the body is text, and otherwise base64. */
        AUTO,
        BASE64
    }

    public static MessageView of(
            String topic, @Nullable String broker, int queue, StoredMessage message, Encoding encoding) {
        Attributes attributes = message.attributes();
        boolean readable = message.bodyError() == null;
        String text = encoding == Encoding.AUTO ? message.text() : null;
        RetryProperties.Place place = RetryProperties.shownPlace(queue, message.offset(), attributes);
        return new MessageView(
                attributes.id(),
                topic,
                broker,
                place.queue(),
                place.offset(),
                attributes.key(),
                attributes.tag(),
                attributes.messageGroup(),
                attributes.priority(),
                attributes.properties(),
                Instant.ofEpochMilli(attributes.bornTimeMs()),
                Instant.ofEpochMilli(message.storeTimeMs()),
                text,
                readable && text == null ? message.base64() : null,
                message.bodyError(),
                message.compressedBody());
    }
}
