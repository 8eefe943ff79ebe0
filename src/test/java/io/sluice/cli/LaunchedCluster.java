package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.start.Server;
import io.sluice.model.Address;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestPorts;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Three voters, each a {@code bin/sluice start}. Node 0 is {@code broker-a}. A restarted broker has a new port. */
final class LaunchedCluster implements AutoCloseable {
    static final List<Integer> ALL = List.of(0, 1, 2);

    private static final String HOST = "127.0.0.1";
    private static final Pattern MASTER = Pattern.compile("127\\.0\\.0\\.1:\\d+");

    private final Path directory;
    private final List<Address> members = new ArrayList<>();
    private final List<Address> nameServers = new ArrayList<>();
    private final Map<Integer, Launched> nodes = new HashMap<>();
    private final List<Launched> everLaunched = new ArrayList<>();
    private final List<Launched> everFrozen = new ArrayList<>();

    /** Starts nothing yet. */
    LaunchedCluster(Path directory) {
        this.directory = directory;
        while (members.size() < ALL.size()) {
            members.add(new Address(HOST, TestPorts.pick()));
            nameServers.add(new Address(HOST, TestPorts.pick()));
        }
    }

    Launched launch(int index) throws IOException {
        ProcessBuilder command = Launched.command(
                directory,
                "start",
                "brokerName=" + TestCluster.brokerName(index),
                "storePathRootDir=node-" + index,
                "clusterMembers=" + join(members, ","),
                "clusterPort=" + members.get(index).port(),
                "namesrvPort=" + nameServers.get(index).port(),
                "replicationFactor=1",
                "listenPort=0",
                "adminPort=0");
        // Three optimising compilers would take the cores, and no node lives long enough to gain from one.
        command.environment().put("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        Launched node = Launched.start(command);
        nodes.put(index, node);
        everLaunched.add(node);
        return node;
    }

    /** Starts the nodes that are not running, and waits for all. */
    void complete() throws IOException {
        for (int index : ALL) {
            if (!nodes.containsKey(index) || !node(index).process().isAlive()) {
                launch(index);
            }
        }
        nodes.values().forEach(node -> node.awaitOutput(Server.READY));
    }

    Launched node(int index) {
        return nodes.get(index);
    }

    Address member(int index) {
        return members.get(index);
    }

    String nameServers() {
        return join(nameServers, ";");
    }

    Http http(int index) {
        return new Http(Address.parse(node(index).address("HTTP API")).port());
    }

    /** Runs a command against a node's HTTP API, with no terminal. */
    Launched command(int index, String words) throws IOException {
        String all = words + " --admin " + node(index).address("HTTP API");
        return Launched.start(directory, all.split(" ")).input(new byte[0]);
    }

    /** Waits until it sees every node, too. */
    int leader() {
        JsonNode listing = await().atMost(TestCluster.PATIENCE)
                .until(() -> http(0).get("nodes").json(), now -> now.has("leader") && !now.has("warning"));
        return members.indexOf(Address.parse(listing.get("leader").asText()));
    }

    /** Waits until each of these nodes' name servers gives just their brokers for the topic, where they are now. */
    void awaitRoute(String topic, List<Integer> running) {
        List<String> expected =
                running.stream().map(index -> node(index).address("  broker ")).toList();
        for (int index : running) {
            await().atMost(TestCluster.PATIENCE)
                    .untilAsserted(() -> assertThat(masters(index, topic))
                            .as("the route of %s on node %s", topic, index)
                            .isEqualTo(expected));
        }
    }

    void signal(int index, String name) throws IOException, InterruptedException {
        if (name.equals("STOP")) {
            everFrozen.add(node(index));
        }
        node(index).signal(name);
    }

    /**
     * What every process has written to standard error, the ones that have ended too. One that was frozen in the middle
     * of a task may report its thread as blocked, and those lines are left out.
     */
    List<String> logLines() {
        return everLaunched.stream()
                .flatMap(node -> node.err()
                        .lines()
                        .filter(line -> !(everFrozen.contains(node) && line.contains(" BlockedThreadChecker: "))))
                .toList();
    }

    @Override
    public void close() {
        everLaunched.forEach(Launched::close);
    }

    private List<String> masters(int index, String topic) throws IOException {
        try (RawClient namesrv = new RawClient(nameServers.get(index))) {
            Frame answer = namesrv.call(105, "topic=" + topic);
            return answer.code() != 0
                    ? List.of()
                    : MASTER.matcher(answer.body().toString(StandardCharsets.UTF_8))
                            .results()
                            .map(MatchResult::group)
                            .toList();
        }
    }

    private static String join(List<Address> addresses, String separator) {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(separator));
    }
}
