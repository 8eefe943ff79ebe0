package io.sluice.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.admin.body.BadField;
import io.sluice.admin.body.Json;
import io.sluice.admin.body.StrictJson;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.common.Versioned;
import io.sluice.config.TrustedProxies;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.Receipt;
import io.sluice.ops.common.Paging;
import io.sluice.security.Guard;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request and its answer. Large JSON is read and written on a worker: a body can be megabytes long. */
public final class Exchange {
    /** What a request costs in objects, whatever its size. It also bounds how many are in flight. */
    private static final int OVERHEAD_BYTES = 16 << 10;

    /** Up to this size, decoding a body takes less time than handing it to a worker and back. */
    private static final int SMALL_BODY_BYTES = 16 << 10;

    private final RoutingContext http;
    private final InetSocketAddress peer;
    private final SecurityContext security;
    private Supplier<List<RequiredPermission>> permissions = List::of;
    private Budget.@Nullable Claim claim;
    private int bodyBytes;
    private volatile @Nullable String reasonInBody;

    Exchange(RoutingContext http, Guard guard, TrustedProxies proxies) {
        this.http = http;
        SocketAddress socket = http.request().remoteAddress();
        this.peer = proxies.clientOf(
                new InetSocketAddress(socket.hostAddress(), socket.port()),
                http.request().headers().getAll("X-Forwarded-For"));
        this.security = guard.newContext(peer);
    }

    public SecurityContext security() {
        return security;
    }

    /** Checks these now, and again once the body is there, which a client can put off. */
    void requireThroughout(Supplier<List<RequiredPermission>> required) {
        permissions = required;
        security.check(required.get());
    }

    HttpServerRequest request() {
        return http.request();
    }

    public Vertx vertx() {
        return http.vertx();
    }

    /** The {@code :name} in the path, decoded. */
    public String name() {
        return http.pathParam("name");
    }

    /** Any other part of the path, decoded. */
    public String path(String part) {
        return http.pathParam(part);
    }

    public <T> @Nullable T find(Parameter<T> parameter) {
        String text = query().contains(parameter.name()) ? query().get(parameter.name()) : parameter.fallback();
        return text == null ? null : parameter.parser().apply(text);
    }

    /** Of a parameter that is required, or has a fallback. */
    public <T> T get(Parameter<T> parameter) {
        return Objects.requireNonNull(find(parameter));
    }

    public Paging paging() {
        return new Paging(find(Parameter.CURSOR), get(Parameter.LIMIT).intValue(), find(Parameter.SEARCH));
    }

    MultiMap query() {
        try {
            return http.queryParams();
        } catch (HttpException e) {
            throw ErrorCode.INVALID_REQUEST.exception("The query is malformed. Write a % in it as %25.", e);
        }
    }

    public HttpServerResponse response() {
        return http.response();
    }

    public @Nullable String header(String name) {
        return http.request().getHeader(name);
    }

    public boolean isHead() {
        return http.request().method().equals(HttpMethod.HEAD);
    }

    /** For a request that lasts: the client has gone, or the node is stopping. */
    public void onInterruption(Runnable action) {
        response().closeHandler(closed -> action.run());
        http.request().connection().shutdownHandler(stopping -> action.run());
    }

    public Address peerAddress() {
        return new Address(peer.getAddress().getHostAddress(), peer.getPort());
    }

    /** Behind a trusted proxy it is the client, and not the proxy. */
    public InetSocketAddress peer() {
        return peer;
    }

    /** With the reason that the body or the query gives, if any. */
    public RequestContext requestContext() {
        String reason = reasonInBody != null ? reasonInBody : find(Parameter.REASON);
        // A page cannot set its User-Agent.
        String agent = header("X-User-Agent") != null ? header("X-User-Agent") : header("User-Agent");
        return RequestContext.now(
                        RequestContext.actor(security.name(), agent == null ? "HTTP client" : "HTTP client " + agent),
                        peerAddress().toString())
                .because(Objects.requireNonNullElse(reason, ""))
                .inRequest(RequestId.of(http.request()));
    }

