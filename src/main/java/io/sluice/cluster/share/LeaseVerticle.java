package io.sluice.cluster.share;

import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.LivenessLease;
import io.sluice.cluster.NodeProtocol;
import io.sluice.model.Text;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.MessageConsumer;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renews this broker's liveness lease, and receives the other brokers' leases, on the event bus. If leases were in a
 * map, one frozen member would stall every renewal, and all leases would expire together.
 */
final class LeaseVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseVerticle.class);
    private static final String LEASES = "sluice.leases";

    private final LivenessTable table;
    private final DirectChecks checks;
    private final Supplier<LeaseTimes> times;
    private volatile @Nullable LiveBroker serving;
    private long tickedAtMs = MonotonicClock.nowMs();
    private volatile long renewedAtMs;
    private @Nullable MessageConsumer<byte[]> consumer;
    private boolean subscribing;

    LeaseVerticle(LivenessTable table, DirectChecks checks, Supplier<LeaseTimes> times) {
        this.table = table;
        this.checks = checks;
        this.times = times;
    }

    @Override
    public Future<?> start() {
        vertx.setPeriodic(LivenessTable.TICK_MS, timer -> tick());
        return subscribe();
    }

    /** This and the following may be called on any thread. */
    void beginRenewing(LiveBroker broker) {
        serving = broker;
        context.runOnContext(now -> renew());
    }

    /** What is left of the last renewal, so that the lease of a node with a stuck event loop expires here too. */
    @Nullable
    LivenessLease left() {
        LiveBroker broker = serving;
        long leftMs = renewedAtMs + times.get().duration().toMillis() - MonotonicClock.nowMs();
        return broker == null || leftMs <= 0 ? null : new LivenessLease(broker.name(), broker.epoch(), leftMs);
    }

    /** Releases the lease, and completes when that has been sent to the other nodes. */
    Future<Void> giveUp() {
        Promise<Void> sent = Promise.promise();
        context.runOnContext(now -> {
            LiveBroker broker = serving;
            serving = null;
            (broker == null ? Future.<Void>succeededFuture() : publish(broker, 0)).onComplete(sent);
        });
        return sent.future();
    }

    /** A node that missed this one's subscription, or dropped it in a partition, looks again when a new one is made. */
    void subscribeAgain() {
        context.runOnContext(now -> {
            if (!subscribing) {
                subscribe();
            }
        });
    }

    private Future<?> subscribe() {
        subscribing = true;
        MessageConsumer<byte[]> earlier = consumer;
        consumer = vertx.eventBus().consumer(LEASES, message -> onLease(message.body()));
        return consumer.completion().andThen(done -> {
            if (earlier != null) {
                earlier.unregister();
            }
            subscribing = false;
        });
    }

    private void tick() {
        long nowMs = MonotonicClock.nowMs();
        table.tick(nowMs - tickedAtMs);
        tickedAtMs = nowMs;
        checks.askTheOverdue();
        if (nowMs - renewedAtMs > times.get().renewEvery().toMillis() - LivenessTable.TICK_MS / 2) {
            renew();
        }
    }

    private void renew() {
        LiveBroker broker = serving;
        if (broker != null) {
            renewedAtMs = MonotonicClock.nowMs();
            publish(broker, times.get().duration().toMillis());
        }
    }

    private Future<Void> publish(LiveBroker broker, long durationMs) {
        return vertx.eventBus()
                .publisher(LEASES)
                .write(NodeProtocol.write(new LivenessLease(broker.name(), broker.epoch(), durationMs)));
    }

    private void onLease(byte[] json) {
        try {
            table.onLease(NodeProtocol.readLeniently(json, LivenessLease.class));
        } catch (IOException e) {
            LOG.warn("A lease cannot be read: {}", Text.quote(e.toString()));
        }
    }
}
