package io.sluice.cluster.bus;

import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.ClusterSecret;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a Vert.x whose event bus spans the cluster. */
public final class ClusterBus {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterBus.class);
    private static final int PING_MS = 1000;
    private static final int TIMEOUT_MS = 3000;

    private ClusterBus() {}

    /** {@code builder} has been given {@code vertxOptions}. */
    public static Future<Vertx> start(ClusterOptions options, VertxBuilder builder, VertxOptions vertxOptions) {
        return builder.with(vertxOptions.setEventBusOptions(busOptions(options)))
                .withClusterManager(new BusDirectory(options.address()))
                .buildClustered()
                .map(vertx -> {
                    vertx.eventBus().serializableChecker(name -> false);
                    return vertx.exceptionHandler(ClusterBus::report);
                });
    }

    /**
     * When a write to a node fails, Vert.x 5.2 fails the send and then throws, since its own promise denies having been
     * completed. That needs nobody, and happens whenever a node dies.
     */
    private static void report(Throwable failure) {
        boolean isOfFailedWrite = failure instanceof IllegalStateException
                && "Promise already completed".equals(failure.getMessage())
                && Arrays.stream(failure.getStackTrace())
                        .noneMatch(frame -> frame.getClassName().startsWith("io.sluice."));
        if (isOfFailedWrite) {
            LOG.debug("Unhandled exception", failure);
        } else {
            LOG.error("Unhandled exception", failure);
        }
    }

    private static EventBusOptions busOptions(ClusterOptions options) {
        EventBusOptions bus = new EventBusOptions() {
            // Vert.x makes its client's options from this, and has no other way to say where to connect from.
            @Override
            public JsonObject toJson() {
                return super.toJson().put("localAddress", options.bindHost());
            }
        };
        ClusterSecret secret = options.secret();
        if (secret != null) {
            secret.secure(bus);
            bus.setTrustAll(false).setClientAuth(ClientAuth.REQUIRED);
        }
        return bus.setHost(options.bindHost())
                .setPort(ClusterPorts.eventBus(options.address().port()))
                .setConnectTimeout(TIMEOUT_MS)
                .setClusterPingInterval(PING_MS)
                .setClusterPingReplyInterval(TIMEOUT_MS);
    }
}
