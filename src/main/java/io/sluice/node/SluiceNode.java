package io.sluice.node;

import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.node.internal.Machine;
import io.sluice.node.internal.MissingLibrary;
import io.sluice.node.internal.RunningNode;
import io.sluice.node.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * A node in this process: name server, broker and HTTP API, on threads of its own.
 *
 * <pre>{@code
 * try (SluiceNode node = SluiceNode.startTemporary()) {
 *     SluiceClient client = SluiceClient.create(node.namesrvAddress());
 * }
 * }</pre>
 *
 * Starting and closing block, so call neither on an event loop. It needs the artifact with the classifier {@code all}.
 */
public final class SluiceNode implements AutoCloseable {
    private final RunningNode node;
    private final Path directory;
    private final boolean temporary;

    private SluiceNode(Settings settings, boolean temporary) throws IOException {
        this.node = RunningNode.start(settings, Machine.local());
        this.directory = settings.get(Keys.STORE_PATH_ROOT_DIR);
        this.temporary = temporary;
    }

    /**
     * Returns once every role serves.
     *
     * @param settings by the names that a settings file uses; the environment is not read
     * @throws IllegalArgumentException if a setting is unknown or has a bad value
     * @throws UncheckedIOException if the data directory or a port cannot be used, or a library is missing
     */
    public static SluiceNode start(Map<String, String> settings) {
        return unchecked(() -> new SluiceNode(Settings.of(settings), false));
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
        return unchecked(() -> Scratch.start(settings, all -> new SluiceNode(all, true)));
    }

    public Path dataDirectory() {
        return directory;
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
        if (temporary) {
            Scratch.delete(directory);
        }
    }

    private static SluiceNode unchecked(Start start) {
        IOException failure;
        try {
            return start.run();
        } catch (IOException e) {
            failure = e;
        } catch (LinkageError e) {
            failure = new MissingLibrary(e);
        }
        throw new UncheckedIOException(failure.getMessage(), failure);
    }

    private interface Start {
        SluiceNode run() throws IOException;
    }
}
