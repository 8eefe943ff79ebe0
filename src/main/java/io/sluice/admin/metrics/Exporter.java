package io.sluice.admin.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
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
import io.sluice.broker.operate.StorageProbe;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.cluster.RouteRequests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Writes a node's metrics for Prometheus. Sluice's own are read from the broker's counters at each scrape. */
final class Exporter implements AutoCloseable {
    private final PrometheusMeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Administered node;
    /** By broker. A node has a broker's metrics only while it is the master, and they begin at 0 each time. */
    private final Map<String, BrokerMetrics> masters = new HashMap<>();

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
        gauge(
                "sluice.pending.write.bytes",
                "Bytes accepted and not yet committed",
                node.masters().bytesInFlight()::get);
        gauge(
                "sluice.masters",
                "Brokers that this node is the master of",
                () -> node.masters().storages().size());
        gauge(
                "sluice.node.replicas",
                "Replicas that this node holds",
                () -> node.catalog()
                        .current()
                        .brokersOn(node.settings().nodeId())
                        .count());
        gauge("sluice.node.disk.full", "1 if this node is to be no master, because its disk is full", () -> {
            Node own = node.catalog().current().findNode(node.settings().nodeId());
            return own != null && own.membership() != null && own.member().condition() == Membership.Condition.DISK_FULL
                    ? 1
                    : 0;
        });
        gauge(
                "sluice.replication.factor",
                "How many replicas each broker is to have",
                () -> node.catalog().current().policy().factor().value());
        gauge("sluice.under.replicated.brokers", "Brokers with fewer replicas in sync than they should have", () -> {
            Catalog now = node.catalog().current();
            return now.brokers().stream()
                    .filter(broker -> now.policy().factor().isShortIn(broker.replicas()))
                    .count();
        });
        new HealthMetrics(node.health()).bindTo(prometheus);

        this.node = node;
        bindJvm();
    }

    String scrape() {
        List<StorageProbe> served = node.masters().storages();
        masters.values().removeIf(bound -> bound.unbindUnlessIn(served));
        for (StorageProbe storage : served) {
            masters.computeIfAbsent(storage.broker().options().name(), first -> new BrokerMetrics(storage, prometheus));
        }
        return prometheus.scrape();
    }

    @Override
    public void close() {
        collections.close();
        prometheus.close();
    }

    private void bindRoutes(RouteRequests requests) {
        Map.of("found", requests.found(), "missing", requests.missing())
                .forEach((result, count) -> FunctionCounter.builder("sluice.route.requests", count, LongAdder::sum)
                        .tag("result", result)
                        .description("Requests to this name server for a topic's route")
                        .register(prometheus));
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

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(prometheus);
    }
}
