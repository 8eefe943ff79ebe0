package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.Address;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.LocalDisk;
import io.sluice.thread.Threads;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/**
 * Real nodes in the test's own process, as one cluster. Node 0 is {@code broker-a}, node 1 {@code broker-b}, and so on.
 */
public final class TestCluster implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Path directory;
    private final List<Integer> ports = new ArrayList<>();
    private final Map<Integer, TestNode> nodes = new ConcurrentSkipListMap<>();
    private final int voters;
    private final IntFunction<String> hosts;

    static {
        // Awaitility would fail any wait during which a stopping node's worker finds its event loop gone.
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
    }

    /** Starts nothing yet. The first {@code voters} nodes are the {@code clusterMembers}. */
    public TestCluster(Path directory, int voters, IntFunction<String> hosts) {
        this.directory = directory;
        this.voters = voters;
        this.hosts = hosts;
    }

    public TestCluster(Path directory, int voters) {
        this(directory, voters, index -> "127.0.0.1");
    }

    /**
     * Three voters with every role, each with a broker that has no other replica. Each override is {@code KEY=VALUE}.
     */
    public static TestCluster start(Path directory, String... overrides) {
        return replicated(
                directory,
                Stream.concat(Stream.of("replicationFactor=1"), Stream.of(overrides))
                        .toArray(String[]::new));
    }

    /** The same, as it is by default: each node has a replica of every broker. */
    public static TestCluster replicated(Path directory, String... overrides) {
        TestCluster cluster = new TestCluster(directory, 3);
        together(index -> cluster.add(index, overrides), 0, 1, 2);
        return cluster;
    }

    public static String brokerName(int index) {
        return "broker-" + (char) ('a' + index);
    }

    /** Nodes wait for one another as they start, so this does each on a thread of its own. */
    public static void together(IntConsumer action, int... indexes) {
        CompletableFuture<?>[] all = Arrays.stream(indexes)
                .mapToObj(
                        index -> CompletableFuture.runAsync(() -> action.accept(index), job -> new Thread(job).start()))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture<Void> done = CompletableFuture.allOf(all);
        if (!Threads.poll(done::isDone, 2 * PATIENCE.toMillis())) {
            throw new AssertionError("A node hangs. These are all the threads:\n" + stacks());
        }
        done.join();
    }

    /** Starts a node for the first time. Later, use {@link TestNode#close} and {@link TestNode#startAgain}. */
    public TestNode add(int index, String... overrides) {
        return add(index, new LocalDisk(), overrides);
    }

    public TestNode add(int index, Disk disk, String... overrides) {
        TestNode node = TestNode.start(
                data(index),
                disk,
                Stream.concat(settings(index).stream(), Stream.of(overrides)).toArray(String[]::new));
        nodes.put(index, node);
        return node;
    }

    public List<String> settings(int index) {
        String members = IntStream.range(0, voters)
                .mapToObj(voter -> address(voter).toString())
                .collect(Collectors.joining(","));
        return List.of(
                "clusterMembers=" + members,
                "clusterPort=" + address(index).port(),
                "brokerName=" + brokerName(index),
                "handoverGrace=0s");
    }

    public synchronized Address address(int index) {
        while (ports.size() <= index) {
            ports.add(TestPorts.pick());
        }
        return new Address(hosts.apply(index), ports.get(index));
    }

    public Path data(int index) {
        return directory.resolve("node-" + index);
    }

    public TestNode node(int index) {
        return nodes.get(index);
    }

    public Http http(int index) {
        return Http.to(node(index));
    }

    /** Of every node, for either kind of client. */
    public String namesrvAddresses() {
        return nodes.values().stream().map(TestNode::namesrvAddress).collect(Collectors.joining(";"));
    }

    /** The index of the node that leads, once the one that is asked knows of one. */
    public int leader(int asked) {
        String address =
                await().atMost(PATIENCE).until(() -> http(asked).get("nodes").text("/leader"), Objects::nonNull);
        return indexOf(address);
    }

    private int indexOf(String address) {
        return ports.indexOf(Address.parse(address).port());
    }

    /** The brokers that the node's name server gives RocketMQ's clients for a topic. */
    public List<String> routedBrokers(int index, String topic) throws IOException {
        try (RawClient namesrv = new RawClient(node(index).node().namesrvAddress())) {
            Frame answer = namesrv.call(105, "topic=" + topic);
            return answer.code() != 0
                    ? List.of()
                    : Http.parse(answer.body().toString(StandardCharsets.UTF_8))
                            .get("brokerDatas")
                            .findValuesAsText("brokerName");
        }
    }

    /** Where a broker's replicas listen, in the order of their nodes. Its own node must be the master. */
    public List<Address> replicaAddresses(int index, String broker) throws IOException {
        try (RawClient namesrv = new RawClient(node(index).node().namesrvAddress())) {
            String info =
                    namesrv.call(106).body().toString(StandardCharsets.UTF_8).replaceAll("([{,])(\\d+):", "$1\"$2\":");
            Map<Integer, Address> byNode = new TreeMap<>();
            JsonNode addresses = Http.parse(info).at("/brokerAddrTable/" + broker + "/brokerAddrs");
            for (JsonNode replica : http(index).get("brokers/" + broker).json().at("/replication/replicas")) {
                JsonNode address = addresses.get(replica.get("brokerId").asText());
                if (address != null) {
                    byNode.put(indexOf(replica.get("node").asText()), Address.parse(address.asText()));
                }
            }
            return List.copyOf(byNode.values());
        }
    }

    /** The index of the node that is the broker's master, as the one that is asked has it; -1 if there is none. */
    public int master(int asked, String broker) {
        String address = http(asked).get("brokers/" + broker).text("/replication/master");
        return address == null ? -1 : indexOf(address);
    }

    /** Returns once that node serves the broker. */
    public void handOver(String broker, int to) {
        await().atMost(PATIENCE)
                .until(() -> master(to, broker) == to
                        || http(to).post("brokers/" + broker + "/handover", "{'to':'" + address(to) + "'}")
                                        .status()
                                == 200);
        await().atMost(PATIENCE)
                .until(() -> master(to, broker) == to
                        && http(to).get("brokers/" + broker).text("/error") == null);
    }

    public void awaitRoute(int index, String topic, int... brokers) {
        List<String> expected =
                Arrays.stream(brokers).mapToObj(TestCluster::brokerName).toList();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(routedBrokers(index, topic))
                        .as("%s at node %d", topic, index)
                        .isEqualTo(expected));
    }

    @Override
    public void close() {
        together(
                index -> node(index).close(),
                nodes.keySet().stream().mapToInt(Integer::intValue).toArray());
    }

    private static String stacks() {
        return Thread.getAllStackTraces().entrySet().stream()
                .map(thread -> thread.getKey().getName() + " " + Arrays.toString(thread.getValue()))
                .collect(Collectors.joining("\n"));
    }

    /** Waits until exactly these nodes hold the broker's log, all in sync. */
    public void awaitHolders(String broker, Integer... nodes) {
        await().atMost(PATIENCE).untilAsserted(() -> {
            JsonNode replicas = http(0).get("brokers/" + broker).json().at("/replication/replicas");
            assertThat(replicas.findValuesAsText("node"))
                    .containsExactlyInAnyOrderElementsOf(Stream.of(nodes)
                            .map(node -> address(node).toString())
                            .toList());
            assertThat(replicas.findValuesAsText("standing")).containsOnly("in-sync");
        });
    }
}
