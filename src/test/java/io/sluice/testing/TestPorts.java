package io.sluice.testing;

import io.sluice.cluster.ClusterPorts;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Ports that must be known before a node starts, or still be free when it starts again. Port 0 cannot give those,
 * because the system hands a closed port to whoever asks next, and several JVMs run tests at once. So each JVM picks
 * from its own share of the ports that the system never hands out.
 */
public final class TestPorts {
    /** At least the build's {@code test.forks}. */
    private static final int SHARES = 8;

    private static final int OWN_SHARE = Integer.getInteger("test.fork", 0) % SHARES;

    private TestPorts() {}

    /** The first of four free ports in a row. */
    public static int pick() {
        try {
            int port;
            do {
                port = ClusterPorts.pickFree("127.0.0.1");
            } while (port / ClusterPorts.COUNT % SHARES != OWN_SHARE);
            return port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
