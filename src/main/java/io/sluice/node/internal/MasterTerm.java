package io.sluice.node.internal;

import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.topic.RoutePublisher;
import io.sluice.catalog.Broker;
import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.member.Replicas;
import io.sluice.cluster.replica.Master;
import io.sluice.cluster.replica.Scrubber;
import io.sluice.protocol.BrokerConnections;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One term of this node as a broker's master, from recovering the log to closing it. */
final class MasterTerm implements AutoCloseable {
    /** Longer than it takes to drop a replica that does not answer. */
    private static final long LAST_WRITES_WITHIN_MS = 5000;

    private static final long LAST_ANSWERS_WITHIN_MS = 2000;
    private static final long ROLL_ABOVE_BYTES = 16 << 20;
    private static final long PASS_THE_END_MS = 100;

    private final ReplicaContext node;
    private final Master replication;
    private final ReplicaSet elected;
    private final Closeables parts = new Closeables();
    private final Closeables inRoutes = new Closeables();
    private volatile @Nullable StorageProbe storage;

    MasterTerm(ReplicaContext node, Broker broker) {
        this.node = node;
        this.elected = broker.replicas();
        this.replication = new Master(
                NodeOptions.master(node.settings().atStart(), broker, node.nodeId(), node.disk()),
                node.storage().catalog(),
                elected);
    }

    Master replication() {
        return replication;
    }

    boolean isServing() {
        return storage != null;
    }

    boolean hasStopped() {
        StorageProbe serving = storage;
        return serving != null && serving.logHasStopped();
    }

    /** Blocks until the log is recovered, the other members have all of it, and the broker is in the routes. */
    void start(ReplicaLog log, BrokerConnections connections) throws IOException {
        Replicas replicas = node.storage().cluster().replicas();
        Roles roles = node.roles();
        parts.add(replication);
        replicas.serve(log.broker(), replication);
        parts.add(() -> replicas.serve(log.broker(), null));

        TermCatalogStore catalog =
                parts.add(new TermCatalogStore(roles.administered().catalog()));
        StorageProbe opened = log.open(
                node.settings(),
                catalog,
                replication,
                roles.administered().masters().bytesInFlight(),
                parts);
        parts.add(() -> replication.giveUpAfter(LAST_WRITES_WITHIN_MS));
        LongSupplier committedBytes = opened.broker().store()::committedBytes;
        replication.reportCommitted(committedBytes);
        parts.add(node.disk().add(log.broker(), committedBytes));
        parts.add(new Scrubber(log::repairable).start());

        connections.serve(roles.master(opened, node.settings()::proxyUrls, parts));
        parts.add(() -> Threads.poll(connections.stopServing()::isComplete, LAST_ANSWERS_WITHIN_MS));
        storage = opened;

        // A log's own epoch would not do: it says nothing of other brokers that have had this name.
        LiveBroker live = roles.liveBroker(opened.broker(), connections, elected.electedAt());
        node.shared().own(live.name(), live.epoch());
        inRoutes.add(RoutePublisher.start(node.shared(), live, opened.broker().topics()));
    }

    /**
     * The next master reads the open segment before it serves, and so does each replica before it copies. So a large
     * one is closed now, while clients are still served, and live consumers get a moment to pass its end.
     */
    void prepareHandover() {
        replication.giveUpAfter(LAST_WRITES_WITHIN_MS); // the roll waits for the replicas
        StorageProbe serving = storage;
        if (serving != null && serving.broker().store().rollAbove(ROLL_ABOVE_BYTES)) {
            Threads.pause(PASS_THE_END_MS);
        }
    }

    void leaveRoutes() {
        inRoutes.close();
    }

    /** Answers what is in flight, and syncs. */
    @Override
    public void close() throws IOException {
        leaveRoutes();
        if (!parts.close()) {
            throw new IOException("The broker did not stop cleanly");
        }
    }
}
