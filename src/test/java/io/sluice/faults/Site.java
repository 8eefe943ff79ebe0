package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Launched;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.Switchboard;
import io.sluice.model.Address;
import io.sluice.testing.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** Three replicas of one broker, each a process and a voter, on a network that can be cut. */
final class Site implements AutoCloseable {
    static final List<Integer> ALL = List.of(0, 1, 2);
    static final Duration PATIENCE = Duration.ofSeconds(120);

    /** Each look takes several requests, on cores that the nodes need. */
    private static final ConditionFactory PATIENTLY =
            await().atMost(PATIENCE).pollInSameThread().pollInterval(Duration.ofMillis(300));

    final Switchboard network = new Switchboard();

    private final Path directory;
    private final List<Address> members = new ArrayList<>();
    private final List<Address> nameServers = new ArrayList<>();
    private final List<Address> admins = new ArrayList<>();
    private final Map<Integer, Launched> nodes = new HashMap<>();

    Site(Path directory) throws IOException {
        this.directory = directory;
        for (int node : ALL) {
            String host = Switchboard.boundHost(node);
            members.add(new Address(Switchboard.knownHost(node), ClusterPorts.pickFree(host)));
            nameServers.add(new Address(host, ClusterPorts.pickFree(host)));
            admins.add(new Address(host, ClusterPorts.pickFree(host)));
            network.relay(node, members.get(node).port());
        }
    }

    /** Starts the nodes that are not running, and waits until all three vote, are in sync and reach the master. */
    void makeWhole() throws IOException {
        for (int node : ALL) {
            if (!nodes.containsKey(node) || !nodes.get(node).process().isAlive()) {
                launch(node);
            }
        }
        PATIENTLY.ignoreExceptions().untilAsserted(() -> {
            for (int node : ALL) {
                http(node).get("/health/ready").expect(200);
                JsonNode broker = http(node).get("brokers/broker-a").json();
                assertThat(broker.findValuesAsText("standing"))
                        .as("%s", broker)
                        .containsExactly("in-sync", "in-sync", "in-sync");
                assertThat(broker.has("error"))
                        .as("node %s sees %s", node, broker)
                        .isFalse();
            }
            JsonNode listing = http(0).get("nodes").json();
            assertThat(listing.findValuesAsText("vote"))
                    .as("%s", listing)
                    .containsExactlyInAnyOrder("leader", "voter", "voter");
        });
    }

    Launched node(int node) {
        return nodes.get(node);
    }

    Http http(int node) {
        return new Http(admins.get(node));
    }

    Address member(int node) {
        return members.get(node);
    }

    int master() {
        return members.indexOf(Address.parse(http(0).get("brokers/broker-a").text("/replication/master")));
    }

    Address nameServer(int node) {
        return nameServers.get(node);
    }

    String nameServers() {
        return nameServers.stream().map(Address::toString).collect(Collectors.joining(";"));
    }

    Path data(int node) {
        return directory.resolve("node-" + node);
    }

    /** A queue's messages, as the HTTP API gives them. */
    List<JsonNode> readAll(String topic, int queue) {
        List<JsonNode> messages = new ArrayList<>();
        for (long offset = 0, end = 1; offset < end; ) {
            JsonNode page = http(0).get("topics/" + topic + "/messages?limit=1000&queue=" + queue + "&offset=" + offset)
                    .expect(200)
                    .json();
            page.get("items").forEach(messages::add);
            offset = page.get("nextOffset").asLong();
            end = page.get("maxOffset").asLong();
        }
        return messages;
    }

    List<History.Stored> stored(String topic, int queue) {
        return readAll(topic, queue).stream()
                .map(each -> new History.Stored(
                        queue, each.get("offset").asLong(), each.get("body").asText()))
                .toList();
    }

    /** Oldest first. */
    List<Path> segments(int node) throws IOException {
        try (Stream<Path> files = Files.list(data(node).resolve("commitlog"))) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .sorted()
                    .toList();
        }
    }

    @Override
    public void close() {
        nodes.values().forEach(Launched::close);
        network.close();
    }

    private void launch(int node) throws IOException {
        ProcessBuilder command = Launched.command(
                directory,
                "start",
                "brokerId=" + node,
                "minInSyncReplicas=2",
                "transactionTimeOut=1s",
                "transactionCheckInterval=1s",
                "transactionCheckMax=1000",
                "brokerEventLoops=2",
                "mappedFileSizeCommitLog=256k",
                "storePathRootDir=" + data(node),
                "bindAddress=" + Switchboard.boundHost(node),
                "clusterMembers=" + members.stream().map(Address::toString).collect(Collectors.joining(",")),
                "clusterHost=" + members.get(node).host(),
                "clusterPort=" + members.get(node).port(),
                "namesrvPort=" + nameServers.get(node).port(),
                "adminPort=" + admins.get(node).port(),
                "listenPort=0");
        // Three optimising compilers would take the cores, and no node lives long enough to gain from one.
        command.environment().put("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        nodes.put(node, Launched.start(command));
    }
}
