package io.sluice.cluster.peer;

import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.ClusterSecret;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.model.Address;
import io.sluice.model.Text;
import io.sluice.thread.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Calls other nodes, over pooled connections. Thread-safe. Interrupting a caller ends its call. */
public final class PeerClient implements Closeable {
    /** Enough for the largest catalog. */
    private static final int MAX_ANSWER_BYTES = 512 << 20;

    /** Enough for a chunk of a log. */
    private static final int USUAL_ANSWER_BYTES = 8 << 20;

    private static final int MAX_CONNECT_MS = 1000;
    private static final int MAX_PROBE_MS = 100;
    private static final long KEEP_IDLE_NS = TimeUnit.MILLISECONDS.toNanos(PeerServer.MAX_IDLE_MS / 2);

    /** Calls go through {@code socket}, which is the channel's own, or TLS over it. */
    private record PeerSocket(SocketChannel channel, Socket socket) {}

    private record Idle(Address node, PeerSocket peer, long sinceNs) {}

    private final ClusterOptions options;
    private final PeerCall.Handler self;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final ScheduledThreadPoolExecutor watchdog = Threads.timer("sluice-peer-watchdog");

    /** {@code self} answers the calls that this node makes to itself. */
    public PeerClient(ClusterOptions options, PeerCall.Handler self) {
        this.options = options;
        this.self = self;
    }

    /**
     * @param node the address of its {@code clusterPort}
     * @param timeoutMs for writing the request, and again for each read of the response
     * @throws IOException never an {@code InterruptedIOException}, which Ratis would take for a reason to stop
     */
    public byte[] call(Address node, PeerCall call, byte[] request, int timeoutMs) throws IOException {
        if (node.equals(options.address())) {
            return self.answer(call, request);
        }
        PeerSocket peer = acquire(node, timeoutMs);
        PeerFrame answer;
        try {
            answer = exchange(peer, new PeerFrame(call.id(), request), timeoutMs);
        } catch (IOException | RejectedExecutionException e) {
            peer.channel().close();
            throw new IOException(node + " did not answer: " + describe(e), e);
        }
        release(node, peer);
        if (answer.kind() == PeerFrame.INCOMPATIBLE) {
            throw new IncompatibleNodeException(
                    "The node " + node + " refused a call. " + new String(answer.body(), StandardCharsets.UTF_8));
        }
        if (answer.kind() != PeerFrame.ANSWER) {
            throw new IOException(node + " answered " + Text.quote(new String(answer.body(), StandardCharsets.UTF_8)));
        }
        return answer.body();
    }

    /** Whether a connection to the node is refused. False for a node that is frozen or unreachable. */
    public boolean isRefusedBy(Address node) {
        try (Socket socket = new Socket()) {
            socket.bind(new InetSocketAddress(options.bindHost(), 0));
            socket.connect(new InetSocketAddress(node.host(), ClusterPorts.catalog(node.port())), MAX_PROBE_MS);
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    @Override
    public synchronized void close() {
        watchdog.shutdownNow();
        idle.forEach(kept -> discard(kept.peer().channel()));
        idle.clear();
    }

    /** A socket has no timeout for writing, so a frozen peer could hold a large request for ever. */
    private PeerFrame exchange(PeerSocket peer, PeerFrame request, int timeoutMs) throws IOException {
        ScheduledFuture<?> guard = watchdog.schedule(() -> discard(peer.channel()), timeoutMs, TimeUnit.MILLISECONDS);
        try {
            request.write(peer.socket().getOutputStream());
        } finally {
            guard.cancel(false);
        }
        peer.socket().setSoTimeout(timeoutMs);
        return PeerFrame.read(peer.socket().getInputStream(), MAX_ANSWER_BYTES, USUAL_ANSWER_BYTES);
    }

    private PeerSocket acquire(Address node, int timeoutMs) throws IOException {
        for (PeerSocket kept = takeIdle(node); kept != null; kept = takeIdle(node)) {
            if (isStillOpen(kept.channel())) {
                return kept;
            }
            discard(kept.channel());
        }
        SocketChannel channel = SocketChannel.open();
        try {
            channel.socket().setTcpNoDelay(true);
            channel.bind(new InetSocketAddress(options.bindHost(), 0));
            InetSocketAddress target = new InetSocketAddress(node.host(), ClusterPorts.catalog(node.port()));
            channel.socket().connect(target, Math.min(timeoutMs, MAX_CONNECT_MS));
            channel.socket().setSoTimeout(timeoutMs);
            ClusterSecret secret = options.secret();
            return new PeerSocket(channel, secret == null ? channel.socket() : secret.secure(channel.socket(), true));
        } catch (SSLException e) {
            channel.close();
            throw new NotSentException(node + " has another clusterSecretFile, or none: " + describe(e), e);
        } catch (IOException e) {
            channel.close();
            throw new NotSentException(node + " cannot be reached: " + describe(e), e);
        }
    }

    private synchronized @Nullable PeerSocket takeIdle(Address node) {
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().sinceNs() > KEEP_IDLE_NS) {
            discard(idle.removeLast().peer().channel());
        }
        for (Iterator<Idle> all = idle.iterator(); all.hasNext(); ) {
            Idle kept = all.next();
            if (kept.node().equals(node)) {
                all.remove();
                return kept.peer();
            }
        }
        return null;
    }

    private synchronized void release(Address node, PeerSocket peer) {
        if (watchdog.isShutdown()) {
            discard(peer.channel());
        } else {
            idle.addFirst(new Idle(node, peer, System.nanoTime()));
        }
    }

    /** A call on a connection that the peer has closed would fail with an unknown outcome, so it is checked first. */
    private static boolean isStillOpen(SocketChannel channel) {
        try {
            channel.configureBlocking(false);
            int read = channel.read(ByteBuffer.allocate(1));
            channel.configureBlocking(true);
            return read == 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static void discard(SocketChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(PeerClient.class).debug("A connection did not close", e);
        }
    }

    private static String describe(Exception failure) {
        return Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
    }
}
