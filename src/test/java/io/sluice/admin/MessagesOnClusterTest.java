package io.sluice.admin;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.testing.Events;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessagesOnClusterTest {
    private static final String SUBSCRIPTION = "groups/billing/subscriptions/orders";
    private static final List<String> NUMBERS =
            IntStream.range(0, 10).mapToObj(Integer::toString).toList();

    @Test
    void aRefusalThatTheLeaderMadeNamesItsFieldOnEveryNode(@TempDir Path directory) throws Exception {
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            TestCluster.together(index -> cluster.add(index), 0, 1);

            for (Http http : List.of(cluster.http(0), cluster.http(1))) {
                assertThat(http.post("groups", "{'name':'billing','maxMembers':-1}")
                                .expect(400)
                                .text("/field"))
                        .isEqualTo("maxMembers");
            }
        }
    }

    /** Nodes 0 and 1 have the brokers, and node 2 only the API. */
    @Test
    void anyNodeServesAllBrokersAndSaysWhichDoNotAnswer(@TempDir Path directory) throws Exception {
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            TestCluster.together(
                    index -> cluster.add(index, "roles=" + (index < 2 ? "namesrv,broker,admin" : "admin")), 0, 1, 2);
            Http near = cluster.http(0);
            Http far = cluster.http(2);
            far.post("topics", "{'name':'orders','queues':1}").expect(201);
            soon().until(() ->
                    far.get("topics/orders/route").json().findValues("address").size() == 2);

            try (Events tail = new Events(far.request("topics/orders/tail"))) {
                NUMBERS.forEach(number -> send(far, Integer.parseInt(number) % 2, number));
                List<String> seen = new ArrayList<>();
                while (seen.size() < NUMBERS.size()) {
                    seen.add(tail.next().text("/body"));
                }
                assertThat(seen).hasSameElementsAs(NUMBERS);
            }
            assertThat(SearchApiTest.allPages(far, "topics/orders/search?key=k&limit=3"))
                    .containsExactlyInAnyOrderElementsOf(NUMBERS);
            assertThat(SearchApiTest.allPages(far, "topics/orders/search?limit=3"))
                    .containsExactlyInAnyOrderElementsOf(NUMBERS);

            List<JsonNode> leased = new ArrayList<>();
            while (leased.size() < NUMBERS.size()) {
                far.post(SUBSCRIPTION + "/receive", "{'limit':4,'waitMs':20000}")
                        .expect(200)
                        .json()
                        .get("items")
                        .forEach(leased::add);
            }
            assertThat(leased)
                    .map(item -> item.at("/message/body").asText())
                    .containsExactlyInAnyOrderElementsOf(NUMBERS);
            CompletableFuture<Http.Answer> poll = far.callAsync("POST", SUBSCRIPTION + "/receive", "{'waitMs':20000}");
            send(near, 1, "late");
            String late = poll.join().text("/items/0/receipt");
            cluster.node(2).close();
            String receipts =
                    leased.stream().map(item -> item.get("receipt").toString()).collect(Collectors.joining(","));
            assertThat(near.post(SUBSCRIPTION + "/ack", "{'receipts':[" + receipts + "]}")
                            .text("/settled"))
                    .isEqualTo("10");

            try (Events tail = new Events(near.request("topics/orders/tail"))) {
                cluster.node(1).close();
                Events.Event down = tail.next();
                assertThat(List.of(down.name(), down.text("/broker"))).containsExactly("broker", "broker-b");
            }
            Http.Answer found = near.get("topics/orders/search?key=k");
            assertThat(found.json().get("items")).hasSize(5);
            assertThat(found.text("/unreachable/0/broker")).isEqualTo("broker-b");
            assertThat(near.post(SUBSCRIPTION + "/receive", "{}").text("/unreachable/0/broker"))
                    .isEqualTo("broker-b");
            assertThat(near.post(SUBSCRIPTION + "/ack", "{'receipts':['" + late + "']}")
                            .text("/unknown/0"))
                    .isEqualTo(late);
        }
    }

    private static void send(Http through, int broker, String body) {
        String message =
                "{'key':'k','queue':0,'broker':'" + TestCluster.brokerName(broker) + "','body':'" + body + "'}";
        assertThat(through.post("topics/orders/batches", "{'messages':[" + message + "]}")
                        .text("/results/0/outcome"))
                .isEqualTo("stored");
    }
}
