package io.sluice.admin.metrics;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.sluice.admin.Administered;
import io.sluice.admin.body.Json;
import io.sluice.broker.BrokerState;
import io.sluice.broker.api.StatsReport;
import io.sluice.broker.group.FailedMessages;
import io.sluice.broker.group.Skips;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.catalog.Catalog;
import io.sluice.store.disk.Latencies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metrics whose series come and go, and the histograms. They are put together afresh at each scrape. */
record LabelledMetrics(Administered node, Creations creations) implements MultiCollector {
    /** The most topics, subscriptions and groups, each, that have series of their own on one broker. */
    static final int MAX_SERIES = 500;

    private static final Logger LOG = LoggerFactory.getLogger(LabelledMetrics.class);

    private record Labelled<T>(Labels labels, T stats) {}

    /** Those of one broker. */
    private record Series(
            List<Labelled<StatsReport.OfTopic>> busiest,
            List<Labelled<StatsReport.OfTopic>> largest,

            List<Labelled<StatsReport.OfGroup>> slowest,
            List<Labelled<Skips.Skipped>> skipped,
            List<Labelled<FailedMessages>> failed,
            List<Labelled<Integer>> omitted) {}

    @Override
    public MetricSnapshots collect() {
        List<MetricSnapshot> all = new ArrayList<>();
        all.add(counter(
                "sluice_topic_creations",
                "Topics created in the cluster",
                by("origin", creations.created()),
                LongAdder::sum));
        all.add(counter(
                "sluice_refused_creations",
                "First sends that created no topic",
                by("reason", creations.refused()),
                LongAdder::sum));
        List<StorageProbe> masters = node.masters().storages();
        if (!masters.isEmpty()) {
            all.add(histogram(
                    "sluice_send_duration_seconds",
                    "From accepting a batch until it may be acknowledged",
                    masters,
                    broker -> broker.stats().sendTimes()));
            all.add(histogram(
                    "sluice_fsync_duration_seconds",
                    "Syncs of the commit log",
                    masters,
                    broker -> broker.store().syncTimes()));
            try {
                addTopics(masters, all);
            } catch (IOException e) {
                LOG.warn(
                        "The metrics leave out topics and groups, because the disk could not be read: {}",
                        e.toString());
            }
        }
        return new MetricSnapshots(all);
    }

    private Series seriesOf(StorageProbe storage) throws IOException {
        Catalog now = node.catalog().current();
        Labels broker = labelsOf(storage);
        List<Labelled<StatsReport.OfTopic>> topics = new ArrayList<>();
        List<Labelled<StatsReport.OfGroup>> groups = new ArrayList<>();
        for (StatsReport.OfTopic topic : storage.stats(now).topics()) {
            Labels ofTopic = broker.add(
                    "topic", Objects.requireNonNull(now.findTopic(topic.id())).name());
            topics.add(new Labelled<>(ofTopic, topic));
            for (StatsReport.OfGroup group : topic.groups()) {
                groups.add(new Labelled<>(
                        ofTopic.add(
                                "group",
                                Objects.requireNonNull(now.findGroup(group.id()))
                                        .name()),
                        group));
            }
        }

        List<Labelled<StatsReport.OfTopic>> busiest = top(
                topics, topic -> topic.in().messagesPerSecond() + topic.out().messagesPerSecond());
        List<Labelled<StatsReport.OfGroup>> slowest = top(groups, StatsReport.OfGroup::backlog);
        List<Labelled<Skips.Skipped>> skipped = new Skips(
                        storage.broker().store(), storage.broker().topics(), now)
                .count().stream()
                        .map(each ->
                                new Labelled<>(broker.add("group", each.group()).add("topic", each.topic()), each))
                        .toList();
        List<Labelled<FailedMessages>> failures = FailedMessages.byGroup(
                        storage.broker().store(), now)
                .stream()
                .map(each -> new Labelled<>(broker.add("group", each.group()), each))
                .toList();
        List<Labelled<FailedMessages>> failed =
                top(failures, each -> each.deadLetters() + each.waitingRetries() + each.dueRetries());
        return new Series(
                busiest,
                top(topics, StatsReport.OfTopic::estimatedBytes),
                slowest,
                top(skipped, Skips.Skipped::messages),
                failed,
                List.of(
                        new Labelled<>(broker.add("kind", "topic"), topics.size() - busiest.size()),
                        new Labelled<>(broker.add("kind", "subscription"), groups.size() - slowest.size()),
                        new Labelled<>(broker.add("kind", "group"), failures.size() - failed.size())));
    }

