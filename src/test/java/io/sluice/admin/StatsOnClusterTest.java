package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Cli;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The history and the groups' backlogs, from a broker in the node that is asked and from one in another. */
@Execution(ExecutionMode.CONCURRENT)
class StatsOnClusterTest {
    @Test
    void theBrokersStatsAreAddedUpAndOneThatIsSilentIsNamed(@TempDir Path directory) {
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            TestCluster.together(cluster::add, 0, 1);
            Http http = cluster.http(0);
            fill(http);

            checkBacklogs(http);
            checkOrderOfTopics(http);
            checkHistory(http);
            Cli cli = Cli.to(cluster.node(0));
            assertThat(cli.ok("group backlogs")).containsPattern("slow +3 .*\nquick +1 .*\nidle +0");
            assertThat(cli.ok("group history slow --from 1h")).containsPattern("Z +3\n$");
            assertThat(cli.ok("broker history broker-b")).contains("P99 MS").containsPattern(" 3 +[\\d.]+ \\w*B ");

            cluster.node(1).close();

            assertThat(http.get("history").text("/unreachable/0/broker")).isEqualTo("broker-b");
            assertThat(last(http, "groups/slow/history").get("lag").asLong()).isEqualTo(1);
            assertThat(http.get("backlogs?sort=name").json().findValues("missingBrokers"))
                    .map(JsonNode::toString)
                    .containsExactly("[]", "[\"broker-b\"]", "[\"broker-b\"]");
        }
    }

    /** The group slow is 1 behind on broker-a and 2 on broker-b, and quick is 1 behind on broker-b. */
    private static void fill(Http http) {
        http.post("manifest/apply", """
                        {'topics':[{'name':'orders','queues':1},{'name':'refunds','queues':1},
                                   {'name':'archive','queues':1}],
                         'groups':[{'name':'idle','owners':['ops']},
                          {'name':'quick','subscriptions':[{'topic':'refunds','fromEarliest':true}]},
                          {'name':'slow','subscriptions':[{'topic':'orders','fromEarliest':true},
                                                          {'topic':'refunds','fromEarliest':true}]}]}\
                        """).expect(200);
        await().atMost(TestCluster.PATIENCE)
                .until(() -> List.of("orders", "refunds", "archive").stream()
                        .allMatch(topic -> http.get("topics/" + topic + "/route")
                                        .json()
                                        .findValues("address")
                                        .size()
                                == 2));
        send(http, "orders", "broker-a", "x");
        send(http, "orders", "broker-b", "x");
        send(http, "refunds", "broker-b", "x");
    }

    private static void checkBacklogs(Http http) {
        Http.Answer first = http.get("backlogs?limit=2");
        assertThat(first.json().findValuesAsText("backlog")).containsExactly("3", "1");
        assertThat(names(http, "backlogs?cursor=" + first.text("/nextCursor"))).containsExactly("idle");
        assertThat(names(http, "backlogs?sort=name&q=I")).containsExactly("idle", "quick");
        assertThat(names(http, "backlogs?owner=ops")).containsExactly("idle");
    }

    private static void checkOrderOfTopics(Http http) {
        send(http, "archive", "broker-a", "x".repeat(1000));

        assertThat(topics(http, "backlog")).containsExactly("orders", "refunds", "archive");
        assertThat(topics(http, "size")).containsExactly("archive", "orders", "refunds");
    }

    private static List<String> topics(Http http, String sort) {
        return names(http, "topics?system=false&sort=" + sort);
    }

    private static void checkHistory(Http http) {
        await().atMost(TestCluster.PATIENCE)
                .until(() -> last(http, "history").path("backlog").asLong() == 4);
        JsonNode history = http.get("history").json();
        String newest = last(http, "history").get("at").asText();

        assertThat(history.findValues("messagesInPerSecond")).anyMatch(rate -> rate.asDouble() > 0);
        assertThat(history.findValues("sendP99Ms")).isNotEmpty().allMatch(ms -> ms.asDouble() > 0);
        assertThat(http.get("history?from=" + newest).text("/points/0/at")).isEqualTo(newest);
        assertThat(last(http, "history?broker=broker-a").get("backlog").asLong())
                .isEqualTo(1);
        assertThat(last(http, "groups/quick/history").get("lag").asLong()).isEqualTo(1);
        http.get("history?broker=broker-z").expectProblem(404, "NO_SUCH_BROKER");
        http.get("groups/none/history").expectProblem(404, "NO_SUCH_GROUP");
    }

    private static void send(Http http, String topic, String broker, String body) {
        http.post("topics/" + topic + "/messages", "{'body':'%s','queue':0,'broker':'%s'}".formatted(body, broker))
                .expect(200);
    }

    private static List<String> names(Http http, String path) {
        return http.get(path).expect(200).json().findValuesAsText("name");
    }

    private static JsonNode last(Http http, String path) {
        JsonNode points = http.get(path).expect(200).json().get("points");
        return points.path(points.size() - 1);
    }
}
