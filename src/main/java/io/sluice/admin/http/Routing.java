package io.sluice.admin.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.INTERNAL_SERVER_ERROR;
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
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each request to its endpoint, and sees to it that whatever goes wrong is a problem document. */
public final class Routing implements Handler<HttpServerRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(Routing.class);

    /** The first route to match wins, and {@code dead-letters/:id} also matches {@code dead-letters/resend}. */
    private static final Comparator<String> LITERAL_FIRST = Comparator.<String>comparingLong(
                    path -> path.chars().filter(each -> each == ':').count())
            .thenComparing(Comparator.naturalOrder());

    private final HttpConnections connections;
    private final Router router;

    public Routing(Vertx vertx, HttpConnections connections, HttpAuthHandler auth, List<Endpoint> endpoints) {
        this.connections = connections;
        router = Router.router(vertx);
        // The router tries each route in turn, so the most frequent come first.
        Comparator<Endpoint> sendsFirst =
                Comparator.comparing(endpoint -> !endpoint.contract().isSend());
        for (Endpoint endpoint : endpoints.stream().sorted(sendsFirst).toList()) {
            Contract contract = endpoint.contract();
            Route route = router.route(contract.method(), contract.path());
            if (contract.method().equals(HttpMethod.GET)) {
                route.method(HttpMethod.HEAD);
            }
            route.setName(contract.title()).handler(http -> serve(auth, endpoint, http));
        }
        endpoints.stream()
                .map(Endpoint::contract)
                .collect(Collectors.groupingBy(
                        Contract::path,
                        () -> new TreeMap<>(LITERAL_FIRST),
                        Collectors.mapping(e -> e.method().name(), Collectors.joining(", "))))
                .forEach((path, methods) ->
                        router.route(path).setName("other").handler(http -> wrongMethod(http, methods)));
        router.errorHandler(
                NOT_FOUND.code(), http -> refuse(http, NOT_FOUND, "is not here. GET /api/v1 lists what is."));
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
        String id = RequestId.of(request);
        long beganNs = System.nanoTime();
        Runnable answered = connections.onRequest(request);
        request.response().bodyEndHandler(written -> {
            answered.run();
            log(request, id, beganNs);
        });
        router.handle(request);
    }

    /** For a request that Netty could not decode. Nothing after it on the connection can be trusted. */
    public static void refuseUnreadable(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        HttpResponseStatus status = cause instanceof TooLongHttpLineException
                ? REQUEST_URI_TOO_LONG
                : cause instanceof TooLongHttpHeaderException ? REQUEST_HEADER_FIELDS_TOO_LARGE : BAD_REQUEST;
        String message = "The request cannot be read: " + Text.quote(String.valueOf(cause.getMessage()));
        Problems.answer(request, new HttpRefusal(status, ErrorCode.INVALID_REQUEST, message), false)
                .onComplete(done -> request.connection().close());
    }

    private static void serve(HttpAuthHandler auth, Endpoint endpoint, RoutingContext http) {
        HttpServerRequest request = http.request().pause();
        Exchange exchange = new Exchange(http, auth.guard(), auth.proxies());
        Future.succeededFuture()
                .compose(begun -> auth.admit(endpoint.contract(), exchange, () -> {
                    endpoint.contract().check(exchange);
                    return endpoint.action().apply(exchange);
                }))
                .recover(failure ->
                        Problems.answer(request, failure, endpoint.contract().isSend()))
                .onComplete(done -> {
                    exchange.release();
                    discardBody(request);
                });
    }

    /** Reads and sends are too many to log unasked. What a change did is logged by the catalog, with the same id. */
    private static void log(HttpServerRequest request, String id, long beganNs) {
        int status = request.response().getStatusCode();
        boolean notable =
                status >= INTERNAL_SERVER_ERROR.code() && !request.path().startsWith("/health/");
        if (!notable && !LOG.isDebugEnabled()) {
            return;
        }
        String format = "{} {} from {}: {} in {} ms (request {})";
        long tookMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganNs);
        Object[] values = {request.method(), request.path(), request.remoteAddress(), status, tookMs, id};
        if (notable) {
            LOG.info(format, values);
        } else {
            LOG.debug(format, values);
        }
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
