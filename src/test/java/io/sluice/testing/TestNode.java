package io.sluice.testing;

import io.sluice.config.Settings;
import io.sluice.node.internal.RunningNode;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A real node in the test's own process, on free ports. */
public final class TestNode implements AutoCloseable {
    private final Map<String, String> settings = new HashMap<>();
    private final Disk disk;
    private RunningNode node;

    private TestNode(Path directory, Disk disk, String... overrides) {
        this.disk = disk;
        settings.put("storePathRootDir", directory.toString());
        settings.put("namesrvPort", Integer.toString(TestPorts.pick()));
        settings.putAll(Map.of("listenPort", "0", "adminPort", "0", "diskReserveBytes", "1MiB"));
        startAgain(overrides);
    }

    /** Each override is {@code KEY=VALUE}. */
    public static TestNode start(Path directory, String... overrides) {
        return new TestNode(directory, new LocalDisk(), overrides);
    }

    public static TestNode start(Path directory, Disk disk, String... overrides) {
        return new TestNode(directory, disk, overrides);
    }

    /** The name server keeps its port, so that clients find the node again. {@code KEY=} removes a setting. */
    public void restart(String... overrides) {
        close();
        startAgain(overrides);
    }

    /** As {@link #restart}, for a node that has been closed. */
    public void startAgain(String... overrides) {
        for (String override : overrides) {
            String[] pair = override.split("=", 2);
            settings.compute(pair[0], (key, old) -> pair[1].isEmpty() ? null : pair[1]);
        }
        try {
            node = RunningNode.start(Settings.of(settings), disk);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    public RunningNode node() {
        return node;
    }

    public String namesrvAddress() {
        return node.namesrvAddress().toString();
    }

    public int brokerPort() {
        return node.brokerAddress().port();
    }

    @Override
    public void close() {
        node.close();
    }
}