    private void addTopics(List<StorageProbe> masters, List<MetricSnapshot> all) throws IOException {
        List<Labelled<StatsReport.OfTopic>> busiest = new ArrayList<>();
        List<Labelled<StatsReport.OfTopic>> largest = new ArrayList<>();
        List<Labelled<StatsReport.OfGroup>> slowest = new ArrayList<>();
        List<Labelled<Skips.Skipped>> skipped = new ArrayList<>();
        List<Labelled<FailedMessages>> failed = new ArrayList<>();
        List<Labelled<Integer>> omitted = new ArrayList<>();
        for (StorageProbe storage : masters) {
            Series series = seriesOf(storage);
            busiest.addAll(series.busiest());
            largest.addAll(series.largest());
            slowest.addAll(series.slowest());
            skipped.addAll(series.skipped());
            failed.addAll(series.failed());
            omitted.addAll(series.omitted());
        }

        all.addAll(List.of(
                counter(
                        "sluice_topic_stored_messages",
                        "Messages stored",
                        busiest,
                        topic -> topic.in().messages()),
                counter(
                        "sluice_topic_stored_bytes",
                        "Bytes of the batches stored",
                        busiest,
                        topic -> topic.in().bytes()),
                counter(
                        "sluice_topic_delivered_messages",
                        "Messages given to consumers",
                        busiest,
                        topic -> topic.out().messages()),
                counter(
                        "sluice_topic_delivered_bytes",
                        "Bytes given to consumers",
                        busiest,
                        topic -> topic.out().bytes()),
                gauge(
                        "sluice_topic_log_bytes",
                        "Size of the topic's messages in the log",
                        largest,
                        StatsReport.OfTopic::logBytes),
                gauge(
                        "sluice_topic_archive_bytes",
                        "Size of those in the archive",
                        largest,
                        StatsReport.OfTopic::archiveBytes),
                gauge(
                        "sluice_group_lag_messages",
                        "Messages on this broker that the group has yet to commit",
                        slowest,
                        StatsReport.OfGroup::backlog),
                gauge(
                        "sluice_group_skipped_messages",
                        "Messages on this broker that the group never got, and did not ask to skip",
                        skipped,
                        Skips.Skipped::messages),
                gauge(
                        "sluice_group_dead_letters",
                        "The group's dead letters on this broker that are neither resent nor discarded",
                        failed,
                        FailedMessages::deadLetters),
                gauge(
                        "sluice_group_waiting_retries",
                        "The group's failed messages on this broker whose back-off has not ended",
                        failed,
                        FailedMessages::waitingRetries),
                gauge(
                        "sluice_group_due_retries",
                        "Those whose back-off has ended, and that are not yet acknowledged",
                        failed,
                        FailedMessages::dueRetries),
                gauge(
                        "sluice_omitted_series",
                        "Topics, subscriptions and groups beyond the limit on series",
                        omitted,
                        count -> count)));
    }

    private static <T> List<Labelled<T>> top(List<Labelled<T>> all, ToDoubleFunction<T> weight) {
        return all.stream()
                .sorted(Comparator.comparingDouble(each -> -weight.applyAsDouble(each.stats())))
                .limit(MAX_SERIES)
                .toList();
    }

    private static List<Labelled<LongAdder>> by(String label, Map<? extends Enum<?>, LongAdder> counts) {
        return counts.entrySet().stream()
                .map(each -> new Labelled<>(Labels.of(label, Json.name(each.getKey())), each.getValue()))
                .toList();
    }

    private static <T> MetricSnapshot counter(
            String name, String help, List<Labelled<T>> series, ToDoubleFunction<T> value) {
        CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(help);
        series.forEach(each -> counter.dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(each.labels())
                .value(value.applyAsDouble(each.stats()))
                .build()));
        return counter.build();
    }

    private static <T> MetricSnapshot gauge(
            String name, String help, List<Labelled<T>> series, ToDoubleFunction<T> value) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        series.forEach(each -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(each.labels())
                .value(value.applyAsDouble(each.stats()))
                .build()));
        return gauge.build();
    }

    private static Labels labelsOf(StorageProbe storage) {
        return Labels.of("broker", storage.broker().options().name());
    }

    private static MetricSnapshot histogram(
            String name, String help, List<StorageProbe> masters, Function<BrokerState, Latencies> measured) {
        HistogramSnapshot.Builder histogram =
                HistogramSnapshot.builder().name(name).help(help);
        for (StorageProbe storage : masters) {
            Latencies times = measured.apply(storage.broker());
            ClassicHistogramBuckets.Builder buckets = ClassicHistogramBuckets.builder();
            times.buckets().forEach(bucket -> buckets.bucket(bucket.upToSeconds(), bucket.count()));
            histogram.dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                    .labels(labelsOf(storage))
                    .classicHistogramBuckets(buckets.build())
                    .sum(times.totalSeconds())
                    .build());
        }
        return histogram.build();
    }
}
