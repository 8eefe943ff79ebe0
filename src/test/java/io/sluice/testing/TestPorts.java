package io.sluice.testing;

import io.sluice.cluster.ClusterPorts;
import io.sluice.wire.server.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;

/**
 * Ports that must be known before a node starts, or still be free when it starts again. Port 0 cannot give those,
 * because the system hands a closed port to whoever asks next, and several JVMs run tests at once. So each JVM picks
 * from its own share of the ports that the system never hands out.
 */
public final class TestPorts {
    /** At least the build's {@code test.forks} and {@code it.forks}. */
    private static final int SHARES = 8;

    private static final int OWN_SHARE = Integer.getInteger("test.fork", 0) % SHARES;

    private static final int RUN = 16;

    private TestPorts() {}

    /** The first of {@value #RUN} free ports in a row, for a node whose replicas' ports follow from its own. */
    public static synchronized int pickRun() {
        int first;
        do {
            first = pick();
        } while (first % RUN != 0
                || !IntStream.range(first, first + RUN).allMatch(port -> Ports.isFree("127.0.0.1", port)));
        for (int taken = ClusterPorts.COUNT; taken < RUN; taken += ClusterPorts.COUNT) {
            pick();
        }
        return first;
    }

    /** The first of four free ports in a row. */
    public static synchronized int pick() {
        try {
            int port;
            do {
                port = ClusterPorts.pickFree("127.0.0.1");
            } while (port / RUN % SHARES != OWN_SHARE);
            return port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
