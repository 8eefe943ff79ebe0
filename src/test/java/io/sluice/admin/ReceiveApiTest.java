package io.sluice.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.SluiceClient;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a topic of one queue, and a group of the same name. */
class ReceiveApiTest {
    private static final String WAIT = "{'limit':10,'waitMs':20000}";
    private static TestNode node;
    private static Http http;
    private String name;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void createTopic(TestInfo test) {
        name = test.getTestMethod().orElseThrow().getName();
        http.post("topics", "{'name':'" + name + "','queues':1}").expect(201);
    }

    @Test
    void aLongPollGetsANewMessageAndAnAcknowledgementCountsOnce() {
        assertThat(bodies(receive("{}"))).isEmpty();
        CompletableFuture<Http.Answer> poll = http.callAsync("POST", path("/receive"), WAIT);
        send("a");

        Http.Answer got = poll.join();
        assertThat(bodies(got)).containsExactly("a");
        assertThat(http.get("groups/" + name + "/members").text("/members/0/kind"))
                .isEqualTo("http");
        assertThat(http.post("groups/other/subscriptions/" + name + "/ack", "{'receipts':['" + receipt(got, 0) + "']}")
                        .text("/settled"))
                .isEqualTo("0");
        assertThat(settle("ack", receipt(got, 0)).text("/settled")).isEqualTo("1");
        assertThat(settle("ack", receipt(got, 0)).text("/lapsed/0")).isEqualTo(receipt(got, 0));
        assertThat(bodies(receive("{'waitMs':50}"))).isEmpty();
    }

    @Test
    void aRestartDeliversAgainFromTheFirstThatWasNotAcknowledged() {
        send("a", "b", "c");
        Http.Answer got = receive("{'limit':2}");
        Http.Answer rest = receive(WAIT);
        assertThat(bodies(rest)).containsExactly("c");
        settle("ack", receipt(got, 0));
        settle("ack", receipt(rest, 0));
        CompletableFuture<Http.Answer> poll = http.callAsync("POST", path("/receive"), WAIT);

        node.restart();
        http = Http.to(node);

        assertThat(poll.handle((answer, gone) -> true)).succeedsWithin(Duration.ofSeconds(30));
        assertThat(settle("ack", receipt(got, 1)).text("/settled")).isEqualTo("0");
        assertThat(bodies(receive(WAIT))).containsExactly("b", "c");
    }

    @Test
    void whatIsLateOrRejectedIsRetriedAndThenADeadLetter() {
        subscribe("{'retries':2,'backoffMs':1}");
        send("a");
        Http.Answer first = receive("{'ackTimeoutMs':1}");
        Http.Answer second = receive(WAIT);
        assertThat(second.text("/items/0/attempt")).isEqualTo("2");
        assertThat(settle("ack", receipt(first, 0)).text("/settled")).isEqualTo("0");
        settle("nack", receipt(second, 0));
        Http.Answer third = receive(WAIT);
        assertThat(third.text("/items/0/attempt")).isEqualTo("3");

        http.post(path("/nack"), "{'receipts':['" + receipt(third, 0) + "'],'error':'no stock'}")
                .expect(200);

        assertThat(http.get("groups/" + name + "/dead-letters").text("/items/0/lastError"))
                .isEqualTo("no stock");
        assertThat(bodies(receive("{}"))).isEmpty();
        assertThat(bodies(http.get("topics/" + name + "/search"))).containsExactly("a");
    }

    @Test
    void underOrderAQueueWaitsForItsFailedMessage() {
        subscribe("{'order':'queue','backoffMs':1}");
        send("a", "b");
        Http.Answer first = receive(WAIT);
        assertThat(bodies(first)).containsExactly("a");
        assertThat(bodies(receive("{}"))).isEmpty();
        settle("nack", receipt(first, 0));
        Http.Answer again = receive(WAIT);
        assertThat(List.of(bodies(again).get(0), again.text("/items/0/attempt")))
                .containsExactly("a", "2");
        settle("ack", receipt(again, 0));
        assertThat(bodies(receive(WAIT))).containsExactly("b");
    }

    @Test
    void aPauseAFilterAndADelayApply() {
        subscribe("{'paused':true,'tags':'b'}");
        send("a", "b", "c");
        assertThat(bodies(receive("{}"))).isEmpty();
        CompletableFuture<Http.Answer> poll = http.callAsync("POST", path("/receive"), WAIT);
        http.call("PATCH", path(""), "{'paused':false}").expect(200);
        assertThat(bodies(poll.join())).containsExactly("b");

        http.call("PATCH", path(""), "{'delayMs':300}").expect(200);
        send("b");
        Instant storedAt = Instant.parse(receive(WAIT).text("/items/0/message/storedAt"));
        assertThat(Instant.now()).isAfterOrEqualTo(storedAt.plusMillis(300));
    }

