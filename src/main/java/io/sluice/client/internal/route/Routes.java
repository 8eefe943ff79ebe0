package io.sluice.client.internal.route;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.Frame;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.RouteChanged;
import io.vertx.core.Future;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The route cache. A route that is being watched stays; the others go when idle, or when there are too many. */
public final class Routes {
    private static final int MAX_TOPICS = 10_000;
    private static final long IDLE_MS = 5 * 60_000;
    private static final long SWEEP_MS = 1_000;

    private final Loop loop;
    private final NameServers nameServers;
    private final long refreshIntervalMs;

    /** The least recently used comes first. */
    private final Map<String, CachedRoute> topics = new LinkedHashMap<>(16, 0.75f, true);

    private boolean sweeping;

    public Routes(Loop loop, Network network, List<Address> addresses, long refreshIntervalMs) {
        this.loop = loop;
        this.nameServers = new NameServers(network, addresses, new Notices());
        this.refreshIntervalMs = refreshIntervalMs;
    }

    /** The cached route, or else the answer to one lookup for all who are waiting. */
    public Future<TopicRoute> get(String topic) {
        return entry(topic).get();
    }

    /** Asks a name server again. If none answers, the result is the route that was known. */
    public Future<TopicRoute> refresh(String topic) {
        return entry(topic).refresh();
    }

    public void watch(String topic, RouteWatcher watcher) {
        entry(topic).watch(watcher);
    }

    public void unwatch(String topic, RouteWatcher watcher) {
        entry(topic).unwatch(watcher);
    }

    void put(TopicRoute route) {
        entry(route.topic()).put(route);
    }

    private CachedRoute entry(String topic) {
        keepSweeping();
        return topics.computeIfAbsent(topic, name -> new CachedRoute(loop, nameServers, name));
    }

    private void keepSweeping() {
        if (!sweeping) {
            sweeping = true;
            loop.after(Math.min(SWEEP_MS, refreshIntervalMs), this::sweep);
        }
    }

    private void sweep() {
        sweeping = false;
        long nowMs = Loop.nowMs();
        for (Iterator<CachedRoute> all = topics.values().iterator(); all.hasNext(); ) {
            CachedRoute entry = all.next();
            if (!entry.isWorthKeeping(nowMs - IDLE_MS) || (topics.size() > MAX_TOPICS && !entry.isInUse())) {
                all.remove();
            }
        }
        List.copyOf(topics.values()).forEach(entry -> entry.refreshIfDoubtedOrOlderThan(nowMs - refreshIntervalMs));
        if (!topics.isEmpty()) {
            keepSweeping();
        }
    }

    /** A name server says when a route that it gave has changed, for as long as the connection lasts. */
    private final class Notices implements Link.Listener {
        @Override
        public void onPush(Frame push) {
            if (Call.of(push) == Call.ROUTE_CHANGED) {
                CachedRoute entry =
                        topics.get(Call.read(push, RouteChanged::read).topic());
                if (entry != null) {
                    entry.refresh();
                }
            }
        }

        @Override
        public void onClose(SluiceException why) {
            topics.values().forEach(CachedRoute::doubt);
        }
    }
}
