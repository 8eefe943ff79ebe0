package io.sluice.cluster;

import io.sluice.thread.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A network that can be cut. Each node listens on one loopback address and is known by another, where this relays its
 * cluster ports. Across a cut nothing is refused or closed: bytes just stop, as when packets are dropped.
 */
public final class Switchboard implements AutoCloseable {
    private static final int NOBODY = -1;

    private record Line(int from, int to, boolean catalog) {}

    private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
    private int mute = NOBODY;
    private int deaf = NOBODY;
    private boolean onlyCatalog;

    public static String boundHost(int node) {
        return "127.0.1." + (node + 1);
    }

    public static String knownHost(int node) {
        return "127.0.2." + (node + 1);
    }

    /** Linux answers on all of 127/8, and macOS only on 127.0.0.1. */
    public static boolean isPossible() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getByName(knownHost(0)))) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    public void relay(int node, int clusterPort) throws IOException {
        for (int port = clusterPort; port < clusterPort + ClusterPorts.COUNT; port++) {
            ServerSocket listener = new ServerSocket(port, 50, InetAddress.getByName(knownHost(node)));
            open.add(listener);
            boolean catalog = port == ClusterPorts.catalog(clusterPort);
            run(() -> {
                while (true) {
                    Socket caller = listener.accept();
                    open.add(caller);
                    run(() -> connect(caller, node, catalog), caller);
                }
            });
        }
    }

    public synchronized void isolate(int node) {
        mute = node;
        deaf = node;
        notifyAll();
    }

    /** Stops only what the node sends, or only what it is sent. */
    public synchronized void cutOneWay(int node, boolean outward) {
        mute = outward ? node : NOBODY;
        deaf = outward ? NOBODY : node;
        notifyAll();
    }

    /** Stops Hazelcast and the event bus between all nodes. */
    synchronized void passOnlyTheCatalog() {
        onlyCatalog = true;
    }

    public synchronized void heal() {
        onlyCatalog = false;
        isolate(NOBODY);
    }

    @Override
    public void close() {
        heal();
        open.forEach(this::discard);
    }

    private void connect(Socket caller, int to, boolean catalog) throws IOException, InterruptedException {
        // A node connects from one of its two addresses.
        Line line = new Line(caller.getInetAddress().getAddress()[3] - 1, to, catalog);
        awaitPassage(line);
        Socket called = new Socket(boundHost(to), caller.getLocalPort());
        open.add(called);
        run(() -> pump(called, caller, new Line(to, line.from(), catalog)), caller, called);
        pump(caller, called, line);
    }

    private void pump(Socket source, Socket sink, Line line) throws IOException, InterruptedException {
        try (sink) {
            sink.setTcpNoDelay(true);
            byte[] bytes = new byte[16 << 10];
            for (int count = 0; count >= 0; ) {
                sink.getOutputStream().write(bytes, 0, count);
                count = source.getInputStream().read(bytes);
                awaitPassage(line);
            }
        }
    }

    private synchronized void awaitPassage(Line line) throws InterruptedException {
        while ((line.from() != line.to() && (line.from() == mute || line.to() == deaf))
                || (onlyCatalog && !line.catalog())) {
            wait();
        }
    }

    private interface Job {
        void run() throws IOException, InterruptedException;
    }

    private void run(Job job, Closeable... owned) {
        Runnable closing = () -> {
            try {
                job.run();
            } catch (IOException | InterruptedException ended) {
                Arrays.stream(owned).forEach(this::discard);
            }
        };
        Threads.daemon("switchboard", closing).start();
    }

    private void discard(Closeable socket) {
        open.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