    /** The version that {@code If-Match} names; null if any will do. {@code If-None-Match: *} makes a PUT only add. */
    public @Nullable Long expectedVersion() {
        if (http.request().method().equals(HttpMethod.PUT) && header("If-None-Match") != null) {
            if (!"*".equals(header("If-None-Match")) || header("If-Match") != null) {
                throw new BadField("If-None-Match", "If-None-Match must be *, and come without If-Match.");
            }
            return Versioned.ABSENT;
        }
        String tags = String.join(",", http.request().headers().getAll(HttpHeaders.IF_MATCH));
        if (!http.request().headers().contains(HttpHeaders.IF_MATCH) || tags.equals("*")) {
            return null;
        }
        if (!tags.matches("\"[0-9]{1,18}\"")) {
            throw new BadField("If-Match", "If-Match must be * or one ETag, with its quotes, such as \"7\".");
        }
        return Long.parseLong(tags.substring(1, tags.length() - 1));
    }

    /** Waits for this much of the budget, which is held until the answer has been written. */
    public Future<Void> reserve(Budget budget, long bytes) {
        return budget.claim(OVERHEAD_BYTES + bytes)
                .andThen((granted, refusal) -> claim = granted)
                .mapEmpty();
    }

    /** Reads the body once the budget has room for it. */
    <B extends Record> Future<B> body(Budget budget, int maxBytes, ErrorCode tooLarge, Class<B> type) {
        RequestBody body = new RequestBody(http.request(), maxBytes, tooLarge);
        return reserve(budget, body.expectedBytes())
                .compose(reserved -> body.read(http.vertx()))
                .compose(bytes -> {
                    keepOnly(OVERHEAD_BYTES + bytes.length());
                    security.check(permissions.get());
                    bodyBytes = bytes.length();
                    return decoding(() -> {
                        JsonNode tree = StrictJson.parse(RequestBody.decode(bytes));
                        reasonInBody = tree.path("reason").textValue();
                        return StrictJson.read(tree, type);
                    });
                });
    }

    Future<Void> answerNothing() {
        return response().setStatusCode(HttpResponseStatus.NO_CONTENT.code()).end();
    }

    /** What was made has this name, below the request's path. */
    Future<Void> answerCreated(Record body, String name) {
        response()
                .setStatusCode(HttpResponseStatus.CREATED.code())
                .putHeader(HttpHeaders.LOCATION, http.currentRoute().getPath() + "/" + URLEncoder.encode(name, UTF_8));
        return answer(body);
    }

    /** Completes when the answer has been written. */
    Future<Void> answer(Record body) {
        if (body instanceof Versioned record) {
            response().putHeader(HttpHeaders.ETAG, "\"" + record.version() + "\"");
        }
        Supplier<Buffer> encode = () -> Buffer.buffer(Json.write(body)).appendString("\n");
        return (body instanceof Receipt ? Future.succeededFuture(encode.get()) : onWorker(encode::get))
                .compose(json -> {
                    keepOnly(json.length());
                    return response()
                            .putHeader(HttpHeaders.CONTENT_TYPE, Contract.JSON)
                            .end(json);
                });
    }

    /** For a job whose time goes by the size of the request's body. */
    public <T> Future<T> decoding(Supplier<T> job) {
        return bodyBytes <= SMALL_BODY_BYTES ? Future.succeededFuture(job).map(Supplier::get) : onWorker(job::get);
    }

    public <T> Future<T> onWorker(Callable<T> job) {
        return http.vertx().executeBlocking(job, false);
    }

    public void release() {
        keepOnly(0);
    }

    private void keepOnly(long bytes) {
        if (claim != null) {
            claim.shrinkTo(bytes);
        }
    }
}
