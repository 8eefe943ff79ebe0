package io.sluice.admin.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmInfoMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sluice.admin.Administered;
import io.sluice.broker.BrokerState;
import io.sluice.broker.operate.BrokerStatus;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.traffic.BrokerStats;
import io.sluice.broker.traffic.Traffic;
import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.RouteRequests;
import io.sluice.store.DamageLog;
import io.sluice.thread.BrokerClock;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Writes a node's metrics for Prometheus. Sluice's own are read from the broker's counters at each scrape. */
final class Exporter implements AutoCloseable {
    private final PrometheusMeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Administered node;
    private List<Meter> ofBroker = List.of();
    private @Nullable StorageProbe bound;

    Exporter(CompositeMeterRegistry ofVertx, Administered node, Creations creations) {
        ofVertx.add(prometheus);
        prometheus.getPrometheusRegistry().register(new LabelledMetrics(node, creations));
        bindRoutes(node.routes().requests());
        gauge(
                "sluice.brokers",
                "Brokers in the catalog",
                () -> node.catalog().current().brokers().size());
        gauge(
                "sluice.topics",
                "Topics, with the system's",
                () -> node.catalog().current().topics().size());
        gauge(
                "sluice.live.brokers",
                "Brokers in this node's routes",
                () -> node.routes().serving().brokers().size());
        this.node = node;
        bindJvm();
    }

    String scrape() {
        StorageProbe storage = node.storage();
        if (!Objects.equals(storage, bound)) {
            rebind(storage);
        }
        return prometheus.scrape();
    }

    @Override
    public void close() {
        collections.close();
        prometheus.close();
    }

    /** A node has a broker's metrics only while it is the master, and they begin at 0 each time. */
    private void rebind(@Nullable StorageProbe storage) {
        ofBroker.forEach(prometheus::remove);
        List<Meter> others = prometheus.getMeters();
        if (storage != null) {
            bindTraffic(storage.broker().stats());
            bindStorage(storage);
            bindReplicas(storage);
        }
        ofBroker = prometheus.getMeters().stream()
                .filter(meter ->
                        !others.contains(meter) && meter.getId().getName().startsWith("sluice."))
                .toList();
        bound = storage;
    }

    private void bindReplicas(StorageProbe storage) {
        BrokerState broker = storage.broker();
        Supplier<ReplicaSet> set =
                () -> node.catalog().current().replicasOf(broker.options().name());
        gauge("sluice.log.epoch", "The epoch that this master writes with", broker.store()::epoch);
        gauge(
                "sluice.replicas",
                "Nodes that hold this broker's log",
                () -> Math.max(1, set.get().replicas().size()));
        gauge(
                "sluice.in.sync.replicas",
                "Those that are in sync, with the master",
                () -> Math.max(
                        1, set.get().standing(ReplicaSet.Standing.IN_SYNC).size()));
        gauge(
                "sluice.replica.lag.bytes",
                "How far the last of them is behind",
                () -> broker.store().replication().lagBytes().values().stream().reduce(0L, Math::max));
    }

    private void bindRoutes(RouteRequests requests) {
        Map.of("found", requests.found(), "missing", requests.missing())
                .forEach((result, count) -> FunctionCounter.builder("sluice.route.requests", count, LongAdder::sum)
                        .tag("result", result)
                        .description("Requests to this name server for a topic's route")
                        .register(prometheus));
    }

    private void bindTraffic(BrokerStats stats) {
        Traffic traffic = stats.traffic();
        counter(
                "sluice.delivered.messages",
                "Messages given to consumers",
                traffic,
                all -> all.out().messages());
        counter(
                "sluice.delivered.bytes",
                "Bytes given to consumers",
                traffic,
                all -> all.out().bytes());
        counter(
                "sluice.stored.messages",
                "Messages stored",
                traffic,
                all -> all.in().messages());
        counter(
                "sluice.stored.bytes",
                "Bytes of the batches stored",
                traffic,
                all -> all.in().bytes());
        counter("sluice.failed.batches", "Batches that the broker did not acknowledge", stats.failedBatches());
        counter("sluice.read.bytes", "Bytes read from the log for consumers", stats.bytesOut());
        counter("sluice.retried.messages", "Failed messages kept for another attempt", stats.retries());
        counter("sluice.dead.lettered.messages", "Failed messages that became dead letters", stats.deadLetters());
        gauge("sluice.connections", "Open connections to the broker", stats.clients()::count);
    }

    private void bindStorage(StorageProbe storage) {
        BrokerState broker = storage.broker();
        gauge("sluice.pending.write.bytes", "Bytes accepted and not yet committed", broker.bytesInFlight()::get);
        gauge(
                "sluice.timers",
                "Delayed batches and retries that are not due yet",
                broker.store().timers()::pending);
        gauge(
                "sluice.dead.letters",
                "Dead letters that are neither resent nor discarded",
                broker.store().held()::count);
        gauge(
                "sluice.transactions",
                "Transactions that are neither committed nor rolled back",
                broker.store().transactions()::count);
        gauge("sluice.stuck.transactions", "Those that wait for an operator", broker.checks()::countStuck);
        gauge("sluice.clock.jump.seconds", "How far the system clock has jumped, for an hour afterwards", () -> {
            BrokerClock.Jump jump = broker.store().clock().recentJump();
            return jump == null ? 0 : jump.byMs() / 1000;
        });
        gauge("sluice.log.size.bytes", "Size of the commit log", broker.store()::sizeBytes);
        gauge("sluice.log.stopped", "1 if the log has stopped for good", () -> storage.logHasStopped() ? 1 : 0);
        gauge("sluice.disk.reserve.bytes", "Free space at which sends are refused", storage::reserveBytes);
        gauge(
                "sluice.disk.committed.bytes",
                "Free space set aside for timers, transactions and dead letters",
                broker.store()::committedBytes);
        gauge("sluice.disk.free.bytes", "Free space for the log", () -> measured(storage, BrokerStatus::freeBytes));
        gauge(
                "sluice.disk.full",
                "1 if the disk is full",
                () -> measured(storage, status -> status.diskFull() ? 1 : 0));
        FunctionCounter.builder("sluice.lost.places", storage.damage(), DamageLog::lostCount)
                .description("Damaged places found in which data was lost")
                .register(prometheus);
    }

    private void bindJvm() {
        collections.bindTo(prometheus);
        new JvmInfoMetrics().bindTo(prometheus);
        new JvmMemoryMetrics().bindTo(prometheus);
        new JvmThreadMetrics().bindTo(prometheus);
        new ProcessorMetrics().bindTo(prometheus);
        new FileDescriptorMetrics().bindTo(prometheus);
        new UptimeMetrics().bindTo(prometheus);
    }

    private static double measured(StorageProbe storage, ToDoubleFunction<BrokerStatus> value) {
        try {
            return value.applyAsDouble(storage.measure());
        } catch (IOException e) {
            return Double.NaN;
        }
    }

    private void counter(String name, String description, LongAdder count) {
        counter(name, description, count, LongAdder::sum);
    }

    private <T> void counter(String name, String description, T source, ToDoubleFunction<T> count) {
        FunctionCounter.builder(name, source, count).description(description).register(prometheus);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(prometheus);
    }
}
