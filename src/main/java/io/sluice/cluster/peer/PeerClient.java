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

/** Calls other nodes, over connections that it keeps for a while. Thread-safe. Interrupting a caller ends its call. */
public final class PeerClient implements Closeable {
    /** Room for the largest catalog. */
    private static final int MAX_ANSWER_BYTES = 512 << 20;

    private static final int MAX_CONNECT_MS = 1000;
    private static final int MAX_PROBE_MS = 100;
    private static final long KEEP_IDLE_NS = TimeUnit.MILLISECONDS.toNanos(PeerServer.MAX_IDLE_MS / 2);

    /** Calls go through {@code socket}, which is the channel's own, or TLS over it. */
    private record Line(SocketChannel channel, Socket socket) {}

    private record Idle(Address node, Line line, long sinceNs) {}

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
     * @param patienceMs how long it may take to read the request, and then how long it may be silent
     * @throws IOException never an {@code InterruptedIOException}, which Ratis would take for a reason to stop
     */
    public byte[] call(Address node, PeerCall call, byte[] request, int patienceMs) throws IOException {
        if (node.equals(options.address())) {
            return self.answer(call, request);
        }
        Line line = borrow(node, patienceMs);
        PeerFrame answer;
        try {
            answer = exchange(line, new PeerFrame(call.id(), request), patienceMs);
        } catch (IOException | RejectedExecutionException e) {
            line.channel().close();
            throw new IOException(node + " did not answer: " + describe(e), e);
        }
        giveBack(node, line);
        if (answer.kind() == PeerFrame.INCOMPATIBLE) {
            throw new IncompatibleNodeException(
                    "The node " + node + " refused a call. " + new String(answer.body(), StandardCharsets.UTF_8));
        }
        if (answer.kind() != PeerFrame.ANSWER) {
            throw new IOException(node + " answered " + Text.quote(new String(answer.body(), StandardCharsets.UTF_8)));
        }
        return answer.body();
    }

    /** Whether the node's machine says that nothing listens there. One that is frozen or cut off does not. */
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
        idle.forEach(kept -> discard(kept.line().channel()));
        idle.clear();
    }

    /** A socket has no timeout for writing, so a frozen peer could hold a large request for ever. */
    private PeerFrame exchange(Line line, PeerFrame request, int patienceMs) throws IOException {
        ScheduledFuture<?> guard = watchdog.schedule(() -> discard(line.channel()), patienceMs, TimeUnit.MILLISECONDS);
        try {
            request.write(line.socket().getOutputStream());
        } finally {
            guard.cancel(false);
        }
        line.socket().setSoTimeout(patienceMs);
        return PeerFrame.read(line.socket().getInputStream(), MAX_ANSWER_BYTES);
    }

    private Line borrow(Address node, int patienceMs) throws IOException {
        for (Line kept = takeIdle(node); kept != null; kept = takeIdle(node)) {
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
            channel.socket().connect(target, Math.min(patienceMs, MAX_CONNECT_MS));
            channel.socket().setSoTimeout(patienceMs);
            ClusterSecret secret = options.secret();
            return new Line(channel, secret == null ? channel.socket() : secret.secure(channel.socket(), true));
        } catch (SSLException e) {
            channel.close();
            throw new NotSentException(node + " has another clusterSecretFile, or none: " + describe(e), e);
        } catch (IOException e) {
            channel.close();
            throw new NotSentException(node + " cannot be reached: " + describe(e), e);
        }
    }

    private synchronized @Nullable Line takeIdle(Address node) {
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().sinceNs() > KEEP_IDLE_NS) {
            discard(idle.removeLast().line().channel());
        }
        for (Iterator<Idle> all = idle.iterator(); all.hasNext(); ) {
            Idle kept = all.next();
            if (kept.node().equals(node)) {
                all.remove();
                return kept.line();
            }
        }
        return null;
    }

    private synchronized void giveBack(Address node, Line line) {
        if (watchdog.isShutdown()) {
            discard(line.channel());
        } else {
            idle.addFirst(new Idle(node, line, System.nanoTime()));
        }
    }

    /** A call on a connection that the peer has closed would fail with its outcome unknown, for nothing. */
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
