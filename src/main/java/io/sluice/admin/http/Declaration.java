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
 * @param <B> the request's body; {@code Void} if it has none
 */
public record Declaration<B>(Contract contract, Function<Exchange, Future<B>> prepare) {
    private static final int MAX_SMALL_BODY_BYTES = 64 << 10;
    private static final int OK = 200;
    private static final int CREATED = 201;
    private static final int NO_CONTENT = 204;

    static Declaration<Void> of(HttpMethod method, String path, RoutePermission permission, String summary) {
        Contract contract = new Contract(method, path, permission, summary, List.of(), null, false, false, List.of());
        return new Declaration<>(contract, http -> Future.succeededFuture());
    }

    public Declaration<B> taking(Parameter<?>... more) {
        return new Declaration<>(contract.taking(List.of(more)), prepare);
    }

    /** It takes {@code If-Match}. */
    public Declaration<B> conditional() {
        return new Declaration<>(contract.conditional(), prepare);
    }

    public Declaration<B> sending() {
        return new Declaration<>(contract.sending(), prepare);
    }

    /** For a request without a body, whose answer may take this much. */
    public Declaration<B> reserving(Budget budget, long bytes) {
        return new Declaration<>(contract, http -> http.reserve(budget, bytes).compose(room -> prepare.apply(http)));
    }

    public <N extends Record> Declaration<N> accepting(Class<N> type, Budget budget) {
        return accepting(type, budget, MAX_SMALL_BODY_BYTES, ErrorCode.INVALID_REQUEST);
    }

    public <N extends Record> Declaration<N> accepting(Class<N> type, Budget budget, int maxBytes, ErrorCode tooLarge) {
        return new Declaration<>(contract.accepting(type), http -> http.body(budget, maxBytes, tooLarge, type));
    }

    public <A extends Record> Endpoint answering(Class<A> type, Function<Exchange, Future<A>> handler) {
        return answering(type, (http, none) -> handler.apply(http));
    }

    public <A extends Record> Endpoint answering(Class<A> type, BiFunction<Exchange, B, Future<A>> handler) {
        return answering(typeOf(type), handler);
    }

    /** For an answer that is at hand. */
    public <A extends Record> Endpoint showing(Class<A> type, Function<Exchange, A> handler) {
        return answering(type, (http, none) -> Future.succeededFuture(handler.apply(http)));
    }

    public <A extends Record> Endpoint listing(Class<A> item, Function<Exchange, Future<Page<A>>> handler) {
        JavaType page = TypeFactory.defaultInstance().constructParametricType(Page.class, item);
        return taking(Parameter.LIMIT, Parameter.CURSOR).answering(page, (http, none) -> handler.apply(http));
    }

    /** For a page that is at hand. */
    public <A extends Record> Endpoint showingPage(Class<A> item, Function<Exchange, Page<A>> handler) {
        return listing(item, http -> Future.succeededFuture(handler.apply(http)));
    }

    /** With a dry run, as are the next three. */
    public <A extends Record> Endpoint changing(Class<A> type, BiFunction<Exchange, B, Action<A>> handler) {
        return acting(json(OK, typeOf(type)), handler, Exchange::answer);
    }

    public <A extends Record> Endpoint creating(
            Class<A> type, Function<A, String> name, BiFunction<Exchange, B, Action<A>> handler) {
        return acting(json(CREATED, typeOf(type)), handler, (http, made) -> http.answerCreated(made, name.apply(made)));
    }

    public <A> Endpoint removing(BiFunction<Exchange, B, Action<A>> handler) {
        return acting(new Outcome(NO_CONTENT, null, null), handler, (http, done) -> http.answerNothing());
    }

    /** A deletion has no body, so its reason is in the query. */
    public <A> Endpoint deleting(Function<Exchange, Action<A>> handler) {
        return taking(Parameter.REASON).removing((http, none) -> handler.apply(http));
    }

    /** For a handler that writes its own answer, and completes when it has. */
    public Endpoint writing(String mediaType, Function<Exchange, Future<Void>> handler) {
        return finish(List.of(new Outcome(OK, mediaType, null)), (http, none) -> handler.apply(http));
    }

    private <A extends Record> Endpoint answering(JavaType type, BiFunction<Exchange, B, Future<A>> handler) {
        return finish(
                List.of(json(OK, type)),
                (http, body) -> handler.apply(http, body).compose(http::answer));
    }

    private <A> Endpoint acting(
            Outcome done, BiFunction<Exchange, B, Action<A>> handler, BiFunction<Exchange, A, Future<Void>> answer) {
        return taking(Parameter.DRY_RUN, Parameter.BOUNDS)
                .finish(List.of(done, json(OK, typeOf(Preview.class))), (http, body) -> {
                    Action<A> action = handler.apply(http, body);
                    return http.get(Parameter.DRY_RUN)
                            ? action.preview().compose(http::answer)
                            : action.run(http.find(Parameter.BOUNDS)).compose(result -> answer.apply(http, result));
                });
    }

    private Endpoint finish(List<Outcome> outcomes, BiFunction<Exchange, B, Future<Void>> handler) {
        return new Endpoint(
                contract.answeredBy(outcomes), http -> prepare.apply(http).compose(body -> handler.apply(http, body)));
    }

    private static Outcome json(int status, JavaType type) {
        return new Outcome(status, Contract.JSON, type);
    }

    private static JavaType typeOf(Class<?> type) {
        return TypeFactory.defaultInstance().constructType(type);
    }
}
