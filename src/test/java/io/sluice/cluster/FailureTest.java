package io.sluice.cluster;

import static io.sluice.testing.TestCluster.PATIENCE;
import static io.sluice.testing.TestCluster.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.SluiceClient;
import io.sluice.cluster.raft.IncarnationFiles;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a cluster does when nodes, disks and links are lost. */
@Execution(ExecutionMode.CONCURRENT)
class FailureTest {
    @TempDir
    Path directory;

    @Test
    void aBrokerThatWasDownCannotBringBackADeletedTopic() throws IOException {
        try (TestCluster cluster = TestCluster.start(directory);
                SluiceClient client = SluiceClient.create(cluster.namesrvAddresses())) {
            for (String topic : List.of("deleted", "remade")) {
                cluster.http(0)
                        .post("topics", "{'name':'%s','queues':1}".formatted(topic))
                        .expect(201);
                cluster.http(0)
                        .post("topics/" + topic + "/messages", "{'body':'old','broker':'broker-c','queue':0}")
                        .expect(200);
            }
            cluster.node(2).close();
            cluster.awaitRoute(0, "deleted", 0, 1);
            TestMessages.createOnceThereIsALeader(cluster.http(0), "new");
            cluster.http(0).call("DELETE", "topics/deleted?force=true", "").expect(204);
            cluster.http(1).call("DELETE", "topics/remade?force=true", "").expect(204);
            cluster.http(0).post("topics", "{'name':'remade','queues':1}").expect(201);

            cluster.node(2).startAgain();

            assertThat(cluster.routedBrokers(2, "new")).containsExactly("broker-a", "broker-b", "broker-c");
            for (int node = 0; node < 3; node++) {
                cluster.awaitRoute(node, "remade", 0, 1, 2);
                assertThat(cluster.routedBrokers(node, "deleted")).isEmpty();
                cluster.http(node).get("topics/deleted").expectProblem(404, "NO_SUCH_TOPIC");
            }
            assertThat(TestMessages.stored(cluster.http(2), "remade")).isZero();
            TestMessages.expect(client, "readers", "remade", TestMessages.send(client, "remade", "fresh", 6));
        }
    }

    @Test
    void sendsOverHttpPassOverABrokerThatIsDownUnlessTheyAreBoundToIt() {
        try (TestCluster cluster = TestCluster.start(directory)) {
            Http http = cluster.http(0);
            http.post("topics", "{'name':'orders','queues':1}").expect(201);
            cluster.node(2).close();
            cluster.awaitRoute(0, "orders", 0, 1);

            assertThat(IntStream.range(0, 4)
                            .mapToObj(each -> http.post("topics/orders/messages", "{'body':'free'}")
                                    .expect(200)
                                    .text("/broker")))
                    .containsExactlyInAnyOrder("broker-a", "broker-a", "broker-b", "broker-b");
            http.post("topics/orders/messages", "{'body':'bound','broker':'broker-c','queue':0}")
                    .expectProblem(503, "UNAVAILABLE");
        }
    }

    @Test
    void changesSurviveTheLeaderAndMessagesSurviveTheQuorum() {
        try (TestCluster cluster = TestCluster.start(directory);
                SluiceClient client = SluiceClient.create(cluster.namesrvAddresses())) {
            List<String> sent = new ArrayList<>(TestMessages.send(client, "orders", "before", 30));
            TestMessages.expect(client, "billing", "orders", sent);
            int leader = cluster.leader(0);
            int second = (leader + 1) % 3;
            int last = (leader + 2) % 3;

            cluster.node(leader).close();
            TestMessages.createOnceThereIsALeader(cluster.http(last), "without-the-leader");
            assertThat(cluster.leader(last)).isNotEqualTo(leader);
            cluster.node(second).close();

            await().atMost(PATIENCE).until(() -> cluster.http(last).get("nodes").text("/leader") == null);
            Http.Answer refusal =
                    cluster.http(last).post("topics", "{'name':'refused'}").expectProblem(503, "NO_QUORUM");
            assertThat(refusal.text("/detail"))
                    .contains("no quorum", "Nothing was changed", "only while all its in-sync replicas run");
            assertThat(cluster.http(last).get("alerts").json().findValuesAsText("kind"))
                    .contains("no-quorum");
            List<String> without = TestMessages.send(client, "orders", "without", 30);
            TestMessages.expect(client, "billing", "orders", without);

            together(node -> cluster.node(node).startAgain(), leader, second);
            TestMessages.createOnceThereIsALeader(cluster.http(last), "after");
            cluster.http(leader).get("topics/without-the-leader").expect(200);
            cluster.http(leader).get("topics/refused").expect(404);
            sent.addAll(without);
            TestMessages.expect(client, "audit", "orders", sent);
        }
    }

