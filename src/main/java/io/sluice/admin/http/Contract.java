package io.sluice.admin.http;

import com.fasterxml.jackson.databind.JavaType;
import io.sluice.admin.body.BadField;
import io.sluice.model.Text;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The permission, parameters, body and answers of one route. Requests are validated against it, and the OpenAPI
 * document is generated from it.
 *
 * @param path with {@code :name} for each part that varies
 * @param isConditional whether it takes {@code If-Match}
 * @param isSend whether its problem documents say what became of the message
 */
public record Contract(
        HttpMethod method,
        String path,
        RoutePermission permission,
        String summary,
        List<Parameter<?>> parameters,
        @Nullable Class<?> body,
        boolean isConditional,
        boolean isSend,
        List<Outcome> outcomes) {

    public static final String JSON = "application/json";

    /** A way to succeed. It has a type if it is JSON, and no media type if it has no body. */
    public record Outcome(
            int status,
            @Nullable String mediaType,
            @Nullable JavaType type) {}

    /** With braces, as OpenAPI has it. */
    public String template() {
        return path.replaceAll(":(\\w+)", "{$1}");
    }

    /** As the manual and the metrics name it. */
    public String title() {
        return method + " " + template();
    }

    Contract taking(List<Parameter<?>> more) {
        List<Parameter<?>> all =
                Stream.concat(parameters.stream(), more.stream()).toList();
        return new Contract(method, path, permission, summary, all, body, isConditional, isSend, outcomes);
    }

    Contract accepting(Class<?> type) {
        return new Contract(method, path, permission, summary, parameters, type, isConditional, isSend, outcomes);
    }

    Contract conditional() {
        return new Contract(method, path, permission, summary, parameters, body, true, isSend, outcomes);
    }

    Contract sending() {
        return new Contract(method, path, permission, summary, parameters, body, isConditional, true, outcomes);
    }

    Contract answeredBy(List<Outcome> all) {
        return new Contract(method, path, permission, summary, parameters, body, isConditional, isSend, all);
    }

    /** A query parameter that is misspelt or repeated is refused, not ignored. */
    void check(Exchange http) {
        List<String> known = parameters.stream().map(Parameter::name).toList();
        for (String name : http.query().names()) {
            if (!known.contains(name)) {
                String hint = known.isEmpty() ? "There are none." : "They are " + String.join(", ", known) + ".";
                throw new BadField(name, Text.quote(name) + " is not one of this request's parameters. " + hint);
            }
            if (http.query().getAll(name).size() > 1) {
                throw new BadField(name, Text.quote(name) + " is given more than once.");
            }
        }
        for (Parameter<?> parameter : parameters) {
            if (http.find(parameter) == null && parameter.isRequired()) {
                throw new BadField(parameter.name(), "'" + parameter.name() + "' is missing.");
            }
        }
        // A condition that was ignored would look like one that held.
        if (http.expectedVersion() != null && !isConditional) {
            String header = http.header("If-Match") != null ? "If-Match" : "If-None-Match";
            throw new BadField(header, "This request does not take " + header + ".");
        }
    }
}
