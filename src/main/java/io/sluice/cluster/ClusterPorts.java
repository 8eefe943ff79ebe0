package io.sluice.cluster;

import io.sluice.wire.server.Ports;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A node's four cluster ports: {@code clusterPort} for Hazelcast, then the event bus, the catalog and forwarding. */
public final class ClusterPorts {
    public static final int COUNT = 4;

    /** Below the range from which systems pick ports for connections, so one that is found free stays free. */
    private static final int FIRST_PICKED = 20_000;

    private static final int PICKED_RUNS = 3000;
    private static final AtomicInteger NEXT_RUN = new AtomicInteger(new SecureRandom().nextInt(PICKED_RUNS));

    private ClusterPorts() {}

    public static int eventBus(int clusterPort) {
        return clusterPort + 1;
    }

    public static int catalog(int clusterPort) {
        return clusterPort + 2;
    }

    public static int forwarding(int clusterPort) {
        return clusterPort + 3;
    }

    /** A {@code clusterPort} whose four ports are free now. Successive calls give different ones. */
    public static int pickFree(String host) throws IOException {
        for (int tries = 0; tries < PICKED_RUNS; tries++) {
            int first = FIRST_PICKED + COUNT * Math.floorMod(NEXT_RUN.getAndIncrement(), PICKED_RUNS);
            if (IntStream.range(first, first + COUNT).allMatch(port -> Ports.isFree(host, port))) {
                return first;
            }
        }
        throw new IOException("There are no four free ports in a row on " + host + ", for clusterPort.");
    }

    /**
     * Throws unless the ports that are opened only after the catalog has been joined are free now. A node that
     * failed on them so late would have made the others wait for it, and could keep them from starting.
     */
    public static void checkFree(String host, int clusterPort) throws IOException {
        Ports.checkFree(host, clusterPort, "clusterPort");
        Ports.checkFree(host, eventBus(clusterPort), "clusterPort plus 1, for the event bus");
        Ports.checkFree(host, forwarding(clusterPort), "clusterPort plus 3, for forwarding");
    }

    /** Whether the host is, or names, one of this machine's addresses. */
    public static boolean isLocal(String host) {
        return Ports.isFree(host, 0);
    }
}
