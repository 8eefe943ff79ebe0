package io.sluice.admin.metrics;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.sluice.admin.Administered;
import io.sluice.catalog.journal.CatalogStore;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.micrometer.Label;
import io.vertx.micrometer.MetricsDomain;
import io.vertx.micrometer.MicrometerMetricsFactory;
import io.vertx.micrometer.MicrometerMetricsOptions;
import java.util.EnumSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One node's metrics. Until the first scrape its registry is an empty shell, so a node pays for Prometheus and for JMX
 * neither at its start nor while nobody looks. Thread-safe.
 */
public final class Metrics implements AutoCloseable {
    /** Vert.x keeps registries in a static map, by name. */
    private static final AtomicLong NODES = new AtomicLong();

    private final CompositeMeterRegistry registry = new CompositeMeterRegistry();
    private final Creations creations = new Creations();
    private @Nullable Exporter exporter;

    /** Has Vert.x measure its HTTP server only: its stats for sockets would cost the brokers on every read. */
    public VertxBuilder instrument(VertxBuilder builder, VertxOptions options) {
        MicrometerMetricsOptions measured = new MicrometerMetricsOptions()
                .setEnabled(true)
                .setRegistryName("sluice-" + NODES.incrementAndGet())
                // Paths and methods are the caller's to choose, so as labels they would have no bound.
                .setLabels(EnumSet.of(Label.HTTP_ROUTE, Label.HTTP_CODE));
        EnumSet.complementOf(EnumSet.of(MetricsDomain.HTTP_SERVER)).forEach(measured::addDisabledMetricsCategory);
        // This gauge drifts below zero when clients reset their connections.
        registry.config().meterFilter(MeterFilter.denyNameStartsWith("vertx.http.server.active.requests"));
        return builder.with(options.setMetricsOptions(measured)).withMetrics(new MicrometerMetricsFactory(registry));
    }

    /** Returns the store through which the node is to submit its commands, so that refusals are counted. */
    public CatalogStore instrument(CatalogStore catalog) {
        return creations.watch(catalog);
    }

    /** May block. */
    public synchronized String scrape(Administered node) {
        if (exporter == null) {
            exporter = new Exporter(registry, node, creations);
        }
        return exporter.scrape();
    }

    @Override
    public synchronized void close() {
        if (exporter != null) {
            exporter.close();
        }
        registry.close();
    }
}
