package io.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a healthy cluster does. The tests share one, and each uses topics of its own. */
class ClusterTest {
    private static TestCluster cluster;

    @BeforeAll
    static void start(@TempDir Path directory) {
        cluster = TestCluster.start(directory);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aFirstSendPutsTheTopicOnEveryBrokerForEveryNameServer() {
        try (SluiceClient client = SluiceClient.create(cluster.node(1).namesrvAddress())) {
            client.producer().sendAndAwait(Message.to("first").body("hello"));
        }

        for (int node = 0; node < 3; node++) {
            cluster.awaitRoute(node, "first", 0, 1, 2);
        }
    }

    @Test
    void anyNodeSendsToAndReadsFromEveryBrokerOverHttp() {
        cluster.http(0).post("topics", "{'name':'remote','queues':1}").expect(201);

        for (int broker = 0; broker < 3; broker++) {
            String name = TestCluster.brokerName(broker);
            cluster.http(0)
                    .post(
                            "topics/remote/messages",
                            "{'body':'to %s','tag':'t','broker':'%s','queue':0}".formatted(name, name))
                    .expect(200);
            Http.Answer read = cluster.http(1)
                    .get("topics/remote/messages?queue=0&broker=" + name)
                    .expect(200);
            assertThat(read.json().findValuesAsText("body")).containsExactly("to " + name);
            assertThat(read.json().findValuesAsText("tag")).containsExactly("t");
        }
        assertThat(cluster.http(2).get("brokers").json().findValues("logBytes")).hasSize(3);
    }

    @Test
    void aRemoteBrokersRefusalKeepsItsCodeAndOutcome() {
        cluster.http(0).post("topics", "{'name':'narrow','queues':1}").expect(201);

        Http.Answer answer =
                cluster.http(0).post("topics/narrow/messages", "{'body':'x','broker':'broker-c','queue':5}");

        assertThat(answer.expectProblem(400, "NO_SUCH_QUEUE").text("/outcome")).isEqualTo("not-stored");
    }

    @Test
    void anyNodeListsResendsAndDiscardsTheDeadLettersOfEveryBroker() {
        String letters = "groups/strict/dead-letters";
        Http http = cluster.http(0);
        http.post("topics", "{'name':'poison','queues':1}").expect(201);
        for (String broker : List.of("broker-b", "broker-c")) {
            http.post("topics/poison/messages", "{'body':'on %s','broker':'%s','queue':0}".formatted(broker, broker))
                    .expect(200);
        }
        try (SluiceClient client = SluiceClient.create(cluster.namesrvAddresses());
                BlockingReceiver strict = client.consumer(
                                "strict", ConsumerOptions.defaults().retries(0))
                        .subscribe("poison")
                        .openReceiver()) {
            for (int i = 0; i < 2; i++) {
                strict.receive(TestCluster.PATIENCE)
                        .orElseThrow()
                        .nack(new IOException("no"))
                        .await()
                        .indefinitely();
            }
            RemotingClients.soon().until(() -> "2".equals(http.get(letters).text("/total")));

            Http.Answer first = http.get(letters + "?topic=poison").expect(200);
            assertThat(first.json().findValuesAsText("body")).containsExactly("on broker-b");
            Http.Answer second =
                    http.get(letters + "?cursor=" + first.text("/nextCursor")).expect(200);
            assertThat(second.json().findValuesAsText("body")).containsExactly("on broker-c");
            assertThat(http.get(letters + "/broker-c:0").text("/lastError")).isEqualTo("java.io.IOException: no");

            assertThat(http.post(letters + "/resend", "{'ids':['broker-c:0']}").text("/count"))
                    .isEqualTo("1");
            Delivery resent = strict.receive(TestCluster.PATIENCE).orElseThrow();
            assertThat(resent.bodyText()).isEqualTo("on broker-c");
            assertThat(resent.attempt()).isOne();
            assertThat(http.post(letters + "/discard", "{'all':true}").text("/count"))
                    .isEqualTo("1");
            assertThat(http.get(letters).text("/total")).isEqualTo("0");
        }
    }

    @Test
    void everyNodeListsTheSameVotersAndOneLeader() {
        for (int node = 0; node < 3; node++) {
            JsonNode nodes = cluster.http(node).get("nodes").expect(200).json();

            assertThat(nodes.findValuesAsText("vote")).containsExactlyInAnyOrder("leader", "voter", "voter");

            assertThat(nodes.findValuesAsText("present")).containsOnly("true");
        }
    }

    @Test
    void aSecondNodeWithABrokersNameIsRefused() {
        assertThatThrownBy(() -> cluster.add(3, "brokerName=broker-b"))
                .hasMessageContaining("The broker broker-b is the node at " + cluster.address(1));
    }

    @Test
    void aCopyOfARunningNodesDirectoryIsRefused() throws IOException {
        Path copy = cluster.data(4);
        for (String part : List.of("identity", "catalog", "raft/identity")) {
            try (Stream<Path> files = Files.walk(cluster.data(1).resolve(part))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Path target = copy.resolve(cluster.data(1).relativize(file));
                    Files.createDirectories(target.getParent());
                    Files.copy(file, target);
                }
            }
        }

        assertThatThrownBy(() -> cluster.add(4, "brokerName=broker-b"))
                .hasMessageContaining("is a copy of that of the node at " + cluster.address(1));
    }

    @Test
    void aDirectoryFromAnotherInstallationIsRefusedAndLeftWhole() {
        try (TestNode alone = TestNode.start(cluster.data(5), "brokerName=broker-f")) {
            Http.to(alone).post("topics", "{'name':'foreign'}").expect(201);
            alone.close();

            assertThatThrownBy(() -> cluster.add(5)).hasMessageContaining("from another installation");

            alone.startAgain();
            Http.to(alone).get("topics/foreign").expect(200);
        }
        cluster.http(0).get("topics/foreign").expect(404);
    }
}
