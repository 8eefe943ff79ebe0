package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.sluice.catalog.common.Patch;
import io.sluice.model.SluiceException;
import io.sluice.ops.view.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Answers as JSON: nulls are left out, constants are in kebab case, and times are RFC 3339 in UTC. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addDeserializer(Instant.class, new InstantReader()))
            .build();

    private Json() {}

    public static byte[] write(Record value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Passes over fields that a newer node has added. */
    public static <T> T readAnswer(byte[] json, Class<T> type) throws IOException {
        return MAPPER.readValue(json, type);
    }

    public static <T> Page<T> readPage(byte[] json, Class<T> item) throws IOException {
        return MAPPER.readValue(json, MAPPER.getTypeFactory().constructParametricType(Page.class, item));
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** For a tree that has passed its {@link SchemaCheck}. */
    static <T extends Record> T bind(JsonNode tree, Class<T> type) {
        return bind(() -> MAPPER.treeToValue(tree, type));
    }

    public static <R extends Record> Patch<R> bindPatch(JsonNode tree, Class<R> type) {
        return bind(() -> MAPPER.treeToValue(tree, MAPPER.getTypeFactory().constructParametricType(Patch.class, type)));
    }

    private interface Binding<T> {
        T run() throws IOException;
    }

    private static <T> T bind(Binding<T> binding) {
        try {
            return binding.run();
        } catch (IOException e) {
            // A record's own constructor may refuse, and so may a patch.
            throw SluiceException.from(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** A constant as it appears in JSON. */
    public static String name(Enum<?> constant) {
        return EnumNamingStrategies.KEBAB_CASE.convertEnumToExternalName(constant.name());
    }

    public static List<String> names(Class<?> constants) {
        return Arrays.stream(constants.getEnumConstants())
                .map(constant -> name((Enum<?>) constant))
                .toList();
    }

    private static final class InstantReader extends JsonDeserializer<Instant> {
        @Override
        public Instant deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return Instant.parse(parser.getText());
        }
    }
}
