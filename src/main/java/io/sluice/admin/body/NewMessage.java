package io.sluice.admin.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.ops.common.QueueName;
import io.sluice.ops.message.SendOps;
import io.sluice.wire.batch.Batch;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends a message. It has exactly one of {@code body} and {@code bodyBase64}. */
public record NewMessage(
        @Nullable String body,
        @Nullable String bodyBase64,
        @Nullable String key,
        @Nullable String tag,
        @Nullable String messageGroup,
        @Nullable Integer priority,
        @Nullable Map<String, String> properties,
        @Nullable String broker,
        @Nullable Integer queue,
        @Nullable String deliverAt,
        @Nullable Long delayMs) {
    /** A message is copied for each property that it is given. */
    private static final int MAX_PROPERTIES = 1000;

    public SendOps.Addressed toAddressed(String topic, int maxBodyBytes) {
        return new SendOps.Addressed(toMessage(topic, maxBodyBytes), toQueue());
    }

    private Message toMessage(String topic, int maxBodyBytes) {
        Message message = timed(Message.to(topic).body(bytes(maxBodyBytes)));
        message = key == null ? message : text("key", key, message::key);
        message = tag == null ? message : text("tag", tag, message::tag);
        message = properties == null ? message : withProperties(message, properties);
        Message grouped = messageGroup == null ? message : text("messageGroup", messageGroup, message::group);
        Integer wanted = priority;
        return wanted == null ? grouped : BadField.blame("priority", () -> grouped.priority(wanted));
    }

    private @Nullable QueueName toQueue() {
        if (queue == null && broker != null) {
            throw new BadField("queue", "'broker' needs a 'queue' beside it.");
        }
        if (queue != null && queue < 0) {
            throw new BadField("queue", "'queue' is " + queue + ", but queues are numbered from 0.");
        }
        return queue == null ? null : new QueueName(broker, queue);
    }

    private Message timed(Message message) {
        if (deliverAt != null && delayMs != null) {
            throw new BadField("delayMs", "Give at most one of 'deliverAt' and 'delayMs'.");
        }
        if (delayMs != null) {
            Duration delay = Duration.ofMillis(delayMs);
            return BadField.blame("delayMs", () -> message.delay(delay));
        }
        try {
            return deliverAt == null
                    ? message
                    : text("deliverAt", deliverAt, time -> message.deliverAt(Instant.parse(time)));
        } catch (DateTimeParseException e) {
            throw new BadField("deliverAt", "'deliverAt' must be a time such as 2026-01-31T09:00:00Z.");
        }
    }

    private byte[] bytes(int maxBodyBytes) {
        if (body != null && bodyBase64 == null) {
            return text("body", body, text -> within(text.getBytes(UTF_8), maxBodyBytes));
        }
        if (body == null && bodyBase64 != null) {
            return text("bodyBase64", bodyBase64, text -> within(decode(text), maxBodyBytes));
        }
        throw new BadField("body", "Give exactly one of 'body' and 'bodyBase64'.");
    }

    private static Message withProperties(Message bare, Map<String, String> properties) {
        if (properties.size() > MAX_PROPERTIES) {
            throw new BadField("properties", "There are over " + MAX_PROPERTIES + " properties, which is the limit.");
        }
        Message message = bare;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String field = "properties." + property.getKey();
            String given = property.getValue();

            Message before = message;
            message = text(field, given, value -> before.property(wellFormed(property.getKey()), value));
        }
        return message;
    }

    private static <T> T text(String field, String value, Function<String, T> use) {
        return BadField.blame(field, () -> use.apply(wellFormed(value)));
    }

    /** JSON can spell half of a surrogate pair, which would be stored as a question mark. */
    private static String wellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                throw ErrorCode.INVALID_MESSAGE.exception("The text has half of a surrogate pair.");
            }
        }
        return text;
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "'bodyBase64' is not base64 on one line: " + e.getMessage() + ".", e);
        }
    }

    private static byte[] within(byte[] body, int maxBodyBytes) {
        Batch.checkBodySize(body.length, maxBodyBytes);
        return body;
    }
}
