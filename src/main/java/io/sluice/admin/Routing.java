package io.sluice.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_URI_TOO_LONG;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.stream.Collectors;

/** Takes each request to its endpoint, and sees to it that whatever goes wrong is a problem document. */
final class Routing implements Handler<HttpServerRequest> {
    private final Router router;

    Routing(Vertx vertx, List<Endpoint> endpoints) {
        router = Router.router(vertx);
        for (Endpoint endpoint : endpoints) {
            Route route = router.route(endpoint.method(), endpoint.path());
            if (endpoint.method().equals(HttpMethod.GET)) {
                route.method(HttpMethod.HEAD);
            }
            route.setName(endpoint.title()).handler(http -> serve(endpoint, http));
        }
        endpoints.stream()
                .collect(Collectors.groupingBy(
                        Endpoint::path, Collectors.mapping(e -> e.method().name(), Collectors.joining(", "))))
                .forEach((path, methods) ->
                        router.route(path).setName("other").handler(http -> wrongMethod(http, methods)));
        router.errorHandler(NOT_FOUND.code(), http -> refuse(http, NOT_FOUND, "is not here. GET / lists what is."));
        router.errorHandler(
                BAD_REQUEST.code(),
                http -> refuse(http, BAD_REQUEST, "is malformed, or came without a Host. Write a % in a name as %25."));
    }

    @Override
    public void handle(HttpServerRequest request) {
        if (request.response().writeQueueFull()) {
            // It asks again without having taken its earlier answers, which would pile up.
            request.connection().close();
            return;
        }
        request.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        request.response().putHeader("X-Content-Type-Options", "nosniff");
        router.handle(request);
    }

    /** For a request that Netty could not decode. Nothing after it on the connection can be trusted. */
    static void refuseUnreadable(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        HttpResponseStatus status = cause instanceof TooLongHttpLineException
                ? REQUEST_URI_TOO_LONG
                : cause instanceof TooLongHttpHeaderException ? REQUEST_HEADER_FIELDS_TOO_LARGE : BAD_REQUEST;
        String message = "The request cannot be read: " + Text.quote(String.valueOf(cause.getMessage()));
        Problems.answer(request, new HttpRefusal(status, ErrorCode.INVALID_REQUEST, message), false)
                .onComplete(done -> request.connection().close());
    }

    private static void serve(Endpoint endpoint, RoutingContext http) {
        HttpServerRequest request = http.request().pause();
        Exchange exchange = new Exchange(http);
        Future.succeededFuture()
                .compose(begun -> {
                    exchange.query().allowOnly(endpoint.parameters());
                    return endpoint.action().apply(exchange);
                })
                .recover(failure -> Problems.answer(request, failure, endpoint.isSend()))
                .onComplete(done -> {
                    exchange.release();
                    discardBody(request);
                });
    }

    /** Closing on a client that is still sending would reset the connection before it had read the answer. */
    private static void discardBody(HttpServerRequest request) {
        if (!request.isEnded()) {
            request.resume();
        }
    }

    private static void wrongMethod(RoutingContext http, String methods) {
        http.response().putHeader(HttpHeaders.ALLOW, methods);
        refuse(http, METHOD_NOT_ALLOWED, "takes only " + methods + ".");
    }

    private static void refuse(RoutingContext http, HttpResponseStatus status, String reason) {
        String message = Text.quote(http.request().uri()) + " " + reason;
        Problems.answer(http.request(), new HttpRefusal(status, ErrorCode.INVALID_REQUEST, message), false);
    }
}
