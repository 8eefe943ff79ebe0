package io.sluice.protocol.remoting.codec;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Text;
import io.sluice.wire.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JSON bodies of requests and responses. Keys that we have no use for are ignored. */
public final class JsonBodies {
    /** Room for a heartbeat with some 15,000 subscriptions. */
    private static final int MAX_BYTES = 4 << 20;

    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private JsonBodies() {}

    public static <T> T read(ByteBuf body, Class<T> type) {
        return read(bytesOf(body), type);
    }

    /** A copy, which outlives the frame. */
    public static byte[] bytesOf(ByteBuf body) {
        if (body.readableBytes() > MAX_BYTES) {
            throw Bytes.malformed("a JSON body is over the limit of " + Text.bytes(MAX_BYTES));
        }
        return ByteBufUtil.getBytes(body);
    }

    public static <T> T read(byte[] body, Class<T> type) {
        try {
            return required(JSON.readValue(body, type), "content");
        } catch (IOException e) {
            String cause = e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : e.toString();
            throw Bytes.malformed("the body is not the JSON that was expected: " + Text.quote(cause));
        }
    }

    static ByteBuf write(Object body) {
        try {
            return Unpooled.wrappedBuffer(JSON.writeValueAsBytes(body));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T required(@Nullable T value, String name) {
        if (value == null) {
            throw Bytes.malformed("the body has no " + name);
        }
        return value;
    }

    /** A missing list is an empty one. */
    public static <T> List<T> items(@Nullable List<T> list) {
        return list == null ? List.of() : list.stream().filter(Objects::nonNull).toList();
    }
}
