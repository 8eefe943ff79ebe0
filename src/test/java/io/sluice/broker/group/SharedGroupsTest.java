package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test has a topic of one queue, and a shared group of the same name. */
class SharedGroupsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String WAIT = "{'limit':10,'waitMs':20000}";

    private static TestNode node;
    private static Http http;
    private String name;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "mappedFileSizeCommitLog=256k");
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void create(TestInfo test) {
        name = test.getTestMethod().orElseThrow().getName();
        http.post("topics", "{'name':'" + name + "','queues':1}").expect(201);
        http.post("groups", "{'name':'" + name + "','mode':'shared'}").expect(201);
        http.call("PUT", path(""), "{'retries':2,'backoffMs':1}").expect(200);
    }

    @ParameterizedTest(name = "from a snapshot: {0}")
    @ValueSource(booleans = {false, true})
    void leasesAndSingleAcknowledgementsOutlastARestart(boolean rollsFirst) {
        send("held", "done", "late", "new");
        List<String> receipts = receipts(receive("{'limit':3,'ackTimeoutMs':600000}"));
        settle("ack", receipts.get(1), "");
        for (int i = 0; rollsFirst && i < 3; i++) {
            http.post("topics/filler/messages", "{'body':'" + "x".repeat(200_000) + "'}")
                    .expect(200);
        }

        node.restart();
        http = Http.to(node);

        assertThat(List.of(lag("/lag"), lag("/queues/0/leased"))).containsExactly("3", "2");
        assertThat(settle("ack", receipts.get(0), "").text("/settled")).isEqualTo("1");
        Http.Answer rest = receive(WAIT);
        assertThat(bodies(rest)).containsExactly("new");
        settle("ack", receipts(rest).get(0), "");
        settle("extend", receipts.get(2), ",'ackTimeoutMs':1");
        Http.Answer again = receive(WAIT);
        assertThat(List.of(bodies(again).get(0), again.text("/items/0/attempt")))
                .containsExactly("late", "2");
        settle("ack", receipts(again).get(0), "");
        eventually(() -> assertThat(lag("/queues/0/offset")).isEqualTo("4"));
        assertThat(bodies(receive("{}"))).isEmpty();
    }

    @AfterEach
    void delete() {
        http.call("DELETE", "groups/" + name, "").expect(204);
        http.call("DELETE", "topics/" + name, "").expect(204);
    }

    @Test
    void aLapsedLeaseComesAgainWithoutBackoffAndEndsAsADeadLetter() {
        http.call("PATCH", path(""), "{'backoffMs':600000}").expect(200);
        send("a");

        List<Http.Answer> attempts = Stream.generate(() -> receive("{'waitMs':20000,'ackTimeoutMs':20}"))
                .limit(3)
                .toList();

        assertThat(attempts).extracting(got -> got.text("/items/0/attempt")).containsExactly("1", "2", "3");
        eventually(() -> assertThat(http.get("groups/" + name + "/dead-letters").text("/items/0/lastError"))
                .contains("lease lapsed"));
        assertThat(settle("extend", receipts(attempts.get(0)).get(0), ",'ackTimeoutMs':1000")
                        .text("/settled"))
                .isEqualTo("0");
        assertThat(http.post(path("/extend"), "{'receipts':[],'ackTimeoutMs':0}")
                        .expect(400)
                        .text("/field"))
                .isEqualTo("ackTimeoutMs");
    }

    @Test
    void everyKindOfMemberTakesFromOneQueue() {
        send("a", "b", "c", "d");
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver one = client.consumer(name).subscribe(name).openReceiver();
                BlockingReceiver two = client.consumer(name).subscribe(name).openReceiver()) {
            Delivery a = one.receive(PATIENCE).orElseThrow();
            Delivery b = two.receive(PATIENCE).orElseThrow();

            assertThat(List.of(a.bodyText(), b.bodyText())).containsExactly("a", "b");
            assertThat(bodies(receive("{'member':'x'}"))).containsExactly("c");
            assertThat(bodies(receive("{'member':'y'}"))).containsExactly("d");
            assertThat(http.get("groups/" + name + "/members").json().findValuesAsText("kind"))
                    .containsExactlyInAnyOrder("sluice", "sluice", "http", "http");

            a.extend(Duration.ofMillis(1)).await().atMost(PATIENCE);
            Delivery again = two.receive(PATIENCE).orElseThrow();
            assertThat(List.of(again.bodyText(), again.attempt())).isEqualTo(List.of("a", 2));
            assertThatThrownBy(() -> a.extend(PATIENCE).await().atMost(PATIENCE))
                    .hasMessageContaining("has lapsed");
            b.ack().await().atMost(PATIENCE);
        }
        assertThat(List.of(lag("/queues/0/offset"), lag("/queues/0/leased"))).containsExactly("2", "2");
    }

    @Test
    void aHandlerKeepsItsLeaseWhileItRunsAndItsFailuresAreRetried() {
        List<String> calls = new CopyOnWriteArrayList<>();
        send("slow", "bad", "unwanted");
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            client.consumer(name, ConsumerOptions.defaults().shared(Duration.ofSeconds(1)))
                    .subscribeWhere(name, "TAGS <> 'unwanted'")
                    .handle(delivery -> {
                        calls.add(delivery.bodyText() + delivery.attempt());
                        return delivery.bodyText().equals("bad")
                                ? Uni.createFrom().failure(new IOException("no stock"))
                                : Uni.createFrom().voidItem().onItem().delayIt().by(Duration.ofMillis(1500));
                    });

            eventually(() -> assertThat(lag("/queues/0/offset")).isEqualTo("3"));
            eventually(() -> assertThat(
                            http.get("groups/" + name + "/dead-letters").text("/items/0/lastError"))
                    .contains("no stock"));
        }
        assertThat(calls).containsExactlyInAnyOrder("slow1", "bad1", "bad2", "bad3");
    }

    @Test
    void aRunningStreamFollowsChangesOfModeAndAResetAndMissesNothing() {
        List<String> got = new CopyOnWriteArrayList<>();
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            client.consumer(name)
                    .subscribe(name)
                    .deliveries()
                    .call(Delivery::ack)
                    .subscribe()
                    .with(delivery -> got.add(delivery.bodyText()));
            for (String mode : List.of("shared", "cluster", "shared")) {
                http.call("PATCH", "groups/" + name, "{'mode':'" + mode + "'}").expect(200);
                send(mode);
                eventually(() -> assertThat(lag("/lag")).isEqualTo("0"));
            }
            assertThat(got).containsExactly("shared", "cluster", "shared");

            http.post(path("/reset"), "{'offset':2,'queue':0}").expect(200);

            eventually(() -> assertThat(got).containsExactly("shared", "cluster", "shared", "shared"));
        }
    }

    @Test
    void underOrderAFailedMessageHoldsItsQueueThroughARestart() {
        http.call("PATCH", path(""), "{'order':'queue'}").expect(200);
        send("a", "b");
        settle("nack", receipts(receive(WAIT)).get(0), "");

        node.restart();
        http = Http.to(node);

        Http.Answer again = receive(WAIT);
        assertThat(bodies(again)).containsExactly("a");
        assertThat(again.text("/items/0/attempt")).isEqualTo("2");
        assertThat(bodies(receive("{'member':'other'}"))).isEmpty();
    }

    private static void eventually(ThrowingRunnable check) {
        RemotingClients.soon().untilAsserted(check);
    }

    /** Each is also its own tag. */
    private void send(String... bodies) {
        String messages = Stream.of(bodies)
                .map(body -> "{'body':'%s','tag':'%1$s'}".formatted(body))
                .collect(Collectors.joining(","));
        http.post("topics/" + name + "/batches", "{'messages':[" + messages + "]}")
                .expect(200);
    }

    private Http.Answer receive(String request) {
        return http.post(path("/receive"), request).expect(200);
    }

    private Http.Answer settle(String how, String receipt, String more) {
        return http.post(path("/" + how), "{'receipts':['" + receipt + "']" + more + "}")
                .expect(200);
    }

    private String lag(String pointer) {
        return http.get("groups/" + name + "/lag").text(pointer);
    }

    private String path(String rest) {
        return "groups/" + name + "/subscriptions/" + name + rest;
    }

    private static List<String> receipts(Http.Answer got) {
        return got.json().findValuesAsText("receipt");
    }

    private static List<String> bodies(Http.Answer got) {
        return got.json().findValuesAsText("body");
    }
}
