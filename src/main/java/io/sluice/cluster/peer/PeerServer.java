package io.sluice.cluster.peer;

import io.sluice.cluster.ClusterSecret;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.NodeProtocol;
import io.sluice.thread.Threads;
import io.sluice.wire.server.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers other nodes' calls, with a thread for each connection. */
public final class PeerServer implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerServer.class);
    private static final int MAX_CONNECTIONS = 2048;
    private static final int MAX_REQUEST_BYTES = 8 << 20;
    private static final int MAX_HANDSHAKE_MS = 10_000;
    static final int MAX_IDLE_MS = 60_000;

    private final ServerSocket listener;
    private final @Nullable ClusterSecret secret;
    private final PeerCall.Handler handler;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final Set<Integer> versionsLogged = ConcurrentHashMap.newKeySet();
    private final Thread acceptor = Threads.daemon("sluice-peer-accept", this::acceptAll);

    private PeerServer(ServerSocket listener, @Nullable ClusterSecret secret, PeerCall.Handler handler) {
        this.secret = secret;
        this.listener = listener;
        this.handler = handler;
    }

    public static PeerServer listen(String host, int port, @Nullable ClusterSecret secret, PeerCall.Handler handler)
            throws IOException {
        ServerSocket listener = new ServerSocket();
        try {
            listener.setReuseAddress(true);
            listener.bind(new InetSocketAddress(host, port), MAX_CONNECTIONS);
        } catch (IOException e) {
            listener.close();
            throw Ports.cannotListen(host, port, "clusterPort plus 2, for the catalog", e);
        }
        PeerServer server = new PeerServer(listener, secret, handler);
        server.acceptor.start();
        return server;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        Threads.join(acceptor); // the port is free only once accept has returned
        for (Socket connection : connections) {
            connection.close();
        }
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                Socket connection = listener.accept();
                if (connections.size() >= MAX_CONNECTIONS) {
                    connection.close();
                } else {
                    connections.add(connection);
                    Threads.daemon("sluice-peer", () -> serve(connection)).start();
                }
            } catch (IOException e) {
                LOG.debug("A peer's connection could not be accepted", e);
                Threads.pause(listener.isClosed() ? 0 : 100); // out of file descriptors, most likely
            }
        }
    }

    private void serve(Socket connection) {
        try (connection) {
            connection.setTcpNoDelay(true);
            connection.setKeepAlive(true);
            connection.setSoTimeout(MAX_HANDSHAKE_MS);
            Socket peer = secret == null ? connection : secret.secure(connection, false);
            connection.setSoTimeout(MAX_IDLE_MS);
            while (true) {
                PeerFrame request = PeerFrame.read(peer.getInputStream(), MAX_REQUEST_BYTES);
                answer(request, connection).write(peer.getOutputStream());
            }
        } catch (IOException e) {
            LOG.debug("The connection from {} has ended: {}", connection.getRemoteSocketAddress(), e.toString());
        } finally {
            connections.remove(connection);
        }
    }

    private PeerFrame answer(PeerFrame request, Socket connection) {
        try {
            NodeProtocol.checkVersion(request.version());
            return new PeerFrame(PeerFrame.ANSWER, handler.answer(PeerCall.of(request.kind()), request.body()));
        } catch (IncompatibleNodeException e) {
            if (versionsLogged.add(request.version())) {
                LOG.warn(
                        "A call from {} was refused. {}",
                        connection.getInetAddress().getHostAddress(),
                        e.getMessage());
            }
            return new PeerFrame(PeerFrame.INCOMPATIBLE, e.reason().getBytes(StandardCharsets.UTF_8));
        } catch (IOException | RuntimeException e) {
            LOG.debug("Call {} failed", request.kind(), e);
            return new PeerFrame(PeerFrame.FAILURE, e.toString().getBytes(StandardCharsets.UTF_8));
        }
    }
}
