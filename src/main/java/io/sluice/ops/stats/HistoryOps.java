package io.sluice.ops.stats;

import io.sluice.broker.history.History;
import io.sluice.broker.history.Sample;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.HistoryView;
import io.sluice.ops.view.LagHistory;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds up what the brokers remember of the last hour. */
public record HistoryOps(CatalogStore catalog, Brokers brokers, Context context) {
    /** Of one broker, or without a name of all. */
    public Future<HistoryView> ofBrokers(@Nullable String name, long fromMs) {
        if (name != null) {
            Existing.broker(catalog.current(), name);
        }
        return gather(
                name == null ? Answers.everyBroker(catalog.current()) : List.of(name),
                fromMs,
                0,
                answers -> new HistoryView(History.STEP_MS, points(answers, HistoryView.Point::of), answers.errors()));
    }

    public Future<LagHistory> ofGroup(String name, long fromMs) {
        Catalog now = catalog.current();
        Group group = Existing.group(now, name);
        List<String> hosts = now.topicsOf(group)
                .flatMap(topic -> topic.placement().keySet().stream())
                .distinct()
                .toList();
        return gather(
                hosts.isEmpty() ? Answers.everyBroker(now) : hosts,
                fromMs,
                group.id(),
                answers -> new LagHistory(History.STEP_MS, points(answers, LagHistory.Point::of), answers.errors()));
    }

    private <V> Future<V> gather(
            List<String> asked, long fromMs, long groupId, Function<Answers<Sample.Series>, V> view) {
        return Answers.gather(
                        asked,
                        broker ->
                                brokers.call(broker, BrokerCall.HISTORY, new BrokerCall.HistorySince(fromMs, groupId)))
                .compose(answers -> context.executeBlocking(() -> view.apply(answers), false));
    }

    private static <P> List<P> points(Answers<Sample.Series> answers, BiFunction<Sample, List<String>, P> point) {
        Map<String, Set<Long>> recorded = new TreeMap<>();
        answers.failures().keySet().forEach(broker -> recorded.put(broker, Set.of()));
        answers.given()
                .forEach((broker, series) -> recorded.put(
                        broker, series.samples().stream().map(Sample::timeMs).collect(Collectors.toSet())));
        return sum(answers.given().values()).stream()
                .map(sample -> point.apply(
                        sample,
                        recorded.entrySet().stream()
                                .filter(each -> !each.getValue().contains(sample.timeMs()))
                                .map(Map.Entry::getKey)
                                .toList()))
                .toList();
    }

    /** The newest step is held back while a broker is about to record it, or every chart would end in a drop. */
    static List<Sample> sum(Collection<Sample.Series> ofBrokers) {
        NavigableMap<Long, Sample> steps = new TreeMap<>();
        ofBrokers.forEach(
                series -> series.samples().forEach(sample -> steps.merge(sample.timeMs(), sample, Sample::plus)));
        if (!steps.isEmpty() && ofBrokers.stream().anyMatch(each -> endsAt(each, steps.lastKey() - History.STEP_MS))) {
            steps.pollLastEntry();
        }
        return List.copyOf(steps.values());
    }

    private static boolean endsAt(Sample.Series series, long timeMs) {
        List<Sample> samples = series.samples();
        return !samples.isEmpty() && samples.get(samples.size() - 1).timeMs() == timeMs;
    }
}
