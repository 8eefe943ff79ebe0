package io.sluice.admin.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.function.Function;

/**
 * One method on one path.
 *
 * @param action completes when it has answered; if it fails or throws, the answer is a problem document
 */
public record Endpoint(Contract contract, Function<Exchange, Future<Void>> action) {
    public static final String API = "/api/v1";

    public static Declaration<Void> get(String path, RoutePermission permission, String summary) {
        return Declaration.of(HttpMethod.GET, path, permission, summary);
    }

    public static Declaration<Void> post(String path, RoutePermission permission, String summary) {
        return Declaration.of(HttpMethod.POST, path, permission, summary);
    }

    public static Declaration<Void> put(String path, RoutePermission permission, String summary) {
        return Declaration.of(HttpMethod.PUT, path, permission, summary);
    }

    public static Declaration<Void> patch(String path, RoutePermission permission, String summary) {
        return Declaration.of(HttpMethod.PATCH, path, permission, summary);
    }

    public static Declaration<Void> delete(String path, RoutePermission permission, String summary) {
        return Declaration.of(HttpMethod.DELETE, path, permission, summary);
    }
}
