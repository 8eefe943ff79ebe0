package io.sluice.cluster.share;

import io.sluice.catalog.Node;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.DirectBrokerCalls;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.OpenQueues;
import io.sluice.cluster.Published;
import io.sluice.cluster.ReplicaEndpoint;
import io.sluice.cluster.RouteChanges;
import io.sluice.cluster.Serving;
import io.sluice.thread.Threads;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes this node's brokers to the cluster, and merges the other brokers into this node's {@link Serving}. Its own
 * go there directly, so only the thread of {@link RouteMaps} waits for Hazelcast.
 */
public final class SharedRoutes implements RouteChanges, AutoCloseable {
    private static final long CHECK_EVERY_MS = 1000;
    private static final long RELEASE_LEASE_WITHIN_MS = 1000;
    private static final Duration GRID_LIMIT = Duration.ofSeconds(30);

    private final Serving serving;
    private final LivenessTable leases;
    private final DirectChecks checks;
    private final LeaseVerticle bus;
    private final RouteMaps maps;
    private final RouteGaps gaps;
    private final Thread gapChecker = Threads.daemon("sluice-gaps", this::checkGaps);
    private volatile boolean closed;

    /** {@code self} is this node's record. */
    public SharedRoutes(
            ClusterOptions options,
            UUID clusterId,
            Node self,
            DirectBrokerCalls direct,
            Serving serving,
            Supplier<LeaseTimes> times) {
        this.serving = serving;
        this.leases = new LivenessTable(serving);
        this.checks = new DirectChecks(serving, leases, direct);
        this.bus = new LeaseVerticle(self, serving::catalog, leases, checks, times);
        this.maps = new RouteMaps(new RouteMaps.Options(options, clusterId, GRID_LIMIT), serving, leases);
        this.gaps = new RouteGaps(serving, leases);
        direct.answerWith(bus::left, this::published);
    }

    /** To be deployed before this node publishes a broker. */
    public Deployable verticle() {
        return bus;
    }

    public void start() {
        serving.listen(gaps);
        maps.start();
        gapChecker.start();
    }

    /**
     * Whether the maps are joined, these brokers are in this node's routes, and every broker that is has all its queues
     * there.
     */
    public boolean isCompleteWith(Collection<String> expected) {
        return maps.hasRead()
                && expected.stream().allMatch(broker -> serving.findBroker(broker) != null)
                && gaps.incomplete().isEmpty();
    }

    /** Call it before this node publishes a broker. It holds until {@link #removeBroker}. */
    public void own(String broker, long epoch) {
        leases.own(broker, epoch);
    }

    @Override
    public void put(LiveBroker broker) {
        serving.put(broker);
        maps.ownBrokers.put(broker.name(), broker);
        maps.write();
        bus.beginRenewing(broker);
    }

    @Override
    public void put(OpenQueues open) {
        serving.put(open);
        maps.ownQueues.put(key(open.broker(), open.topic()), open);
        maps.write();
    }

    public void put(ReplicaEndpoint endpoint) {
        serving.put(endpoint);
        maps.ownEndpoints.put(key(endpoint.broker(), endpoint.nodeId()), endpoint);
        maps.write();
    }

    public void remove(ReplicaEndpoint endpoint) {
        maps.ownEndpoints.remove(key(endpoint.broker(), endpoint.nodeId()));
        maps.write();
    }

    /** Unless another master follows, it blocks until the release of the lease has been sent to the other nodes. */
    @Override
    public void removeBroker(String broker) {
        serving.removeBroker(broker);
        maps.ownBrokers.remove(broker);
        maps.ownQueues.abandon(open -> open.broker().equals(broker));
        maps.write();

        Future<?> sent = bus.giveUp(broker);
        leases.disown(broker);
        Threads.poll(() -> sent.isComplete() || serving.isChangingMaster(broker), RELEASE_LEASE_WITHIN_MS);
    }

    @Override
    public void removeQueues(String broker, String topic) {
        serving.removeQueues(broker, topic);
        maps.ownQueues.remove(key(broker, topic));
        maps.write();
    }

    @Override
    public void close() {
        closed = true;
        gapChecker.interrupt();
        checks.close();
        maps.close();
    }

    private @Nullable Published published(String broker) {
        LiveBroker live = maps.ownBrokers.find(broker);
        return live == null
                ? null
                : new Published(
                        live,
                        maps.ownQueues.values().stream()
                                .filter(open -> open.broker().equals(broker))
                                .toList());
    }

    /**
     * Hazelcast loses events and entries when members fail, and does not always say so. This never calls it, so routes
     * become whole even while it is split or stalled.
     */
    private void checkGaps() {
        while (!closed) {
            Threads.pause(CHECK_EVERY_MS);
            if (gaps.isWorthChecking()) {
                serving.dropObsolete();
                Set<String> lasting = gaps.lasting();
                lasting.forEach(checks::askForEntries);
                if (!lasting.isEmpty()) {
                    maps.read(); // for the replicas' endpoints, which no gap shows
                }
            }
        }
    }

    private static String key(String broker, String part) {
        return broker + "/" + part; // a broker's name cannot have a slash
    }
}
