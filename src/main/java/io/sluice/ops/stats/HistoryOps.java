package io.sluice.ops.stats;

import io.sluice.broker.history.History;
import io.sluice.broker.history.Sample;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.HistoryView;
import io.sluice.ops.view.LagHistory;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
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
        return gather(
                Answers.everyBroker(catalog.current()),
                fromMs,
                Existing.group(catalog.current(), name).id(),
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

    private static <P> List<P> points(Answers<Sample.Series> answers, Function<Sample, P> point) {
        return sum(answers.given().values()).stream().map(point).toList();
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