    @Test
    void aResetTakesTheQueueBackAndDeliversAgain() {
        send("a");
        settle("ack", receipt(receive(WAIT), 0));
        http.post(path("/reset"), "{'to':'earliest'}").expect(200);
        assertThat(bodies(receive(WAIT))).containsExactly("a");
    }

    @Test
    void eachMemberOfABroadcastGroupGetsEverything() {
        http.post("groups", "{'name':'" + name + "','mode':'broadcast'}").expect(201);
        send("a");
        assertThat(bodies(receive("{'member':'one'}"))).containsExactly("a");
        assertThat(bodies(receive("{'member':'two'}"))).containsExactly("a");
    }

    @Test
    void aSluiceConsumerGoesOnWhereHttpStopped() {
        send("a", "b");
        settle("ack", receipt(receive("{}"), 0));
        http.post("groups/" + name + "/evict", "{'member':'http@default'}").expect(200);
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver receiver =
                        client.consumer(name).subscribe(name).openReceiver()) {
            assertThat(receiver.receive(Duration.ofSeconds(30)).orElseThrow().body())
                    .asString(UTF_8)
                    .isEqualTo("b");
        }
        http.post(path("/receive"), "{}").expectProblem(403, "NOT_READABLE");
    }

    @Test
    void badRequestsAreRefusedByName() {
        receive("{'tags':'a','from':'latest'}");
        http.post(path("/receive"), "{'tags':'b'}").expectProblem(409, "IN_USE");
        Map.of("limit", "0", "waitMs", "20001", "ackTimeoutMs", "0", "member", "'a b'", "from", "'noon'")
                .forEach((field, value) -> assertThat(http.post(path("/receive"), "{'" + field + "':" + value + "}")
                                .expect(400)
                                .text("/field"))
                        .isEqualTo(field));
        http.post(path("/ack"), "{'receipts':['nonsense']}").expectProblem(400, "INVALID_REQUEST");
        http.post("groups/g/subscriptions/absent/receive", "{}").expectProblem(404, "NO_SUCH_TOPIC");
    }

    @Test
    void consumersThatRejectAndForgetMessagesThroughRebalancesLoseNone() {
        subscribe("{'retries':1000,'backoffMs':1,'maxBackoffMs':1}");
        http.call("PATCH", "topics/" + name, "{'queues':4}").expect(200);
        String messages =
                IntStream.range(0, 300).mapToObj(i -> "{'body':'" + i + "'}").collect(Collectors.joining(","));
        http.post("topics/" + name + "/batches", "{'messages':[" + messages + "]}")
                .expect(200);
        Set<String> handled = ConcurrentHashMap.newKeySet();

        TestCluster.together(
                seed -> consumeCarelessly(new Random(seed), seed < 2 ? "default" : "other", handled), 0, 1, 2, 3);

        assertThat(handled).hasSize(300);
    }

    private void consumeCarelessly(Random random, String member, Set<String> handled) {
        RemotingClients.soon().until(() -> {
            String request = "{'limit':20,'waitMs':50,'ackTimeoutMs':300,'member':'" + member + "'}";
            for (JsonNode item : receive(request).json().get("items")) {
                int fate = random.nextInt(20);
                if (fate > 2) {
                    handled.add(item.at("/message/body").asText());
                }
                if (fate > 0) {
                    settle(fate > 2 ? "ack" : "nack", item.get("receipt").asText());
                }
            }
            if (random.nextInt(10) == 0) {
                http.post("groups/" + name + "/rebalance", "{}").expect(200);
            }
            return handled.size() == 300;
        });
    }

    private void subscribe(String settings) {
        receive("{}");
        http.call("PATCH", path(""), settings).expect(200);
    }

    /** Each is also its own tag. */
    private void send(String... bodies) {
        for (String body : bodies) {
            http.post("topics/" + name + "/messages", "{'body':'" + body + "','tag':'" + body + "'}")
                    .expect(200);
        }
    }

    private Http.Answer receive(String request) {
        return http.post(path("/receive"), request).expect(200);
    }

    private Http.Answer settle(String how, String receipt) {
        return http.post(path("/" + how), "{'receipts':['" + receipt + "']}").expect(200);
    }

    private String path(String rest) {
        return "groups/" + name + "/subscriptions/" + name + rest;
    }

    private static String receipt(Http.Answer got, int index) {
        return got.text("/items/" + index + "/receipt");
    }

    private static List<String> bodies(Http.Answer got) {
        return got.json().findValuesAsText("body");
    }
}
