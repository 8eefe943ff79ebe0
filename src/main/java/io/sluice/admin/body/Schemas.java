package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.common.Patch;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Describes records in JSON Schema, as {@link Json} writes them. A component is required unless it is
 * {@code @Nullable}. Each record becomes one of the {@link #named} schemas, which the others refer to. Not thread-safe.
 */
public final class Schemas {
    static final String REFERENCE = "#/components/schemas/";

    private final SortedMap<String, ObjectNode> named = new TreeMap<>();
    private final Map<String, JavaType> types = new HashMap<>();

    /** A request may have no other fields, but an answer may gain some in a later version. */
    public ObjectNode ofRequest(Class<?> type) {
        return of(TypeFactory.defaultInstance().constructType(type), true);
    }

    public ObjectNode ofAnswer(JavaType type) {
        return of(type, false);
    }

    public SortedMap<String, ObjectNode> named() {
        return named;
    }

    public static ObjectNode typed(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type);
    }

    public static ObjectNode oneOf(Class<?> constants) {
        ObjectNode schema = typed("string");
        Json.names(constants).forEach(schema.putArray("enum")::add);
        return schema;
    }

    private ObjectNode of(JavaType type, boolean closed) {
        if ((type.isRecordType() && !type.hasRawClass(AddressRange.class)) || type.hasRawClass(Patch.class)) {
            return JsonNodeFactory.instance.objectNode().put("$ref", REFERENCE + define(type, closed));
        }
        if (type.isCollectionLikeType()) {
            return typed("array").set("items", of(type.getContentType(), closed));
        }
        if (type.isMapLikeType()) {
            return typed("object").set("additionalProperties", of(type.getContentType(), closed));
        }
        return type.isEnumType() ? oneOf(type.getRawClass()) : scalar(type.getRawClass());
    }

    private static ObjectNode scalar(Class<?> type) {
        if (type == Instant.class) {
            return typed("string").put("format", "date-time");
        }
        if (type == JsonNode.class) {
            return JsonNodeFactory.instance.objectNode();
        }
        return switch (type.getSimpleName()) {
            case "String", "AddressRange" -> typed("string");
            case "boolean", "Boolean" -> typed("boolean");
            case "int", "Integer" -> typed("integer").put("format", "int32");
            case "long", "Long" -> typed("integer").put("format", "int64");
            case "double", "Double" -> typed("number");
            default -> throw new IllegalArgumentException(type + " has no form in the API");
        };
    }

    private String define(JavaType type, boolean closed) {
        String name = nameOf(type);
        JavaType earlier = types.putIfAbsent(name, type);
        if (earlier == null) {
            named.put(name, describe(type, closed));
        } else if (!earlier.equals(type)) {
            throw new IllegalArgumentException(type + " and " + earlier + " would both be called " + name);
        } else if (closed && named.containsKey(name) && !named.get(name).has("additionalProperties")) {
            named.put(name, describe(type, true));
        }
        return name;
    }

    private ObjectNode describe(JavaType type, boolean closed) {
        ObjectNode schema = typed("object");
        schema.putObject("properties");
        addFields(type, schema, closed);
        return closed ? schema.put("additionalProperties", false) : schema;
    }

    private void addSettings(Class<?> type, boolean isPatch, ObjectNode schema) {
        Descriptors settings = Descriptors.of(type);
        ObjectNode properties = schema.withObjectProperty("properties");
        for (Descriptor<?> setting : settings.all()) {
            Type valueType = settings.componentOf(setting.name()).getGenericType();
            ObjectNode field = of(TypeFactory.defaultInstance().constructType(valueType), isPatch)
                    .put("description", setting.help());
            if (field.path("type").asText().equals("integer")) {
                long min = setting.domain().min();
                field.put(
                        "minimum", setting.unsetBy() instanceof Number unset ? Math.min(min, unset.longValue()) : min);
                field.put("maximum", setting.domain().max());
            }
            properties.set(setting.name(), field);
            if (!isPatch && setting.defaultValue() != null) {
                schema.withArrayProperty("required").add(setting.name());
            }
        }
        if (isPatch) {
            properties.set(
                    Patch.CLEAR,
                    typed("array")
                            .put("description", "The names of the settings to unset.")
                            .set("items", typed("string")));
        }
    }

    private void addFields(JavaType type, ObjectNode schema, boolean closed) {
        boolean isPatch = type.hasRawClass(Patch.class);
        if (isPatch || Descriptors.areIn(type.getRawClass())) {
            addSettings((isPatch ? type.containedType(0) : type).getRawClass(), isPatch, schema);
            return;
        }
        for (RecordComponent field : type.getRawClass().getRecordComponents()) {
            JavaType fieldType =
                    TypeFactory.defaultInstance().resolveMemberType(field.getGenericType(), type.getBindings());
            if (field.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
                addFields(fieldType, schema, closed);
                continue;
            }
            schema.withObjectProperty("properties").set(field.getName(), of(fieldType, closed));
            if (!field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                schema.withArrayProperty("required").add(field.getName());
            }
        }
    }

    /** {@code Page<TopicView>} is TopicPage, and {@code TopicView.Placement} is TopicPlacement. */
    private static String nameOf(JavaType type) {
        Class<?> record = type.getRawClass();
        Class<?> outer = record.getEnclosingClass();
        String prefix = type.containedTypeCount() > 0
                ? nameOf(type.containedType(0))
                : outer == null ? "" : outer.getSimpleName();
        return prefix.replaceAll("(View|Api)$", "") + record.getSimpleName().replaceAll("View$", "");
    }
}
