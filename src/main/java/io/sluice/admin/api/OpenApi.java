package io.sluice.admin.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.sluice.admin.Version;
import io.sluice.admin.body.Json;
import io.sluice.admin.body.Problem;
import io.sluice.admin.body.Schemas;
import io.sluice.admin.http.Contract;
import io.sluice.admin.http.Contract.Outcome;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Parameter;
import io.sluice.admin.http.Problems;
import io.sluice.ops.view.Preview;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes the OpenAPI 3.1 document, from the contracts and schemas that requests are held to. */
final class OpenApi {
    private static final Pattern PATH_PART = Pattern.compile(":(\\w+)");
    private static final String ABOUT = """
            Any admin node answers for the whole cluster. Every reply has an `X-Request-Id`, and every failure is an \
            RFC 9457 problem document. A field that has no value is left out.\
            """;

    private final Schemas schemas = new Schemas();

    private OpenApi() {}

    static ObjectNode describe(List<Contract> contracts) {
        return new OpenApi().document(contracts);
    }

    private ObjectNode document(List<Contract> contracts) {
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("openapi", "3.1.0");
        document.putObject("info")
                .put("title", "Sluice")
                .put("version", Version.current())
                .put("description", ABOUT);
        ObjectNode paths = document.putObject("paths");
        for (Contract contract : contracts) {
            String method = contract.method().name().toLowerCase(Locale.ROOT);
            paths.withObjectProperty(contract.template()).set(method, operation(contract));
        }
        ObjectNode components = document.putObject("components");
        components
                .putObject("responses")
                .putObject("Problem")
                .put("description", "Refused, or failed.")
                .putObject("content")
                .putObject(Problems.MEDIA_TYPE)
                .set("schema", schemas.ofAnswer(TypeFactory.defaultInstance().constructType(Problem.class)));
        ObjectNode schemes = components.putObject("securitySchemes");
        schemes.putObject("token").put("type", "http").put("scheme", "bearer");
        schemes.putObject("secretKey").put("type", "http").put("scheme", "basic");
        ArrayNode ways = document.putArray("security");
        ways.addObject(); // none, where access is not controlled
        schemes.fieldNames().forEachRemaining(name -> ways.addObject().putArray(name));
        components.putObject("schemas").setAll(schemas.named());
        return document;
    }

    private ObjectNode operation(Contract contract) {
        ObjectNode operation = JsonNodeFactory.instance.objectNode();
        operation.put("operationId", idOf(contract)).put("summary", contract.summary());
        operation.putArray("tags").add(tagOf(contract));
        addParameters(contract, operation.putArray("parameters"));
        Class<?> body = contract.body();
        if (body != null) {
            operation
                    .putObject("requestBody")
                    .put("required", true)
                    .putObject("content")
                    .putObject(Contract.JSON)
                    .set("schema", schemas.ofRequest(body));
        }
        ObjectNode responses = operation.putObject("responses");
        contract.outcomes().forEach(outcome -> addOutcome(outcome, responses));
        responses.putObject("default").put("$ref", "#/components/responses/Problem");
        return operation;
    }

    private static void addParameters(Contract contract, ArrayNode all) {
        PATH_PART
                .matcher(contract.path())
                .results()
                .forEach(part -> parameter(all, part.group(1), "path", Schemas.typed("string"))
                        .put("required", true));
        for (Parameter<?> each : contract.parameters()) {
            ObjectNode schema = each.schema().deepCopy();
            String fallback = each.fallback();
            if (fallback != null) {
                schema.set("default", Json.tree(each.parser().apply(fallback)));
            }
            parameter(all, each.name(), "query", schema)
                    .put("description", each.description())
                    .put("required", each.isRequired());
        }
        if (contract.isConditional()) {
            parameter(all, "If-Match", "header", Schemas.typed("string"))
                    .put("description", "An ETag, with its quotes. The change is made only at that version.");
        }
        if (contract.isConditional() && contract.method().equals(HttpMethod.PUT)) {
            parameter(all, "If-None-Match", "header", Schemas.typed("string"))
                    .put("description", "With *, it only adds: a record that exists is not replaced.");
        }
    }

    private static ObjectNode parameter(ArrayNode all, String name, String place, ObjectNode schema) {
        return all.addObject().put("name", name).put("in", place).set("schema", schema);
    }

    private void addOutcome(Outcome outcome, ObjectNode responses) {
        ObjectNode response = responses.withObjectProperty(Integer.toString(outcome.status()));
        boolean isPreview = outcome.type() != null && outcome.type().hasRawClass(Preview.class);
        String description = isPreview ? "Under dryRun, what would happen." : "Done.";
        response.put("description", (response.path("description").asText() + " " + description).strip());
        if (outcome.mediaType() == null) {
            return;
        }
        ObjectNode content = response.withObjectProperty("content").withObjectProperty(outcome.mediaType());
        if (outcome.type() != null) {
            ObjectNode schema = schemas.ofAnswer(outcome.type());
            if (content.has("schema")) {
                ObjectNode either = JsonNodeFactory.instance.objectNode();
                either.putArray("oneOf").add(content.get("schema")).add(schema);
                schema = either;
            }
            content.set("schema", schema);
        }
    }

    /** {@code GET /api/v1/topics/:name/route} is getTopicsByNameRoute. */
    private static String idOf(Contract contract) {
        StringBuilder id = new StringBuilder(contract.method().name().toLowerCase(Locale.ROOT));
        for (String word : belowApi(contract).replace(":", "by-").split("[/.-]", -1)) {
            id.append(word.isEmpty() ? "" : Character.toUpperCase(word.charAt(0)) + word.substring(1));
        }
        return contract.path().equals(Endpoint.API) ? id + "Index" : id.toString();
    }

    private static String tagOf(Contract contract) {
        return contract.path().startsWith(Endpoint.API + "/")
                ? belowApi(contract).split("/", -1)[1]
                : "node";
    }

    private static String belowApi(Contract contract) {
        return contract.path().replace(Endpoint.API, "");
    }
}
