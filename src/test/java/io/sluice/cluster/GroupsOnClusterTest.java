package io.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.StartAt;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.RawMember;
import io.sluice.testing.TestCluster;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupsOnClusterTest {
    private static final String ORDERS = "groups/billing/subscriptions/orders";

    private static TestCluster cluster;
    private static Http http;
    private static long topicId;

    @BeforeAll
    static void start(@TempDir Path directory) {
        cluster = TestCluster.start(directory);
        http = cluster.http(0);
        topicId = http.post("topics", "{'name': 'orders', 'queues': 2}")
                .expect(201)
                .json()
                .get("id")
                .asLong();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void oneNodeSteersMembersOnAnotherAndNamesABrokerThatIsAway() throws IOException {
        try (RawMember member = new RawMember(cluster.node(2))) {
            member.client.send("orders", 0, "x");
            member.client.send("orders", 0, "y");
            member.subscribe(RawMember.request("billing", "a", topicId, "*", StartAt.EARLIEST));
            cluster.http(2)
                    .call("PATCH", "groups/billing", "{'allow': ['127.0.0.0/8']}")
                    .expect(200);
            http.call("PATCH", ORDERS, "{'concurrency': 3, 'lagAlarm': 2}").expect(200);
            RawMember.eventually(
                    List.of(member),
                    () -> assertThat(member.steer.settings().concurrency()).isEqualTo(3));
            assertThat(http.get("groups/billing/members").text("/members/0/connections/0/broker"))
                    .isEqualTo("broker-c");
            assertThat(http.get("alerts").json().findValuesAsText("kind")).contains("group-lag");
        }
        assertThat(http.post(ORDERS + "/reset", "{'to': 'latest'}").expect(200).text("/skipped"))
                .isEqualTo("2");
        assertThat(http.get("groups/billing/lag").text("/lag")).isEqualTo("0");

        cluster.node(2).close();
        try {
            JsonNode lag = http.get("groups/billing/lag").expect(200).json();
            assertThat(lag.has("lag")).isFalse();
            assertThat(lag.at("/unreachable/0/broker").asText()).isEqualTo("broker-c");
            assertThat(http.post(ORDERS + "/reset", "{'to': 'earliest'}")
                            .expect(503)
                            .text("/detail"))
                    .contains("broker-c", "Nothing was reset");

            RemotingClients.soon().until(() -> http.call("DELETE", ORDERS, "").status() != 503);
            http.call("PUT", ORDERS, "{'start': 'earliest'}").expect(200);
        } finally {
            startAgain(2);
        }
        RemotingClients.soon()
                .untilAsserted(() -> assertThat(http.get("groups/billing/lag").text("/lag"))
                        .as("the old offsets are gone")
                        .isEqualTo("2"));
    }

    @Test
    void aDeadLetterKeepsItsNamespaceOnABrokerThatLacksItsTopic() throws IOException {
        http.post("topics", "{'name': 'dev%orders', 'brokers': ['broker-b']}").expect(201);
        try (RawConsumer orderly = new RawConsumer(cluster.node(0), "dev%billing", "one").join(1, "dev%orders=*")) {
            Frame givenUp = orderly.request(
                    310,
                    new byte[1],
                    "b=%RETRY%dev%billing",
                    "e=0",
                    "g=1",
                    "i=RETRY_TOPIC\u0001orders\u0002",
                    "j=3",
                    "l=1");
            assertThat(orderly.client.call(givenUp).code()).isZero();
        }

        assertThat(http.get("groups/dev%25billing/dead-letters").text("/items/0/message/topic"))
                .isEqualTo("dev%orders");
    }

    @Test
    void aMixedGroupCoversEveryLiveQueueOnceWhileABrokerIsAway() throws Exception {
        long mixedId = http.post("topics", "{'name': 'mixed', 'queues': 2}")
                .expect(201)
                .json()
                .get("id")
                .asLong();
        try (RemotingClients remoting = new RemotingClients(cluster.node(0).namesrvAddress());
                RawMember onA = new RawMember(cluster.node(0));
                RawMember onB = new RawMember(cluster.node(1));
                RawMember onC = new RawMember(cluster.node(2))) {
            for (RawMember link : List.of(onA, onB, onC)) {
                link.subscribe(RawMember.request("mixed", "~last", mixedId, "*", StartAt.EARLIEST));
            }
            List<MessageExt> received = RemotingClients.listen(remoting.pushConsumer("mixed", "mixed", "*"));
            RawMember.eventually(
                    List.of(onA, onB, onC),
                    () -> assertThat(List.of(onA.queues(), onB.queues(), onC.queues()))
                            .containsExactly(Set.of(), Set.of(1), Set.of(0, 1)));

            cluster.node(2).close();

            RawMember.eventually(
                    List.of(onA, onB),
                    () -> assertThat(List.of(onA.queues(), onB.queues())).containsExactly(Set.of(), Set.of(0, 1)));
            onA.client.send("mixed", 1, "for the remoting member");
            onB.client.send("mixed", 0, "for the other");
            RawMember.eventually(List.of(onA, onB), () -> {
                assertThat(RemotingClients.bodies(received)).contains("for the remoting member");
                assertThat(onB.delivered).containsExactly("0:0");
            });
        } finally {
            startAgain(2);
        }
    }

    private static void startAgain(int index) {
        cluster.node(index).restart();
        cluster.awaitRoute(0, "orders", 0, 1, 2);
    }
}
