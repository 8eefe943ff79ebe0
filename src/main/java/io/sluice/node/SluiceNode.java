package io.sluice.node;

import io.sluice.isolation.NestedJar;
import io.sluice.node.internal.EmbeddedNode;
import io.sluice.node.internal.MissingLibrary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node in this process: name server, broker and HTTP API, on threads of its own.
 *
 * <pre>{@code
 * try (SluiceNode node = SluiceNode.startTemporary()) {
 *     SluiceClient client = SluiceClient.create(node.namesrvAddress());
 * }
 * }</pre>
 *
 * Starting and closing block, so call neither on an event loop. It needs the artifact with the classifier {@code all},
 * anywhere on the class path. The node then has a class loader of its own, and shares only SLF4J with the application.
 */
public final class SluiceNode implements AutoCloseable {
    private static EmbeddedNode.@Nullable Starter starter;

    private final EmbeddedNode node;

    private SluiceNode(EmbeddedNode node) {
        this.node = node;
    }

    /**
     * Returns once every role serves.
     *
     * @param settings by the names that a settings file uses; the environment is not read
     * @throws IllegalArgumentException if a setting is unknown or has a bad value
     * @throws UncheckedIOException if the data directory or a port cannot be used, or a library is missing
     */
    public static SluiceNode start(Map<String, String> settings) {
        return unchecked(() -> starter().start(settings));
    }

    /** Starts a node for a test: on free ports, with its data in a directory that is deleted when it closes. */
    public static SluiceNode startTemporary() {
        return startTemporary(Map.of());
    }

    /**
     * The same, with settings as for {@link #start}.
     *
     * @throws IllegalArgumentException also if they name a {@code storePathRootDir}
     */
    public static SluiceNode startTemporary(Map<String, String> settings) {
        return unchecked(() -> starter().startTemporary(settings));
    }

    public Path dataDirectory() {
        return node.dataDirectory();
    }

    /** {@code HOST:PORT}, for either kind of client. Throws if the node does not have that role. */
    public String namesrvAddress() {
        return node.namesrvAddress();
    }

    public int brokerPort() {
        return node.brokerPort();
    }

    /** The port of the HTTP API. Throws if the node does not have that role. */
    public int adminPort() {
        return node.adminPort();
    }

    /** Finishes what is in flight, syncs it and frees the ports and the data directory. */
    @Override
    public void close() {
        node.close();
    }

    /** All nodes share one class loader, so only the first waits for its classes. */
    private static synchronized EmbeddedNode.Starter starter() {
        if (starter == null) {
            starter = NestedJar.instantiate(
                    EmbeddedNode.Starter.class, "sluice.jar", "io.sluice.node.internal.EmbeddedNodes");
        }
        return starter;
    }

    private static SluiceNode unchecked(Start start) {
        IOException failure;
        try {
            return new SluiceNode(start.run());
        } catch (IOException e) {
            failure = e;
        } catch (LinkageError e) {
            failure = new MissingLibrary(e);
        }
        throw new UncheckedIOException(failure.getMessage(), failure);
    }

    private interface Start {
        EmbeddedNode run() throws IOException;
    }
}
