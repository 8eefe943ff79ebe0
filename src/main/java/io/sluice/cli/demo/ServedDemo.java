package io.sluice.cli.demo;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.Credentials;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.StopSignal;
import io.sluice.cli.terminal.Table;
import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Address;
import io.sluice.node.SluiceNode;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Keeps a node, or three, busy with a {@link SampleShop} until it is told to stop. */
record ServedDemo(int adminPort, StopSignal stop) {
    /** So that one which is left running fills no disk. */
    private static final Map<String, String> SETTINGS =
            Map.of("fileReservedTime", "1h", "mappedFileSizeCommitLog", "16MiB");

    static final String HOST = "127.0.0.1";

    int onOneNode() throws IOException {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.put("adminPort", Integer.toString(adminPort));
        try (SluiceNode scratch = SluiceNode.startTemporary(settings)) {
            serve(scratch.namesrvAddress(), new Address(HOST, scratch.adminPort()));
        }
        return stopped();
    }

    int onThreeNodes() throws IOException {
        try (ScratchCluster cluster = new ScratchCluster(adminPort, SETTINGS)) {
            for (String broker : ScratchCluster.BROKERS) {
                cluster.start(broker);
            }
            while (!stop.isReceived() && !cluster.isReady()) {
                Threads.pause(SampleShop.TICK_MS);
            }
            if (!stop.isReceived()) {
                serve(cluster.nameServers(), cluster.admin());
            }
        }
        return stopped();
    }

    private void serve(String nameServers, Address admin) throws IOException {
        try (SluiceClient client =
                SluiceClient.create(ClientOptions.of(nameServers).closeTimeout(Duration.ZERO))) {
            SampleShop shop = new SampleShop(client, new AdminClient(admin, Credentials.NONE));
            try (Output out = new Output()) {
                out.line("A sample shop is sending and consuming. Ctrl-C stops it, and deletes its data.");
                out.exhibit(new Table().row("console", "http://" + admin).row("name server", nameServers));
            }
            String told = null;
            while (!stop.isReceived()) {
                shop.tick();
                Throwable failure = shop.takeFailure();
                if (failure != null && !Objects.equals(told, failure.getMessage())) {
                    told = failure.getMessage();
                    System.err.println("sluice: A sample send failed. " + FailureReporter.describe(failure));
                }
                Threads.pause(SampleShop.TICK_MS);
            }
        }
    }

    private static int stopped() {
        try (Output out = new Output()) {
            out.line("The demo has stopped, and its data is deleted.");
        }
        return Exit.OK;
    }
}
