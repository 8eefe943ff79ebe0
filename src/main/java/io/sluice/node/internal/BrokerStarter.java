package io.sluice.node.internal;

import io.sluice.broker.gateway.LinkCall;
import io.sluice.broker.gateway.LinkHost;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.LocalBroker;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.session.BrokerLoop;
import io.sluice.broker.topic.RoutePublisher;
import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.Standby;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.cluster.bus.CallVerticle;
import io.sluice.cluster.member.Replicas;
import io.sluice.cluster.replica.Master;
import io.sluice.cluster.replica.Scrubber;
import io.sluice.cluster.share.SharedRoutes;
import io.sluice.thread.Threads;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.Objects;

/** Starts a clustered node's broker each time that the node becomes its master, and its standby otherwise. */
record BrokerStarter(NodeStorage nodeStorage, LiveSettings settings, Roles roles, SharedRoutes shared, OwnBroker own) {
    /** Longer than it takes to drop a replica that does not answer. */
    private static final long LAST_WRITES_WITHIN_MS = 5000;

    private static final long ON_BUS_WITHIN_MS = 10_000;

    /** Blocks until the log is recovered, the other members have all of it, and the broker is in the routes. */
    void start(Master master, ReplicaSet set, Closeables parts) throws IOException {
        Replicas replicas = Objects.requireNonNull(nodeStorage.member()).replicas();
        parts.add(master);
        replicas.serve(master);
        parts.add(() -> replicas.serve(null));
        TermCatalogStore catalog =
                parts.add(new TermCatalogStore(roles.administered().catalog()));
        StorageProbe storage = nodeStorage.openBroker(settings, catalog, master, parts);
        parts.add(() -> master.giveUpAfter(LAST_WRITES_WITHIN_MS));
        own.hold(storage, parts);
        // A log's own epoch would not do: it says nothing of other brokers that have had this name.
        LiveBroker live = roles.broker(storage, set.electedAt(), settings::proxyUrls, parts);
        own.serving(live);
        CallVerticle<LocalBroker> calls =
                new CallVerticle<>(BusAddress.of(live), BrokerCall.all(), context -> new LocalBroker(storage, context));
        CallVerticle<LinkHost> links = new CallVerticle<>(
                LinkCall.addressOf(live),
                LinkCall.ALL,
                context -> new LinkHost(
                        () -> new BrokerLoop(storage.broker(), roles.routes(), context),
                        roles.administered().guard(),
                        context));
        Future<?> onBus = Future.join(
                roles.verticles().deployOnBusSoon(calls, parts),
                roles.verticles().deployOnBusSoon(links, parts));
        if (set.replicas().size() == 1) {
            Threads.poll(onBus::isComplete, ON_BUS_WITHIN_MS); // after a failover, clients come before operators
        }
        parts.add(new Scrubber(nodeStorage::repairableLog).start());
        shared.own(live.name(), live.epoch());
        parts.add(RoutePublisher.start(shared, live, storage.broker().topics()));
    }

    /** Blocks until this node listens as a replica of that master. */
    void standBy(String broker, String nodeId, ReplicaSet set, Closeables parts) throws IOException {
        shared.put(new Standby(broker, nodeId, set.electedAt(), roles.standby(broker, parts)));
    }
}
