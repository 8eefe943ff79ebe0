package io.sluice.admin.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sluice.admin.NodeHealth;
import io.sluice.admin.body.Json;

/** A node's readiness as metrics. They need nothing that a starting node lacks. */
public record HealthMetrics(NodeHealth health) implements MeterBinder {
    /** What a node answers before it has its other metrics. */
    public String scrape() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            bindTo(registry);
            return registry.scrape();
        } finally {
            registry.close();
        }
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("sluice.ready", () -> health.unready() == null ? 1 : 0)
                .description("1 if the node is ready")
                .register(registry);
        for (NodeHealth.Reason reason : NodeHealth.Reason.values()) {
            Gauge.builder("sluice.unready", () -> isUnreadyFor(reason) ? 1 : 0)
                    .tag("reason", Json.name(reason))
                    .description("1 for the reason why the node is not ready")
                    .register(registry);
        }
    }

    private boolean isUnreadyFor(NodeHealth.Reason reason) {
        NodeHealth.Unready unready = health.unready();
        return unready != null && unready.reason() == reason;
    }
}
