package io.sluice.cluster.share;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.LivenessLease;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.model.Text;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.CompositeFuture;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renews the liveness leases of this node's brokers, and receives the other brokers' leases, on the event bus. If
 * leases were in a map, one frozen member would stall every renewal, and all leases would expire together.
 */
final class LeaseVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseVerticle.class);

    private final Node self;
    private final Supplier<Catalog> catalog;
    private final LivenessTable table;
    private final DirectChecks checks;
    private final Supplier<LeaseTimes> times;
    private final Map<String, LiveBroker> serving = new ConcurrentHashMap<>();

    private long tickedAtMs = MonotonicClock.nowMs();
    private volatile long renewedAtMs;

    LeaseVerticle(
            Node self,
            Supplier<Catalog> catalog,
            LivenessTable table,
            DirectChecks checks,
            Supplier<LeaseTimes> times) {
        this.self = self;
        this.catalog = catalog;
        this.table = table;
        this.checks = checks;
        this.times = times;
    }

    @Override
    public Future<?> start() {
        vertx.setPeriodic(LivenessTable.TICK_MS, timer -> tick());
        return vertx.eventBus()
                .<byte[]>consumer(BusAddress.Service.LEASES.at(self), message -> onLease(message.body()))
                .completion();
    }

    /** This and the following may be called on any thread. */
    void beginRenewing(LiveBroker broker) {
        serving.put(broker.name(), broker);
        context.runOnContext(now -> renew());
    }

    /** What is left of the last renewal, so that the lease of a node with a stuck event loop expires here too. */
    @Nullable
    LivenessLease left(String name) {
        LiveBroker broker = serving.get(name);
        long leftMs = renewedAtMs + times.get().duration().toMillis() - MonotonicClock.nowMs();
        return broker == null || leftMs <= 0 ? null : new LivenessLease(name, broker.epoch(), leftMs);
    }

    /** Releases the lease, and completes when that has been sent to the other nodes. */
    Future<?> giveUp(String name) {
        LiveBroker broker = serving.remove(name);
        if (broker == null) {
            return Future.succeededFuture();
        }
        Promise<CompositeFuture> sent = Promise.promise();
        context.runOnContext(now -> publish(broker, 0).onComplete(sent));
        return sent.future();
    }

    private void tick() {
        long nowMs = MonotonicClock.nowMs();
        table.tick(nowMs - tickedAtMs);
        tickedAtMs = nowMs;
        checks.askTheOverdue();
        // A node that has just started can be a master before it has joined Hazelcast, and sends wait for its entries.
        table.unpublished().forEach(checks::askForEntries);
        if (nowMs - renewedAtMs > times.get().renewEvery().toMillis() - LivenessTable.TICK_MS / 2) {
            renew();
        }
    }

    private void renew() {
        renewedAtMs = MonotonicClock.nowMs();
        serving.values()
                .forEach(broker -> publish(broker, times.get().duration().toMillis()));
    }

    private CompositeFuture publish(LiveBroker broker, long durationMs) {
        byte[] json = NodeProtocol.write(new LivenessLease(broker.name(), broker.epoch(), durationMs));
        return Future.join(catalog.get()
                .members()
                .filter(node -> !node.id().equals(self.id()))
                .map(node -> vertx.eventBus()
                        .sender(BusAddress.Service.LEASES.at(node))
                        .write(json))
                .toList());
    }

    private void onLease(byte[] json) {
        try {
            table.onLease(NodeProtocol.readLeniently(json, LivenessLease.class));
        } catch (IOException e) {
            LOG.warn("A lease cannot be read: {}", Text.quote(e.toString()));
        }
    }
}
