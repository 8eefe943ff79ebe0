package io.sluice.admin.http;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.sluice.admin.http.Contract.Outcome;
import io.sluice.model.ErrorCode;
import io.sluice.ops.common.Action;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.Preview;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Builds an endpoint. The types that go into its contract are those of its handler, so the compiler keeps them alike.
 *
 * @param <R> what the handler is given: the exchange, or with a body a {@link Posted}
 */
public record Declaration<R>(Contract contract, Function<Exchange, Future<R>> prepare) {
    private static final int MAX_SMALL_BODY_BYTES = 64 << 10;
    private static final int OK = 200;
    private static final int CREATED = 201;
    private static final int NO_CONTENT = 204;

    static Declaration<Exchange> of(HttpMethod method, String path, RoutePermission permission, String summary) {
        Contract contract = new Contract(method, path, permission, summary, List.of(), null, false, false, List.of());
        return new Declaration<>(contract, Future::succeededFuture);
    }

    public Declaration<R> taking(Parameter<?>... more) {
        return new Declaration<>(contract.taking(List.of(more)), prepare);
    }

    /** It takes {@code If-Match}. */
    public Declaration<R> conditional() {
        return new Declaration<>(contract.conditional(), prepare);
    }

    public Declaration<R> sending() {
        return new Declaration<>(contract.sending(), prepare);
    }

    /** For a request without a body, whose answer may take this much. */
    public Declaration<R> reserving(Budget budget, long bytes) {
        return new Declaration<>(contract, http -> http.reserve(budget, bytes).compose(room -> prepare.apply(http)));
    }

    public <B extends Record> Declaration<Posted<B>> accepting(Class<B> type, Budget budget) {
        return accepting(type, budget, MAX_SMALL_BODY_BYTES, ErrorCode.INVALID_REQUEST);
    }

    public <B extends Record> Declaration<Posted<B>> accepting(
            Class<B> type, Budget budget, int maxBytes, ErrorCode tooLarge) {
        return new Declaration<>(
                contract.accepting(type),
                http -> http.body(budget, maxBytes, tooLarge, type).map(body -> new Posted<>(http, body)));
    }

    public <A extends Record> Endpoint answering(Class<A> type, Function<R, Future<A>> handler) {
        return answering(typeOf(type), handler);
    }

    /** For an answer that is at hand. */
    public <A extends Record> Endpoint showing(Class<A> type, Function<R, A> handler) {
        return answering(type, request -> Future.succeededFuture(handler.apply(request)));
    }

    public <A extends Record> Endpoint listing(Class<A> item, Function<R, Future<Page<A>>> handler) {
        JavaType page = TypeFactory.defaultInstance().constructParametricType(Page.class, item);
        return taking(Parameter.LIMIT, Parameter.CURSOR).answering(page, handler);
    }

    /** For a page that is at hand. */
    public <A extends Record> Endpoint showingPage(Class<A> item, Function<R, Page<A>> handler) {
        return listing(item, request -> Future.succeededFuture(handler.apply(request)));
    }

    /** With a dry run, as are the next two. */
    public <A extends Record> Endpoint changing(Class<A> type, Function<R, Action<A>> handler) {
        return acting(json(OK, typeOf(type)), handler, Exchange::answer);
    }

    public <A extends Record> Endpoint creating(
            Class<A> type, Function<A, String> name, Function<R, Action<A>> handler) {
        return acting(json(CREATED, typeOf(type)), handler, (http, made) -> http.answerCreated(made, name.apply(made)));
    }

    public <A> Endpoint removing(Function<R, Action<A>> handler) {
        return acting(new Outcome(NO_CONTENT, null, null), handler, (http, done) -> http.answerNothing());
    }

    /** For a handler that writes its own answer, and completes when it has. */
    public Endpoint writing(String mediaType, Function<R, Future<Void>> handler) {
        return finish(List.of(new Outcome(OK, mediaType, null)), (http, request) -> handler.apply(request));
    }

    private <A extends Record> Endpoint answering(JavaType type, Function<R, Future<A>> handler) {
        return finish(
                List.of(json(OK, type)),
                (http, request) -> handler.apply(request).compose(http::answer));
    }

    private <A> Endpoint acting(
            Outcome done, Function<R, Action<A>> handler, BiFunction<Exchange, A, Future<Void>> answer) {
        return taking(Parameter.DRY_RUN).finish(List.of(done, json(OK, typeOf(Preview.class))), (http, request) -> {
            Action<A> action = handler.apply(request);
            return http.query().get(Parameter.DRY_RUN)
                    ? action.preview().compose(http::answer)
                    : action.run().compose(result -> answer.apply(http, result));
        });
    }

    private Endpoint finish(List<Outcome> outcomes, BiFunction<Exchange, R, Future<Void>> handler) {
        return new Endpoint(
                contract.answeredBy(outcomes),
                http -> prepare.apply(http).compose(request -> handler.apply(http, request)));
    }

    private static Outcome json(int status, JavaType type) {
        return new Outcome(status, Contract.JSON, type);
    }

    private static JavaType typeOf(Class<?> type) {
        return TypeFactory.defaultInstance().constructType(type);
    }
}
