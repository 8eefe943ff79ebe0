package io.sluice.client.jackson;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import io.sluice.model.Codec;
import java.io.IOException;

/**
 * JSON in UTF-8, with the modules and settings that the application's mapper has when the codec is made.
 *
 * <pre>{@code Codec<Order> orders = JsonCodec.of(mapper, Order.class);}</pre>
 */
public final class JsonCodec<T> implements Codec<T> {
    private final ObjectReader reader;
    private final ObjectWriter writer;

    private JsonCodec(ObjectMapper mapper, JavaType type) {
        // By default Jackson would read the first of two values, and drop the second without a word.
        this.reader = mapper.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        // A writer for a declared class would leave out the fields of a subclass. A generic type needs one.
        this.writer = type.hasGenericTypes() ? mapper.writerFor(type) : mapper.writer();
    }

    public static <T> JsonCodec<T> of(ObjectMapper mapper, Class<T> type) {
        return new JsonCodec<>(mapper, mapper.constructType(type));
    }

    /** For a generic type, such as {@code new TypeReference<List<Order>>() {}}. */
    public static <T> JsonCodec<T> of(ObjectMapper mapper, TypeReference<T> type) {
        return new JsonCodec<>(mapper, mapper.constructType(type));
    }

    @Override
    public byte[] encode(T value) throws IOException {
        return writer.writeValueAsBytes(value);
    }

    @Override
    public T decode(byte[] body) throws IOException {
        try {
            return reader.readValue(body);
        } catch (InvalidDefinitionException e) {
            throw new IllegalStateException("The mapper cannot read this type.", e);
        }
    }
}
