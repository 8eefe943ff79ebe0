package io.sluice.broker.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Compressors;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A message as it lies in a queue.
 *
 * @param body on the heap, and expanded unless {@code bodyError} says why it is not
 * @param compression that the body still has
 */
public record StoredMessage(
        long offset,
        long storeTimeMs,
        Attributes attributes,
        ByteBuf body,
        Compression compression,
        @Nullable String bodyError) {

    /** Copies the message at the cursor. Expanding it may be too slow for an event loop. */
    public static StoredMessage at(BatchCursor cursor, long firstOffset, long storeTimeMs) {
        long offset = firstOffset + cursor.index();
        Attributes attributes = cursor.attributes();
        ByteBuf stored;
        try {
            stored = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(cursor.storedBody()));
        } catch (SluiceException e) {
            return new StoredMessage(
                    offset, storeTimeMs, attributes, Unpooled.EMPTY_BUFFER, Compression.NONE, e.getMessage());
        }
        Compression compression = cursor.bodyCompression();
        try {
            ByteBuf body = compression == Compression.NONE
                    ? stored
                    : Unpooled.wrappedBuffer(Compressors.expand(compression, stored, Limits.MAX_BODY_BYTES));
            return new StoredMessage(offset, storeTimeMs, attributes, body, Compression.NONE, null);
        } catch (SluiceException e) {
            return new StoredMessage(offset, storeTimeMs, attributes, stored, compression, e.getMessage());
        }
    }

    /** The body as its producer compressed it, if it could not be expanded here. */
    public @Nullable CompressedBody compressedBody() {
        return compression == Compression.NONE
                ? null
                : new CompressedBody(compression.name().toLowerCase(Locale.ROOT), base64());
    }

    /** A body that is too large to expand for JSON, or is damaged. */
    public record CompressedBody(String compression, String base64) {}

    /**
     * The body, if it is text. Much binary data is valid UTF-8, but has control characters, which take six each in
     * JSON.
     */
    public @Nullable String text() {
        int control = body.forEachByte(b -> b < 0 || b >= ' ' || b == '\n' || b == '\r' || b == '\t');
        return bodyError == null && control < 0 && ByteBufUtil.isText(body, UTF_8) ? body.toString(UTF_8) : null;
    }

    /** About how many bytes it adds to an answer. */
    public long sizeBytes() {
        return (long) body.readableBytes() + attributes.approximateLength();
    }

    public String base64() {
        return Base64.getEncoder().encodeToString(ByteBufUtil.getBytes(body));
    }
}
