package io.sluice.testing;

import io.sluice.broker.BrokerState;
import io.sluice.config.Settings;
import io.sluice.node.internal.Machine;
import io.sluice.node.internal.RunningNode;
import io.sluice.store.disk.Disk;
import io.sluice.thread.BrokerClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A real node in the test's own process, on free ports. */
public final class TestNode implements AutoCloseable {
    private final Map<String, String> settings = new HashMap<>();
    private final Machine machine;
    private RunningNode node;

    private TestNode(Path directory, Machine machine, String... overrides) {
        this.machine = machine;
        settings.put("storePathRootDir", directory.toString());
        settings.put("namesrvPort", Integer.toString(TestPorts.pick()));
        settings.putAll(Map.of("listenPort", "0", "adminPort", "0", "diskReserveBytes", "1MiB"));
        settings.put("brokerEventLoops", "3"); // as on a production machine, whatever this one has
        startAgain(overrides);
    }

    /** Each override is {@code KEY=VALUE}. */
    public static TestNode start(Path directory, String... overrides) {
        return new TestNode(directory, Machine.local(), overrides);
    }

    public static TestNode start(Path directory, Disk disk, String... overrides) {
        return start(directory, disk, BrokerClock.Source.SYSTEM, overrides);
    }

    public static TestNode start(Path directory, Disk disk, BrokerClock.Source clocks, String... overrides) {
        return new TestNode(directory, new Machine(disk, clocks), overrides);
    }

    public BrokerState broker() {
        return node.storage().broker();
    }

    /** Of any broker that it is the master of. */
    public BrokerState master(String broker) {
        return node.storageOf(broker).broker();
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
            node = RunningNode.start(Settings.of(settings), machine);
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