    @Test
    void aVoterThatLostItsDiskCatchesUpAndVotesAgain() throws IOException {
        try (TestCluster cluster = TestCluster.start(directory)) {
            cluster.http(0).post("topics", "{'name':'kept','queues':1}").expect(201);
            int lost = cluster.leader(0);
            cluster.node(lost).close();
            IncarnationFiles.delete(cluster.data(lost));

            cluster.node(lost).startAgain();

            assertThat(cluster.routedBrokers(lost, "kept")).hasSize(3);
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    cluster.http(lost).get("nodes").json().findValuesAsText("vote"))
                            .containsExactlyInAnyOrder("leader", "voter", "voter"));
            assertThat(cluster.http(lost).get("audit").response().body()).contains("none of its messages");
            cluster.node((lost + 1) % 3).close();
            TestMessages.createOnceThereIsALeader(cluster.http(lost), "needs-its-vote");
        }
    }

    @Test
    void clientsGoOnWithoutNameServersAndARestartedOneIsCompleteAtOnce() throws IOException {
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            together(node -> cluster.add(node, node < 2 ? "roles=broker,admin" : "roles=namesrv"), 0, 1, 2, 3);
            String nameServers =
                    cluster.node(2).namesrvAddress() + ";" + cluster.node(3).namesrvAddress();
            try (SluiceClient client = SluiceClient.create(nameServers)) {
                cluster.awaitRoute(2, "TBW102", 0, 1);
                List<String> before = TestMessages.send(client, "orders", "before", 20);
                try (BlockingReceiver receiver = TestMessages.open(client, "billing", "orders")) {
                    TestMessages.expect(receiver, before);

                    together(node -> cluster.node(node).close(), 2, 3);
                    TestMessages.expect(receiver, TestMessages.send(client, "orders", "without", 20));
                }
                cluster.http(1).post("topics", "{'name':'meanwhile'}").expect(201);
                cluster.node(3).startAgain();

                assertThat(cluster.routedBrokers(3, "meanwhile")).containsExactly("broker-a", "broker-b");
                TestMessages.expect(client, "billing", "meanwhile", TestMessages.send(client, "meanwhile", "after", 4));
            }
        }
    }

    @Test
    void aHealedPartitionHasCompleteRoutesOnBothSides() throws IOException {
        assumeTrue(Switchboard.isPossible());
        try (Switchboard network = new Switchboard();
                TestCluster cluster = new TestCluster(directory, 3, Switchboard::knownHost)) {
            for (int node = 0; node < 3; node++) {
                network.relay(node, cluster.address(node).port());
            }
            together(
                    node -> cluster.add(
                            node,
                            "replicationFactor=1",
                            "bindAddress=" + Switchboard.boundHost(node),
                            "clusterHost=" + Switchboard.knownHost(node)),
                    0,
                    1,
                    2);
            cluster.http(0).post("topics", "{'name':'kept'}").expect(201);
            cluster.http(0).post("topics", "{'name':'deleted'}").expect(201);
            int alone = cluster.leader(0);
            int[] others = IntStream.range(0, 3).filter(node -> node != alone).toArray();

            network.isolate(alone);

            cluster.awaitRoute(others[0], "kept", others);
            cluster.awaitRoute(alone, "kept", alone);
            TestMessages.createOnceThereIsALeader(cluster.http(others[0]), "created");
            cluster.http(others[1])
                    .call("DELETE", "topics/deleted?force=true", "")
                    .expect(204);
            cluster.awaitRoute(others[1], "created", others);
            cluster.http(alone).post("topics", "{'name':'refused'}").expectProblem(503, "NO_QUORUM");
            String toItself = "{'body':'x','queue':0,'broker':'%s'}".formatted(TestCluster.brokerName(alone));
            cluster.http(alone).post("topics/kept/messages", toItself).expect(200);

            network.heal();

            for (int node = 0; node < 3; node++) {
                cluster.awaitRoute(node, "kept", 0, 1, 2);
                cluster.awaitRoute(node, "created", 0, 1, 2);
                assertThat(cluster.routedBrokers(node, "deleted")).isEmpty();
                assertThat(cluster.routedBrokers(node, "refused")).isEmpty();
            }
            TestMessages.createOnceThereIsALeader(cluster.http(alone), "after");
            for (int node = 0; node < 3; node++) {
                Http http = cluster.http(node);
                cluster.awaitRoute(node, "after", 0, 1, 2);
                await().atMost(PATIENCE)
                        .untilAsserted(() ->
                                assertThat(TestMessages.stored(http, "kept")).isOne());
            }

            // Longer than a lease, and no renewal gets through.
            network.passOnlyTheCatalog();
            long untilMs = MonotonicClock.nowMs() + 4000;
            await().atMost(PATIENCE).until(() -> {
                assertThat(cluster.routedBrokers(alone, "kept")).hasSize(3);
                return MonotonicClock.nowMs() > untilMs;
            });
            // Nor does any entry of the maps.
            TestMessages.createOnceThereIsALeader(cluster.http(alone), "without-the-maps");
            for (int node = 0; node < 3; node++) {
                cluster.awaitRoute(node, "without-the-maps", 0, 1, 2);
            }
            network.heal();
        }
    }
}
