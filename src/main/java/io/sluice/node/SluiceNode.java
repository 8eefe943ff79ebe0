package io.sluice.node;

import io.sluice.config.Settings;
import io.sluice.node.internal.Node;
import io.sluice.store.disk.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * A node in this process: name server, broker and HTTP API, on threads of its own.
 *
 * <pre>{@code
 * try (SluiceNode node = SluiceNode.start(Map.of(
 *         "storePathRootDir", directory.toString(), "namesrvPort", "0", "listenPort", "0", "adminPort", "0"))) {
 *     SluiceClient client = SluiceClient.create(node.namesrvAddress());
 * }
 * }</pre>
 *
 * Starting and closing block, so call neither on an event loop.
 */
public final class SluiceNode implements AutoCloseable {
    private final Node node;

    private SluiceNode(Node node) {
        this.node = node;
    }

    /**
     * Returns once every role serves.
     *
     * @param settings by the names that a settings file uses; the environment is not read
     * @throws IllegalArgumentException if a setting is unknown or has a bad value
     * @throws UncheckedIOException if the data directory or a port cannot be used
     */
    public static SluiceNode start(Map<String, String> settings) {
        try {
            return new SluiceNode(Node.start(Settings.of(settings), new LocalDisk()));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** {@code HOST:PORT}, for either kind of client. Throws if the node does not have that role. */
    public String namesrvAddress() {
        return node.namesrvAddress().toString();
    }

    public int brokerPort() {
        return node.brokerAddress().port();
    }

    /** The port of the HTTP API. Throws if the node does not have that role. */
    public int adminPort() {
        return node.adminAddress().port();
    }

    /** Finishes what is in flight, syncs it and frees the ports and the data directory. */
    @Override
    public void close() {
        node.close();
    }
}
