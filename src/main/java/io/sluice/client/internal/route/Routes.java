package io.sluice.client.internal.route;

import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Future;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The route cache. A route that is being watched stays; the others go when idle, or when there are too many. */
public final class Routes {
    private static final int MAX_TOPICS = 10_000;

    private static final long SWEEP_MS = 1_000;

    private final Loop loop;
    private final NameServers nameServers;
    private final long refreshIntervalMs;
    private final long idleMs;
    private final Deferred nextSweep;

    /** The least recently used comes first. */
    private final Map<String, CachedRoute> topics = new LinkedHashMap<>(16, 0.75f, true);

    public Routes(Loop loop, Network network, List<Address> addresses, long refreshIntervalMs, long idleMs) {
        this.idleMs = idleMs;
        this.loop = loop;
        this.nameServers = new NameServers(network, addresses, new Notices());
        this.refreshIntervalMs = refreshIntervalMs;
        this.nextSweep = new Deferred(loop, Math.min(SWEEP_MS, refreshIntervalMs), this::sweep);
    }

    /** Do not keep the result, because an idle entry is dropped. */
    public CachedRoute of(String topic) {
        nextSweep.request();
        return topics.computeIfAbsent(topic, name -> new CachedRoute(loop, nameServers, name));
    }

    /** Completes as soon as any name server answers. */
    public Future<?> pingNameServers() {
        return nameServers.pingAll();
    }

    private void sweep() {
        long nowMs = MonotonicClock.nowMs();
        for (Iterator<CachedRoute> all = topics.values().iterator(); all.hasNext(); ) {
            CachedRoute entry = all.next();
            if (!entry.isWorthKeeping(nowMs - idleMs) || (topics.size() > MAX_TOPICS && !entry.isInUse())) {
                all.remove();
            }
        }
        List.copyOf(topics.values()).forEach(entry -> entry.refreshIfDoubtedOrOlderThan(nowMs - refreshIntervalMs));
        if (!topics.isEmpty()) {
            nameServers.ping();
            nextSweep.request();
        }
    }

    private final class Notices implements NameServers.Listener {
        @Override
        public void onChanged(String topic) {
            CachedRoute entry = topics.get(topic);
            if (entry != null) {
                entry.onNotice();
            }
        }

        @Override
        public void onLost(Address server) {
            List.copyOf(topics.values()).forEach(entry -> entry.onLost(server));
        }
    }
}
