package io.sluice.cluster.share;

import com.hazelcast.cluster.MembershipAdapter;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.map.IMap;
import io.sluice.catalog.Catalog;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.ClusterSecret;
import io.sluice.model.Address;
import io.sluice.thread.Threads;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.json.JsonObject;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** This node's Hazelcast member, which holds the shared maps and the event bus's directory. Its calls block. */
public final class Grid implements Closeable {
    private static final int BUS_PING_MS = 1000;
    private static final int BUS_TIMEOUT_MS = 3000;
    private static final long LEAVE_WITHIN_MS = 3000;

    private final ClusterOptions options;
    private final HazelcastInstance hazelcast;
    private final BusDirectory manager;

    private Grid(ClusterOptions options, HazelcastInstance hazelcast) {
        this.options = options;
        this.hazelcast = hazelcast;
        this.manager = new BusDirectory(hazelcast);
    }

    /** Only nodes of one catalog meet: the grid is named after the cluster's id. */
    public static Grid join(ClusterOptions options, UUID clusterId, Catalog catalog) throws IOException {
        Set<Address> members = new LinkedHashSet<>(options.seeds());
        catalog.members().forEach(node -> members.add(node.member().address()));
        try {
            return new Grid(options, Hazelcast.newHazelcastInstance(GridConfig.of(options, clusterId, members)));
        } catch (RuntimeException e) {
            throw new IOException(
                    "The shared maps could not be joined (%s). Check that %s reach one another on those ports."
                            .formatted(e.getMessage(), members),
                    e);
        }
    }

    /** Builds a Vert.x whose event bus spans the cluster. It must be closed before this is. */
    public Future<Vertx> cluster(VertxBuilder builder, VertxOptions vertxOptions) {
        return builder.with(vertxOptions.setEventBusOptions(busOptions()))
                .withClusterManager(manager)
                .buildClustered()
                .map(vertx -> {
                    vertx.eventBus().serializableChecker(name -> false);
                    return vertx;
                });
    }

    @Nullable
    ClusterSecret secret() {
        return options.secret();
    }

    IMap<String, byte[]> map(String name) {
        return hazelcast.getMap(name);
    }

    /** The listener runs on one of Hazelcast's threads, after anything that may have lost entries or events. */
    void onMembershipChange(Runnable listener) {
        hazelcast.getCluster().addMembershipListener(new MembershipAdapter() {
            @Override
            public void memberAdded(MembershipEvent event) {
                listener.run();
            }

            @Override
            public void memberRemoved(MembershipEvent event) {
                listener.run();
            }
        });
        hazelcast.getLifecycleService().addLifecycleListener(event -> {
            if (event.getState() == LifecycleEvent.LifecycleState.MERGED) {
                listener.run();
            }
        });
    }

    /** As {@link BusDirectory#announce}. */
    void announceBus() {
        manager.announce();
    }

    /** Handing the maps over spares the others a stall, but nothing in them is worth a long wait. */
    @Override
    public void close() {
        if (!Threads.runWithin("sluice-grid-leave", hazelcast::shutdown, LEAVE_WITHIN_MS)) {
            hazelcast.getLifecycleService().terminate();
        }
    }

    private EventBusOptions busOptions() {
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
        }
        int port = ClusterPorts.eventBus(options.address().port());
        return bus.setHost(options.bindHost())
                .setPort(port)
                .setClusterPublicHost(options.address().host())
                .setClusterPublicPort(port)
                .setConnectTimeout(BUS_TIMEOUT_MS)
                .setClusterPingInterval(BUS_PING_MS)
                .setClusterPingReplyInterval(BUS_TIMEOUT_MS);
    }
}
