package io.sluice.broker.webhook;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.broker.api.StoredMessage;
import io.sluice.model.Attributes;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request's messages, ready to be posted.
 *
 * @param items none if the filter took them all, or they are not old enough
 *
 */
record WebhookBatch(List<Item> items, Buffer json) {
    private static final ObjectMapper JSON =
            new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    /** {@code attempts} are those that have failed. */
    record Item(String id, long offset, int attempts) {}

    /** Whose messages they are. */
    record Label(String group, String topic, String broker) {}

    private record Body(String group, String topic, String broker, List<Posted> messages) {}

    private record Posted(
            String messageId,
            int attempt,
            @Nullable String key,
            @Nullable String tag,
            Map<String, String> properties,
            String bornAt,
            String storedAt,
            @Nullable String body,
            @Nullable String bodyBase64,
            @Nullable String bodyError,
            StoredMessage.@Nullable CompressedBody compressedBody) {}

    /**
     * For a worker.
     *
     * @param failedInPlace how often the message at the first offset has just failed, which it does not itself show
     */
    static WebhookBatch pack(Label label, List<StoredMessage> messages, int failedInPlace, long fromOffset)
            throws JsonProcessingException {
        List<Item> items = new ArrayList<>();
        List<Posted> posted = new ArrayList<>();
        for (StoredMessage message : messages) {
            Attributes attributes = message.attributes();
            Item item = new Item(
                    attributes.id().isEmpty() ? "#" + message.offset() : attributes.id(),
                    message.offset(),
                    attributes.attempts() + (message.offset() == fromOffset ? failedInPlace : 0));
            items.add(item);
            boolean readable = message.bodyError() == null;
            String text = message.text();
            posted.add(new Posted(
                    item.id(),
                    item.attempts() + 1,
                    attributes.key(),
                    attributes.tag(),
                    attributes.properties(),
                    Instant.ofEpochMilli(attributes.bornTimeMs()).toString(),
                    Instant.ofEpochMilli(message.storeTimeMs()).toString(),
                    text,
                    readable && text == null ? message.base64() : null,
                    message.bodyError(),
                    message.compressedBody()));
        }
        Buffer json =
                Buffer.buffer(JSON.writeValueAsBytes(new Body(label.group(), label.topic(), label.broker(), posted)));
        return new WebhookBatch(items, json);
    }
}
