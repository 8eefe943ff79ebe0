package io.sluice.cluster.member;

import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.member.PeerBodies.Status;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.model.Address;
import io.sluice.thread.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes calls with {@link PeerBodies} to other nodes. Thread-safe. */
final class Peers implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final int STATUS_TIMEOUT_MS = 700;

    private final PeerClient client;
    private final Set<Address> incompatible = ConcurrentHashMap.newKeySet();
    private final ExecutorService probes = Executors.newCachedThreadPool(job -> Threads.daemon("sluice-probe", job));

    Peers(PeerClient client) {
        this.client = client;
    }

    <T extends Record> T call(Address node, PeerCall call, Record request, Class<T> answer, int timeoutMs)
            throws IOException {
        byte[] json = client.call(node, call, NodeProtocol.write(request), timeoutMs);
        boolean isCatalogData = call == PeerCall.FOLLOW || call == PeerCall.SNAPSHOT;
        return isCatalogData ? NodeProtocol.readStrictly(json, answer) : NodeProtocol.readLeniently(json, answer);
    }

    /** Null if the node does not answer. */
    @Nullable
    Status status(Address node) {
        try {
            return NodeProtocol.readLeniently(
                    client.call(node, PeerCall.STATUS, new byte[0], STATUS_TIMEOUT_MS), Status.class);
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
}
