package io.sluice.ops.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.sluice.broker.operate.StoredMessage;
import io.sluice.model.Attributes;
import java.time.Instant;
import java.util.Base64;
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
        Map<String, String> properties,
        Instant bornAt,
        Instant storedAt,
        @Nullable String body,
        @Nullable String bodyBase64,
        @Nullable String bodyError) {
    public enum Encoding {
        /** Text if the body is text, and otherwise base64. */
        AUTO,
        BASE64
    }

    public static MessageView of(
            String topic, @Nullable String broker, int queue, StoredMessage message, Encoding encoding) {
        Attributes attributes = message.attributes();
        boolean readable = message.bodyError() == null;
        boolean text = readable && encoding == Encoding.AUTO && isText(message.body());
        return new MessageView(
                attributes.id(),
                topic,
                broker,
                queue,
                message.offset(),
                attributes.key(),
                attributes.tag(),
                attributes.properties(),
                Instant.ofEpochMilli(attributes.bornTimeMs()),
                Instant.ofEpochMilli(message.storeTimeMs()),
                text ? message.body().toString(UTF_8) : null,
                readable && !text ? Base64.getEncoder().encodeToString(ByteBufUtil.getBytes(message.body())) : null,
                message.bodyError());
    }

    /** Much binary data is valid UTF-8, but it has control characters, each of which takes six in JSON. */
    private static boolean isText(ByteBuf body) {
        int control = body.forEachByte(b -> b < 0 || b >= ' ' || b == '\n' || b == '\r' || b == '\t');
        return control < 0 && ByteBufUtil.isText(body, UTF_8);
    }
}
