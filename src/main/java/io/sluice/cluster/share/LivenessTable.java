package io.sluice.cluster.share;

import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.LivenessLease;
import io.sluice.cluster.RouteChanges;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps another node's broker in the routes while its entry and its liveness lease have the same epoch. Time is counted
 * in this node's ticks, so that its own pause does not expire the other nodes' leases. Thread-safe.
 */
final class LivenessTable {
    static final long TICK_MS = 100;

    private static final Logger LOG = LoggerFactory.getLogger(LivenessTable.class);

    private record Held(long epoch, long durationMs, long untilMs) {}

    private final RouteChanges routes;
    private final Map<String, LiveBroker> published = new HashMap<>();
    private final Map<String, Held> leases = new HashMap<>();
    private final Set<String> routed = new HashSet<>();
    private long awakeMs;
    /** The epochs of the brokers that this node serves. */
    private final Map<String, Long> own = new ConcurrentHashMap<>();

    LivenessTable(RouteChanges routes) {
        this.routes = routes;
    }

    /** From now on this node serves that broker, and puts it in the routes by itself. */
    synchronized void own(String broker, long epoch) {
        own.put(broker, epoch);
        if (routed.remove(broker)) {
            routes.removeBroker(broker);
        }
    }

    /** Its successor may have been heard from already. */
    synchronized void disown(String broker) {
        Long epoch = own.remove(broker);
        if (epoch != null) {
            leases.computeIfPresent(broker, (same, held) -> held.epoch() > epoch ? held : null);
            update(broker, "it is stopping");
        }
    }

    /** Whether an entry is one that this node knows better than the maps do. */
    boolean isOwn(String broker, long epoch) {
        return epoch <= own.getOrDefault(broker, -1L);
    }

    synchronized void onPublished(LiveBroker broker) {
        published.merge(broker.name(), broker, (known, next) -> next.epoch() >= known.epoch() ? next : known);
        update(broker.name(), "it has restarted");
    }

    synchronized void onLease(LivenessLease lease) {
        Held held = leases.get(lease.broker());
        if (held != null && held.epoch() > lease.epoch()) {
            return;
        }
        if (lease.durationMs() > 0) {
            if (held != null && held.durationMs() != lease.durationMs()) {
                LOG.info("The broker {} now has leases of {} ms", lease.broker(), lease.durationMs());
            }
            long untilMs = awakeMs + lease.durationMs();
            leases.put(lease.broker(), new Held(lease.epoch(), lease.durationMs(), untilMs));
        } else {
            leases.remove(lease.broker());
        }
        update(lease.broker(), lease.durationMs() > 0 ? "it has restarted" : "it is stopping");
    }

    synchronized void tick(long elapsedMs) {
        awakeMs += Math.min(elapsedMs, 2 * TICK_MS);
        for (String broker : List.copyOf(leases.keySet())) {
            if (Objects.requireNonNull(leases.get(broker)).untilMs() <= awakeMs) {
                leases.remove(broker);
                update(broker, "its lease has lapsed");
            }
        }
    }

    /** The brokers that have less than half of their lease left. */
    synchronized List<String> overdue() {
        return leases.entrySet().stream()
                .filter(each ->
                        each.getValue().untilMs() - awakeMs < each.getValue().durationMs() / 2)
                .map(Map.Entry::getKey)
                .filter(broker -> !isOwn(broker, 0))
                .toList();
    }

    /**
     * Extends a lease by what its broker reports. The report may be older than a release, so it never restores a lease.
     */
    synchronized void extend(LivenessLease left) {
        Held held = leases.get(left.broker());
        if (held != null && held.epoch() == left.epoch()) {
            long untilMs = Math.max(held.untilMs(), awakeMs + left.durationMs());
            leases.put(left.broker(), new Held(held.epoch(), held.durationMs(), untilMs));
        }
    }

    /** The brokers that renew their leases, but whose entries have not arrived. */
    synchronized Set<String> unpublished() {
        return leases.keySet().stream()
                .filter(broker -> !routed.contains(broker) && !isOwn(broker, 0))
                .collect(Collectors.toSet());
    }

    private void update(String name, String causeIfGone) {
        if (isOwn(name, 0)) {
            return;
        }
        LiveBroker broker = published.get(name);
        Held lease = leases.get(name);
        if (broker != null && lease != null && lease.epoch() == broker.epoch()) {
            routes.put(broker);
            if (routed.add(name)) {
                LOG.info("The broker {} is in the routes, at {}", name, broker.address());
            }
        } else if (routed.remove(name)) {
            routes.removeBroker(name);
            LOG.info("The broker {} has left the routes: {}", name, causeIfGone);
        }
    }
}
