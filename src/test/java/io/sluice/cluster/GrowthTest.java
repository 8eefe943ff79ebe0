package io.sluice.cluster;

import static io.sluice.testing.TestCluster.PATIENCE;
import static io.sluice.testing.TestCluster.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** From one node to many. */
@Execution(ExecutionMode.CONCURRENT)
class GrowthTest {
    @TempDir
    Path directory;

    @Test
    void aStandaloneNodeIsJoinedByTwoEmptyOnesAndLosesNothing() {
        try (TestCluster cluster = new TestCluster(directory, 3)) {
            List<String> unread;
            try (TestNode alone = TestNode.start(cluster.data(1), "brokerName=broker-b");
                    SluiceClient client = SluiceClient.create(alone.namesrvAddress())) {
                TestMessages.expect(client, "billing", "orders", TestMessages.send(client, "orders", "read", 20));
                unread = TestMessages.send(client, "orders", "unread", 20);
            }

            together(cluster::add, 0, 1, 2);

            try (SluiceClient client = SluiceClient.create(cluster.node(2).namesrvAddress())) {
                TestMessages.expect(client, "billing", "orders", unread);
                assertThat(TestMessages.stored(cluster.http(0), "orders")).isEqualTo(40);
                TestMessages.send(client, "new", "message", 1);
            }
            cluster.awaitRoute(0, "orders", 1);
            cluster.awaitRoute(0, "new", 0, 1, 2);
            assertThat(cluster.http(2).get("audit").response().body()).contains("Created the topic 'orders'");
        }
        assertThatThrownBy(() -> TestNode.start(directory.resolve("node-1"), "brokerName=broker-b"))
                .hasMessageContaining("belongs to a node of a cluster");
    }

    @Test
    void operatorsGiveAndTakeVotesAndRemoveNodes() throws IOException {
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            List<String> roles = List.of("namesrv,admin", "broker", "broker");
            together(node -> cluster.add(node, "roles=" + roles.get(node), "brokerClusterName=zone-" + node), 0, 1, 2);
            Http http = cluster.http(0);
            String first = "nodes/" + cluster.address(0);
            cluster.awaitRoute(0, "TBW102", 1, 2);
            try (RawClient namesrv = new RawClient(cluster.node(0).node().namesrvAddress())) {
                JsonNode info = Http.parse(namesrv.call(106).body().toString(StandardCharsets.UTF_8));
                assertThat(info.get("clusterAddrTable"))
                        .isEqualTo(Http.parse("{\"zone-1\":[\"broker-b\"],\"zone-2\":[\"broker-c\"]}"));
            }
            assertThat(http.get("/metrics").response().body())
                    .contains("sluice_live_brokers 2")
                    .doesNotContain("sluice_log");

            assertThat(http.call("PATCH", first, "{'votes':false}").expect(400).text("/detail"))
                    .contains("only voter");
            http.call("PATCH", "nodes/nobody", "{'votes':true}").expectProblem(404, "NO_SUCH_NODE");
            assertThat(http.call("PATCH", first, "{}").expect(400).text("/field"))
                    .isEqualTo("votes");
            http.call("PATCH", "nodes/broker-b", "{'votes':true}").expect(200);
            assertThat(http.get("nodes").text("/warning")).contains("2 voters");
            http.call("PATCH", "nodes/broker-c", "{'votes':true}").expect(200);
            awaitVotes(http, "leader", "voter", "voter");
            assertThat(http.call("DELETE", first, "").expect(400).text("/detail"))
                    .contains("is running");

            cluster.node(2).close();
            await().atMost(PATIENCE)
                    .until(() ->
                            http.get("nodes").json().findValuesAsText("present").contains("false"));
            assertThat(http.get("alerts").json().findValuesAsText("kind")).contains("voters-at-risk");
            assertThat(http.call("PATCH", "nodes/broker-b", "{'votes':false}")
                            .expect(400)
                            .text("/detail"))
                    .contains("too few voters");
            http.call("DELETE", "nodes/broker-c", "").expect(204);
            http.call("PATCH", first, "{'votes':false}").expect(200);

            awaitVotes(http, "none", "leader");
            assertThat(http.get("brokers").json().findValuesAsText("name")).containsExactly("broker-b");
            TestMessages.createOnceThereIsALeader(http, "under-the-new-leader");
        }
    }

    private static void awaitVotes(Http http, String... votes) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(http.get("nodes").json().findValuesAsText("vote"))
                        .containsExactlyInAnyOrder(votes));
    }
}
