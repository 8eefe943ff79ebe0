package io.sluice.catalog.common;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.util.NameTransformer;
import io.sluice.model.BadSetting;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.SluiceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Patch} in JSON: as an object, or unwrapped among the fields of a request. */
final class PatchJson {
    private PatchJson() {}

    static final class Writer extends JsonSerializer<Patch<?>> {
        private final boolean isUnwrapped;

        Writer() {
            this(false);
        }

        private Writer(boolean isUnwrapped) {
            this.isUnwrapped = isUnwrapped;
        }

        @Override
        public JsonSerializer<Patch<?>> unwrappingSerializer(NameTransformer names) {
            return new Writer(true);
        }

        @Override
        public boolean isUnwrappingSerializer() {
            return isUnwrapped;
        }

        @Override
        public void serialize(Patch<?> patch, JsonGenerator out, SerializerProvider provider) throws IOException {
            if (!isUnwrapped) {
                out.writeStartObject();
            }
            List<String> cleared = new ArrayList<>();
            for (Map.Entry<Descriptor<?>, @Nullable Object> each :
                    patch.touched().entrySet()) {
                if (each.getValue() == null) {
                    cleared.add(each.getKey().name());
                } else {
                    provider.defaultSerializeField(each.getKey().name(), each.getValue(), out);
                }
            }
            if (!cleared.isEmpty()) {
                provider.defaultSerializeField(Patch.CLEAR, cleared, out);
            }
            if (!isUnwrapped) {
                out.writeEndObject();
            }
        }
    }

    static final class Reader extends JsonDeserializer<Patch<?>> implements ContextualDeserializer {
        private final Class<? extends Record> type;

        /** If so, the other fields are the request's own, and its schema has refused any that are unknown. */
        private final boolean isUnwrapped;

        Reader() {
            this(Record.class, false);
        }

        private Reader(Class<? extends Record> type, boolean isUnwrapped) {
            this.type = type;
            this.isUnwrapped = isUnwrapped;
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property) {
            return new Reader(
                    context.getContextualType().containedType(0).getRawClass().asSubclass(Record.class), false);
        }

        @Override
        public JsonDeserializer<Patch<?>> unwrappingDeserializer(NameTransformer names) {
            return new Reader(type, true);
        }

        @Override
        public Patch<?> deserialize(JsonParser in, DeserializationContext context) throws IOException {
            JsonNode fields = context.readTree(in);
            Patch<?> patch = Patch.of(type);
            for (Map.Entry<String, JsonNode> field : fields.properties()) {
                Descriptor<?> setting = Descriptors.of(type).find(field.getKey());
                if (setting != null) {
                    patch = set(patch, setting, field.getValue(), context);
                } else if (!isUnwrapped && !field.getKey().equals(Patch.CLEAR)) {
                    throw UnrecognizedPropertyException.from(in, type, field.getKey(), List.of());
                }
            }
            for (JsonNode name : fields.path(Patch.CLEAR)) {
                patch = patch.clear(name.asText());
            }
            return patch;
        }

        private <T> Patch<?> set(Patch<?> patch, Descriptor<T> setting, JsonNode value, DeserializationContext context)
                throws IOException {
            JavaType valueType = context.getTypeFactory()
                    .constructType(
                            Descriptors.of(type).componentOf(setting.name()).getGenericType());
            try {
                return value.isNull() ? patch : patch.set(setting, context.<T>readTreeAsValue(value, valueType));
            } catch (JsonMappingException e) {
                if (e.getCause() instanceof SluiceException refusal) {
                    throw new BadSetting(setting.name(), "is refused: " + refusal.getMessage());
                }
                throw e;
            }
        }
    }
}
