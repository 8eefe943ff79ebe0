package io.sluice.cli;

import static io.sluice.cli.LaunchedCluster.ALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Address;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Three real processes and real signals. The tests share one cluster, which the first founds and the last breaks up.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(240)
class ClusterIT {
    private static final Pattern LOG_LINE = Pattern.compile("\\S+Z (?:INFO |WARN ) (\\w+): .*");

    @TempDir
    static Path directory;

    private static LaunchedCluster cluster;

    @BeforeAll
    static void choosePorts() throws IOException {
        cluster = new LaunchedCluster(directory);
    }

    @AfterAll
    static void stopNodes() {
        cluster.close();
    }

    @AfterEach
    void theLogsHaveOnlySluicesOwnLinesAndNoErrorOrStackTrace() throws IOException {
        Set<String> ours;
        try (Stream<Path> sources = Files.walk(Path.of("src/main/java"))) {
            ours = sources.map(file -> file.getFileName().toString().replace(".java", ""))
                    .collect(Collectors.toSet());
        }
        Predicate<String> isClean = line -> {
            Matcher event = LOG_LINE.matcher(line);
            return event.matches() && ours.contains(event.group(1)) && !line.contains(".java:");
        };
        assertThat(cluster.logLines()).isNotEmpty().filteredOn(isClean.negate()).isEmpty();
    }

    @Test
    @Order(1)
    void nodesWaitForALateOneAndCanBeStoppedMeanwhile() throws Exception {
        Launched patient = cluster.launch(2);
        Launched stopped = cluster.launch(1);
        String missing = "There is no answer from [" + cluster.member(0) + "]";
        patient.awaitOutput(missing);
        stopped.awaitOutput("Waiting for");

        stopped.process().destroy();

        assertThat(stopped.exits(0).out()).isEqualTo("Sluice has stopped\n");
        assertThat(patient.out()).isEmpty();

        cluster.complete();

        assertThat(cluster.node(2)).isSameAs(patient);
        cluster.awaitRoute("TBW102", ALL);
    }

    @Test
    @Order(2)
    @EnabledOnOs(OS.LINUX)
    void aNodeListensOnItsSevenPortsAtItsBindAddressAndNowhereElse() throws Exception {
        cluster.complete();
        for (int index : ALL) {
            Launched node = cluster.node(index);
            int first = cluster.member(index).port();
            Stream<Integer> ofRoles = Stream.of("name server", "  broker ", "HTTP API")
                    .map(label -> Address.parse(node.address(label)).port());
            List<InetSocketAddress> expected = Stream.concat(ofRoles, Stream.of(first, first + 1, first + 2, first + 3))
                    .map(port -> new InetSocketAddress("127.0.0.1", port))
                    .toList();

            assertThat(Sockets.listening(node.process().pid())).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @ParameterizedTest(name = "SIG{0} to the {1}")
    @CsvSource({"KILL,leader", "STOP,follower", "STOP,leader", "TERM,follower"})
    @Order(3)
    void aBrokerLeavesTheRoutesAndReturnsWhileNoSendFails(String signal, String role) throws Exception {
        cluster.complete();
        String topic = signal + "-" + role;
        try (SteadyLoad load = new SteadyLoad(cluster.nameServers(), topic)) {
            load.awaitProgressOn(ALL);
            int victim = (cluster.leader() + (role.equals("leader") ? 0 : 1)) % ALL.size();
            List<Integer> others = ALL.stream().filter(index -> index != victim).toList();

            cluster.signal(victim, signal);

            cluster.awaitRoute(topic, others);
            load.awaitProgressOn(others);
            String missed = "missed-" + topic;
            create(missed, others.get(0));
            cluster.awaitRoute(missed, others);

            revive(victim, signal);

            cluster.awaitRoute(topic, ALL);
            cluster.awaitRoute(missed, ALL);
            load.awaitProgressOn(ALL);
            load.finish();
        }
    }

    @Test
    @Order(4)
    void nodesAreListedAndAVoteIsTakenAndGivenBack() throws Exception {
        cluster.complete();
        int leader = cluster.leader();
        int follower = (leader + 1) % ALL.size();
        String name = TestCluster.brokerName(follower);

        assertThat(cluster.command(follower, "node list").exits(0).out())
                .hasLineCount(4)
                .containsPattern(cluster.member(leader)
                        + " +broker-. +namesrv,broker,admin +leader +yes +- +1 +broker-. +- +\\d+")
                .containsPattern(name + " +\\S+ +voter +yes");

        Launched unvoted = cluster.command(follower, "node unvote " + name + " --reason repairs --json");
        assertThat(Http.parse(unvoted.exits(0).out()).get("vote").asText()).isEqualTo("none");
        assertThat(cluster.http(follower).get("audit").text("/items/0/reason")).isEqualTo("repairs");
        Launched two = cluster.command(follower, "node list").exits(0);
        assertThat(two.out()).containsPattern(name + " +\\S+ +none +yes");
        assertThat(two.err()).contains("2 voters");

        cluster.command(leader, "node vote " + cluster.member(follower)).exits(0);
        await().atMost(TestCluster.PATIENCE)
                .untilAsserted(() -> assertThat(
                                cluster.http(leader).get("nodes").json().findValuesAsText("vote"))
                        .containsExactlyInAnyOrder("leader", "voter", "voter"));
    }

    @Test
    @Order(5)
    void aNodeIsRemovedOnlyWhenItIsStoppedAndTheUserAgrees() throws Exception {
        cluster.complete();
        int leader = cluster.leader();
        int leaving = (leader + 1) % ALL.size();
        String remove = "node remove " + TestCluster.brokerName(leaving);

        assertThat(cluster.command(leader, remove + " --dry-run").exits(0).out())
                .contains("Began to move 1 replica");
        cluster.node(leaving).signal("TERM");
        cluster.node(leaving).exits(0);

        assertThat(cluster.command(leader, remove).exits(2).err()).contains("--yes");
        cluster.command(leader, remove + " --yes").exits(0);

        assertThat(cluster.http(leader).get("nodes").json().findValuesAsText("address"))
                .hasSize(2)
                .doesNotContain(cluster.member(leaving).toString());
    }

    /** The others may still be electing a leader, and an attempt that failed may have taken effect. */
    private static void create(String topic, int through) {
        Http http = cluster.http(through);
        await().atMost(TestCluster.PATIENCE)
                .untilAsserted(() -> assertThat(
                                http.post("topics", "{'name':'" + topic + "'}").status())
                        .isIn(201, 409));
    }

    private static void revive(int index, String signal) throws Exception {
        Launched node = cluster.node(index);
        switch (signal) {
            case "STOP" -> node.signal("CONT");
            case "TERM" -> node.exits(0);
            default -> node.process().waitFor();
        }
        cluster.complete();
    }
}
