package io.sluice.admin;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.Function;

/**
 * One method on one path.
 *
 * @param parameters those that its query may have
 * @param action completes when it has answered; if it fails or throws, the answer is a problem document
 * @param isSend whether those documents say what became of the message
 */
record Endpoint(
        HttpMethod method,
        String path,
        List<String> parameters,
        Function<Exchange, Future<Void>> action,
        boolean isSend) {
    static final String API = "/api/v1";

    static Endpoint of(HttpMethod method, String path, Function<Exchange, Future<Void>> action) {
        return new Endpoint(method, path, List.of(), action, false);
    }

    Endpoint taking(List<String> queryParameters) {
        return new Endpoint(method, path, queryParameters, action, isSend);
    }

    Endpoint sending() {
        return new Endpoint(method, path, parameters, action, true);
    }

    /** As the manual and the metrics name it. */
    String title() {
        return method + " " + path.replaceAll(":(\\w+)", "{$1}");
    }
}
