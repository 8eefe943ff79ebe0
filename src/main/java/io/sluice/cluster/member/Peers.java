package io.sluice.cluster.member;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.member.PeerBodies.Status;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.model.Address;
import io.sluice.thread.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes calls with {@link PeerBodies} to other nodes. Thread-safe. */
final class Peers implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final int STATUS_TIMEOUT_MS = 700;

    private final PeerClient client;
    private final Supplier<UUID> clusterId;
    private final Set<Address> incompatible = ConcurrentHashMap.newKeySet();
    private final ExecutorService probes = Executors.newCachedThreadPool(job -> Threads.daemon("sluice-probe", job));

    Peers(PeerClient client, Supplier<UUID> clusterId) {
        this.client = client;
        this.clusterId = clusterId;
    }

    /** {@code request} is null for a call that needs none. */
    <T extends Record> T call(Address node, PeerCall call, @Nullable Record request, Class<T> answer, int timeoutMs)
            throws IOException {
        byte[] json = send(node, call, request, timeoutMs);
        boolean isCatalogData = call == PeerCall.FOLLOW || call == PeerCall.SNAPSHOT;
        return isCatalogData ? NodeProtocol.readStrictly(json, answer) : NodeProtocol.readLeniently(json, answer);
    }

    /** The request begins with the cluster's id, in 16 bytes. */
    byte[] send(Address node, PeerCall call, @Nullable Record request, int timeoutMs) throws IOException {
        byte[] json = request == null ? new byte[0] : NodeProtocol.write(request);
        return client.call(node, call, ByteBufUtil.getBytes(Unpooled.wrappedBuffer(ownId(), json)), timeoutMs);
    }

    /** Returns the JSON of a request that {@link #send} made, or throws if that was in another cluster. */
    byte[] open(byte[] request) throws IOException {
        byte[] id = ownId();
        if (!Arrays.equals(Arrays.copyOf(request, id.length), id)) {
            throw new IOException("This node belongs to another cluster");
        }
        return Arrays.copyOfRange(request, id.length, request.length);
    }

    /** Null if the node does not answer. */
    @Nullable
    Status status(Address node) {
        try {
            return call(node, PeerCall.STATUS, null, Status.class, STATUS_TIMEOUT_MS);
        } catch (IncompatibleNodeException e) {
            if (incompatible.add(node)) {
                LOG.warn("{}", e.getMessage());
            }
            return null;
        } catch (IOException e) {
            return null;
        }
    }

    /** Asks all nodes at once. Returns when one response is {@code enough}, or when every call has ended. */
    Map<Address, Status> statuses(Collection<Address> nodes, Predicate<Status> enough) {
        Map<Address, Status> answers = new ConcurrentHashMap<>();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        AtomicInteger waiting = new AtomicInteger(nodes.size());
        for (Address node : nodes) {
            probes.execute(() -> {
                Status status = null;
                try {
                    status = status(node);
                    if (status != null) {
                        answers.put(node, status);
                    }
                } finally {
                    if (waiting.decrementAndGet() == 0 || (status != null && enough.test(status))) {
                        done.complete(true);
                    }
                }
            });
        }
        done.join();
        return Map.copyOf(answers);
    }

    @Override
    public void close() {
        probes.shutdownNow();
        client.close();
    }

    private byte[] ownId() {
        UUID id = clusterId.get();
        return Unpooled.copyLong(id.getMostSignificantBits(), id.getLeastSignificantBits())
                .array();
    }
}
