package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Launched;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.Switchboard;
import io.sluice.model.Address;
import io.sluice.model.Domain;
import io.sluice.testing.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;

/** Three nodes in the default layout, each a process and a voter, on a network that can be cut. */
final class Site implements AutoCloseable {
    static final List<Integer> ALL = List.of(0, 1, 2);

    /** Each is the own broker of the node with its index. */
    static final List<String> BROKERS = List.of("broker-a", "broker-b", "broker-c");

    static final Duration PATIENCE = Duration.ofSeconds(120);

    /** Each replica takes three ports, of which the first is two below its {@code listenPort}. */
    private static final int BROKER_PORTS = 12;

    /** Each look takes several requests, on cores that the nodes need. */
    private static final ConditionFactory PATIENTLY =
            await().atMost(PATIENCE).pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(300));

    final Switchboard network = new Switchboard();

    private final Path directory;
    private final List<String> settings;
    private final Set<Integer> mayStop = new HashSet<>();
    private final @Nullable Path firstBuild;
    private final List<Address> members = new ArrayList<>();
    private final List<Address> nameServers = new ArrayList<>();
    private final List<Address> admins = new ArrayList<>();
    private final List<Integer> listenPorts = new ArrayList<>();
    private final Map<Integer, Launched> nodes = new HashMap<>();

    /** Each node first runs {@code firstBuild}, a checkout that has been built, if there is one. */
    Site(Path directory, @Nullable Path firstBuild, List<String> settings) throws IOException {
        this.settings = settings;
        this.firstBuild = firstBuild;
        this.directory = directory;
        for (int node : ALL) {
            String host = Switchboard.boundHost(node);
            members.add(new Address(Switchboard.knownHost(node), ClusterPorts.pickFree(host)));
            nameServers.add(new Address(host, ClusterPorts.pickFree(host)));
            admins.add(new Address(host, ClusterPorts.pickFree(host)));
            listenPorts.add(pickListenPort(host));
            network.relay(node, members.get(node).port());
        }
    }

    /** Starts the nodes that are not running, and waits until all three vote, are in sync and reach the masters. */
    void makeWhole() throws IOException {
        for (int node : ALL) {
            if (!nodes.containsKey(node) || !nodes.get(node).process().isAlive()) {
                launch(node);
            }
        }
        ALL.stream().filter(node -> !mayStop.contains(node)).forEach(this::awaitReady);
        PATIENTLY.ignoreExceptions().untilAsserted(() -> {
            for (int node : mayStop) {
                if (!node(node).process().isAlive()) {
                    launch(node);
                }
            }
            for (int node : ALL) {
                http(node).get("/health/ready").expect(200);
                for (String name : BROKERS) {
                    JsonNode broker = http(node).get("brokers/" + name).json();
                    assertThat(broker.findValuesAsText("standing"))
                            .as("%s", broker)
                            .containsExactly("in-sync", "in-sync", "in-sync");
                    assertThat(broker.has("error"))
                            .as("node %s sees %s", node, broker)
                            .isFalse();
                }
            }
            JsonNode listing = http(0).get("nodes").json();
            assertThat(listing.findValuesAsText("vote"))
                    .as("%s", listing)
                    .containsExactlyInAnyOrder("leader", "voter", "voter");
        });
        mayStop.clear();
    }

    /** A node whose log has stopped ends by itself, in its own time. The next {@link #makeWhole} starts it again. */
    void allowToStop(int node) {
        mayStop.add(node);
    }

    /** As an orchestrator does it, which knows only the process and its readiness. */
    void restart(int node) throws IOException, InterruptedException {
        node(node).signal("TERM");
        awaitExit(node);
        launch(node);
        awaitReady(node);
    }

    /**
     * Restarts the first node, which leaves the classes that it has loaded in an archive for every later start. The
     * build's archive lacks a cluster's classes, and loading those would be much of the time that a fault takes.
     */
    void archiveClasses() throws IOException, InterruptedException {
        restart(0);
        makeWhole();
    }

    void awaitExit(int node) throws InterruptedException {
        assertThat(node(node).process().waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("node %s has stopped", node)
                .isTrue();
    }

    void awaitMastersOnOwnNodes() {
        PATIENTLY.untilAsserted(() -> assertThat(BROKERS.stream().map(this::master))
                .as("the masters' nodes")
                .isEqualTo(ALL));
    }

    /** With that many queues on each broker. It keeps every message, however short the log. */
    void createTopic(String name, int queues) {
        http(0).post(
                        "topics",
                        "{'name':'%s','queues':%s,'retentionMs':%s}"
                                .formatted(name, queues, settings.isEmpty() ? 0 : Domain.UNLIMITED))
                .expect(201);
    }

    /** The jar that the node's process is running. */
    Path jar(int node) {
        List<String> arguments = List.of(node(node).process().info().arguments().orElseThrow());
        return Path.of(arguments.get(arguments.indexOf("-jar") + 1));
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

    int master(String broker) {
        return members.indexOf(Address.parse(http(0).get("brokers/" + broker).text("/replication/master")));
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

    /** The messages of a topic with that many queues on each broker, as the HTTP API gives them, queue after queue. */
    List<JsonNode> readAll(String topic, int queues) {
        List<JsonNode> messages = new ArrayList<>();
        for (String broker : BROKERS) {
            for (int queue = 0; queue < queues; queue++) {
                String path = "topics/%s/messages?limit=1000&broker=%s&queue=%s".formatted(topic, broker, queue);
                for (long offset = 0, end = 1; offset < end; ) {
                    JsonNode page =
                            http(0).get(path + "&offset=" + offset).expect(200).json();
                    page.get("items").forEach(messages::add);
                    offset = page.get("nextOffset").asLong();
                    end = page.get("maxOffset").asLong();
                }
            }
        }
        return messages;
    }

    List<History.Stored> stored(String topic, int queues) {
        return readAll(topic, queues).stream()
                .map(each -> new History.Stored(
                        each.get("broker").asText(),
                        each.get("queue").asInt(),
                        each.get("offset").asLong(),
                        each.get("body").asText()))
                .toList();
    }

    /** Of the node's replica of that broker, oldest first. */
    List<Path> segments(int node, String broker) throws IOException {
        try (Stream<Path> files = Files.list(log(node, broker))) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .sorted()
                    .toList();
        }
    }

    Path log(int node, String broker) {
        return data(node).resolve(broker.equals(BROKERS.get(node)) ? "commitlog" : "commitlog-" + broker);
    }

    @Override
    public void close() {
        nodes.values().forEach(Launched::close);
        network.close();
    }

    private void awaitReady(int node) {
        PATIENTLY
                .ignoreExceptions()
                .failFast(() -> assertThat(node(node).process().isAlive())
                        .as(() -> "node " + node + " has ended: " + node(node).errFile())
                        .isTrue())
                .untilAsserted(() -> http(node).get("/health/ready").expect(200));
    }

    /** It is fixed, since clients' routes must outlast a restart. */
    private static int pickListenPort(String host) throws IOException {
        int first = ClusterPorts.pickFree(host);
        for (int end = first + ClusterPorts.COUNT; end - first < BROKER_PORTS; ) {
            int next = ClusterPorts.pickFree(host);
            first = next == end ? first : next;
            end = next + ClusterPorts.COUNT;
        }
        return first + 2;
    }

    private Path classArchive() {
        return directory.resolve("node.jsa");
    }

    /** An archive is recorded only on top of the JDK's own. */
    private String archiveFlags(int node) {
        Path base = Path.of(System.getProperty("java.home"), "lib/server/classes.jsa");
        if (firstBuild == null && node == 0 && !nodes.containsKey(node) && Files.exists(base)) {
            return "-XX:SharedArchiveFile=" + base + " -XX:ArchiveClassesAtExit=" + classArchive();
        }
        return Files.exists(classArchive()) ? "-XX:SharedArchiveFile=" + classArchive() : "";
    }

    private void launch(int node) throws IOException {
        ProcessBuilder command = Launched.command(
                Files.createDirectories(directory.resolve("output-" + node)),
                "start",
                "brokerName=" + BROKERS.get(node),
                "handoverGrace=3s",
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
                "listenPort=" + listenPorts.get(node));
        command.command().addAll(settings);
        if (firstBuild != null && !nodes.containsKey(node)) {
            command.command().set(0, firstBuild.resolve("bin/sluice").toString());
        }
        // Three optimising compilers would take the cores, and no node lives long enough to gain from one.
        command.environment().put("SLUICE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 " + archiveFlags(node));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        nodes.put(node, Launched.start(command));
    }
}
