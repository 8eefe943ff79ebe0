package io.sluice.ops.common;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.model.SluiceException;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.Effect;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The answers of several brokers to one call, and the failures of the others, by broker name. */
public record Answers<T>(Map<String, T> given, Map<String, SluiceException> failures) {
    public static List<String> everyBroker(Catalog now) {
        return now.brokers().stream().map(Broker::name).toList();
    }

    /** Never fails. */
    public static <T> Future<Answers<T>> gather(Collection<String> brokers, Function<String, Future<T>> question) {
        Answers<T> answers = new Answers<>(new TreeMap<>(), new TreeMap<>());
        List<Future<T>> asked = brokers.stream()
                .map(broker -> answers.note(broker, question.apply(broker)))
                .toList();
        return Future.join(asked).transform(done -> Future.succeededFuture(answers));
    }

    /** Adds the broker's answer, or its failure, when it comes. */
    public Future<T> note(String broker, Future<T> asked) {
        return asked.andThen((answer, failure) -> {
            if (failure == null) {
                given.put(broker, answer);
            } else {
                failures.put(broker, SluiceException.from(failure));
            }
        });
    }

    /** Every item of every answer, with its broker's name. */
    public <I, R> Stream<R> flatten(Function<T, List<I>> items, BiFunction<String, I, R> convert) {
        return given.entrySet().stream()
                .flatMap(answer ->
                        items.apply(answer.getValue()).stream().map(item -> convert.apply(answer.getKey(), item)));
    }

    public long sum(ToLongFunction<T> count) {
        return given.values().stream().mapToLong(count).sum();
    }

    /** One for each broker that gave no answer. */
    public List<Effect> unanswered(Effect.Kind kind) {
        return failures.keySet().stream().map(kind::about).toList();
    }

    public List<BrokerError> errors() {
        return failures.entrySet().stream()
                .map(failure ->
                        new BrokerError(failure.getKey(), failure.getValue().getMessage()))
                .toList();
    }
}
