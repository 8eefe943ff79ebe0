package io.sluice.surface;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The routes and schemas of an OpenAPI document. All that a request must have is on one line, so that asking for more
 * is a change and not an addition.
 */
final class HttpSurface {
    private final List<String> lines = new ArrayList<>();

    private HttpSurface() {}

    static Stream<String> lines(JsonNode document) {
        HttpSurface surface = new HttpSurface();
        document.get("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) ->
                        surface.addRoute(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
        document.at("/components/schemas").forEachEntry(surface::addSchema);
        return surface.lines.stream();
    }

    private void addRoute(String route, JsonNode operation) {
        List<String> required = new ArrayList<>();
        for (JsonNode parameter : operation.get("parameters")) {
            String name = parameter.get("name").asText();
            addType(route + " " + parameter.get("in").asText() + " " + name, parameter.get("schema"));
            if (parameter.path("required").asBoolean()) {
                required.add(name);
            }
        }
        if (operation.has("requestBody")) {
            required.add(brief(operation.get("requestBody").findValue("schema")));
        }
        lines.add(route + " requires " + required);
        operation.get("responses").forEachEntry((status, response) -> {
            if (!status.equals("default") && !response.has("content")) {
                lines.add(route + " answers " + status);
            }
            response.path("content")
                    .forEachEntry((media, content) ->
                            lines.add((route + " answers " + status + " " + media + " " + brief(content.path("schema")))
                                    .strip()));
        });
    }

    private void addSchema(String name, JsonNode schema) {
        schema.get("properties").forEachEntry((field, described) -> {
            ObjectNode type = described.deepCopy();
            if (type.has("maximum")) {
                lines.add("%s.%s is from %s to %s".formatted(name, field, type.get("minimum"), type.get("maximum")));
            }
            addType(name + "." + field, type.remove(List.of("description", "minimum", "maximum")));
        });
        List<String> required = schema.path("required")
                .valueStream()
                .map(JsonNode::asText)
                .sorted()
                .toList();
        boolean isRequest = schema.has("additionalProperties");
        if (isRequest) {
            lines.add(name + " requires " + required);
        } else {
            required.forEach(field -> lines.add(name + "." + field + " is always there"));
        }
    }

    /** Each constant has its own line, because a later version may add some. */
    private void addType(String name, JsonNode schema) {
        ObjectNode type = schema.deepCopy();
        for (JsonNode choice : type.findParents("enum")) {
            ((ObjectNode) choice).remove("enum").forEach(value -> lines.add(name + " may be " + value.asText()));
        }
        lines.add(name + ": " + brief(type));
    }

    private static String brief(JsonNode schema) {
        return schema.toString().replaceAll("\"|\\$ref\":\"#/components/schemas/|(?<=\\{)\"type\":", "");
    }
}
