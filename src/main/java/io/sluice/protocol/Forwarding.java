package io.sluice.protocol;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.MasterNode;
import io.sluice.cluster.Serving;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a node needs to pass RocketMQ's requests to a master on another node. Each client's connection gets one of its
 * own to that node's forwarding port. It begins with {@link #OPEN}, and then carries the client's frames both ways. The
 * master checks each request's signature itself. Thread-safe.
 */
public final class Forwarding {
    /** A request with an {@link Open} as its body. It is refused unless that node serves the broker. */
    static final int OPEN = 30_001;
    /** Asks for an answer now to every request that waits for a message. */
    static final int FINISH = 30_002;
    /** The result of a request that came after the master's term had ended. So is that of every later one. */
    static final int MOVED = 30_003;

    private static final int CONNECT_TIMEOUT_MS = 1000;

    /** {@code nodeId} is that of the master, and the rest is as in {@link ClientOrigin}. */
    public record Open(
            int version,
            String nodeId,
            String broker,
            InetSocketAddress client,
            String listener,
            boolean isVipChannel) {}

    final AtomicLong requestBytes = new AtomicLong();
    final AtomicLong heartbeatBytes = new AtomicLong();

    private final ClusterOptions options;
    private final String nodeId;
    private final Serving serving;
    private final Map<String, BrokerConnections> replicas = new ConcurrentHashMap<>();
    private volatile @Nullable NetClient client;

    public Forwarding(ClusterOptions options, String nodeId, Serving serving) {
        this.options = options;
        this.nodeId = nodeId;
        this.serving = serving;
    }

    /** Lets other nodes' clients reach that replica, until the result is closed. */
    public AutoCloseable add(BrokerConnections replica) {
        replicas.put(replica.broker(), replica);
        return () -> replicas.remove(replica.broker(), replica);
    }

    ClusterOptions options() {
        return options;
    }

    /** Null unless the request is for this node, and that is the broker's master. */
    @Nullable
    BrokerConnections findServing(Open request) {
        BrokerConnections replica = replicas.get(request.broker());
        return replica != null && replica.isServing() && request.nodeId().equals(nodeId) ? replica : null;
    }

    /** By the catalog if the routes do not say, as when this node has just started. It may be this node. */
    @Nullable
    MasterNode findMaster(String broker) {
        MasterNode routed = serving.findMaster(broker);
        Catalog now = serving.catalog();
        ReplicaSet set = now.replicasOf(broker);
        return routed != null || set.master() == null
                ? routed
                : new MasterNode(broker, set.master(), now.addressOf(set.master()), set.electedAt());
    }

    boolean isHere(MasterNode master) {
        return master.nodeId().equals(nodeId);
    }

    /** Call it from a verticle that lasts as long as the node does. */
    void start(Vertx vertx) {
        NetClientOptions transport = new NetClientOptions()
                .setLocalAddress(options.bindHost())
                .setConnectTimeout(CONNECT_TIMEOUT_MS)
                .setHostnameVerificationAlgorithm("");
        if (options.secret() != null) {
            options.secret().secure(transport);
        }
        client = vertx.createNetClient(transport);
    }

    /** The socket belongs to the caller's event loop. */
    Future<NetSocket> connect(MasterNode master) {
        return Objects.requireNonNull(client)
                .connect(
                        ClusterPorts.forwarding(master.address().port()),
                        master.address().host());
    }
}
