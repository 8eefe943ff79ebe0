package io.sluice.broker;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One broker's part in removing queues, and its mode, over RocketMQ's protocol and HTTP. */
class ShrinkTest {
    private static final int NO_PERMISSION = 16;
    private static final int NOT_FOUND = 22;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path directory;

    private final TroubledDisk disk = new TroubledDisk();
    private TestNode node;
    private RawClient client;
    private Http http;

    @AfterEach
    void stop() throws IOException {
        disk.resumeSyncs();
        client.close();
        node.close();
    }

    @Test
    void aQueueLeavesTheRouteAtOnceButTakesWritesThroughTheGraceAndARestart() throws IOException {
        start("1h");

        resize(1);

        assertThat(http.get("topics/orders/route").json().at("/brokers/0").toString())
                .contains("\"readQueues\":2,\"writeQueues\":1");
        assertThat(client.send("orders", 1, "late").code()).isZero();
        restart("1h");
        assertThat(client.send("orders", 1, "later").code()).isZero();
        assertThat(progress().at("/waitsFor").asText()).isEqualTo("grace");
        assertThat(progress().at("/graceLeftMs").asLong()).isPositive();
    }

    @Test
    void aQueueGoesOnlyWhenEveryGroupHasReadIt() throws IOException {
        start("0s");
        client.send("orders", 1, "first");
        client.send("orders", 1, "second");
        resize(1);

        awaitWaitFor("first-reader");
        Frame refused = client.send("orders", 1, "too late");
        assertThat(refused.code()).isEqualTo(NO_PERMISSION);
        assertThat(refused.remark()).contains("Not stored", "being removed");

        commit("offline", 0, 0);
        commit("billing", 1, 1);
        restart("0s");
        awaitWaitFor("readers");
        assertThat(progress().at("/behind").toString())
                .isEqualTo("[{\"group\":\"offline\",\"messages\":2},{\"group\":\"billing\",\"messages\":1}]");
        commit("billing", 1, 2);
        assertThat(progress().at("/groupsBehind").asInt()).isEqualTo(1);
        commit("offline", 1, 2);

        awaitRemoved();
        assertThat(http.get("audit").text("/items/0/summary")).contains("Removed 1 queue of the topic 'orders'");
    }

    @Test
    void aWriteThatIsInFlightWhenTheGraceEndsIsWaitedFor() throws IOException {
        start("2s");
        resize(1);
        disk.stallSyncs();

        client.write(client.sendRequest("orders", 1, new byte[] {1}));

        soon().until(() -> progress().at("/graceLeftMs").asLong() == 0);
        soon().during(Duration.ofMillis(600))
                .until(() -> progress().at("/waitsFor").asText().equals("grace"));
        disk.resumeSyncs();
        assertThat(client.read().code()).isZero();
        awaitWaitFor("first-reader");
    }

    @Test
    void growingInTheMiddleOpensTheQueueAgain() throws IOException {
        start("0s");
        client.send("orders", 1, "first");
        resize(1);
        awaitWaitFor("first-reader");

        resize(2);

        assertThat(client.send("orders", 1, "second").fields().find("queueOffset"))
                .isEqualTo("1");
        assertThat(http.get("removals").json().get("items")).isEmpty();
    }

    @Test
    void aQueueThatWasRemovedByForceComesBackWithItsMessagesAndOffsets() throws IOException {
        start("0s");
        client.send("orders", 1, "read");
        client.send("orders", 1, "unread");
        commit("billing", 1, 1);
        client.putTopic("orders", 1, 1, 6);
        awaitWaitFor("readers");

        http.post("removals/force", "{}").expectProblem(400, "INVALID_REQUEST");
        http.post("removals/force", "{'topic':'orders','reason':'test data'}").expect(204);
        awaitRemoved();
        restart("0s");
        resize(2);

        assertThat(query("billing", 1).fields().find("offset")).isEqualTo("1");
        assertThat(http.get("topics/orders/messages?queue=1&offset=1").text("/items/0/body"))
                .isEqualTo("unread");
    }

    @Test
    void aGroupThatChoosesItsOwnStartIsSentToTheBeginningOfAQueueAddedLater() throws IOException {
        start("0s");
        commit("billing", 0, 0);

        resize(3);
        client.send("orders", 2, "new");

        assertThat(query("billing", 1).code()).isEqualTo(NOT_FOUND);
        assertThat(query("billing", 2).fields().find("offset")).isEqualTo("0");
    }

    @Test
    void aDelayedMessageAndARetryOutliveTheirQueue() throws IOException {
        start("0s");
        client.send("orders", 1, "flaky");
        Duration later = Duration.ofSeconds(2);
        try (SluiceClient sluice = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver billing = sluice.consumer(
                                "billing", ConsumerOptions.defaults().backoff(later, later))
                        .subscribe("orders")
                        .openReceiver()) {
            billing.receive(PATIENCE)
                    .orElseThrow()
                    .nack(new IOException("later"))
                    .await()
                    .indefinitely();
            http.post("topics/orders/messages", "{'body':'delayed','queue':1,'delayMs':2000}")
                    .expect(200);

            resize(1);

            awaitRemoved();
            assertThat(Stream.generate(() -> billing.receive(PATIENCE).orElseThrow())
                            .limit(2))
                    .map(delivery -> delivery.bodyText() + " " + delivery.attempt())
                    .containsExactlyInAnyOrder("flaky 2", "delayed 1");
        }
    }

    @Test
    void aBrokerEnforcesItsModeAtOnce() throws IOException {
        start("1h");
        client.send("orders", 0, "kept");

        http.call("PATCH", "brokers/broker-a", "{'mode':'read-only'}").expect(200);
        assertThat(client.send("orders", 0, "no").remark()).contains("broker-a is read-only");
        assertThat(client.send("fresh", 0, "no").remark()).contains("no eligible broker");
        assertThat(client.call(client.pullRequest("orders", 0, 0, 0)).code()).isZero();
        assertThat(http.get("topics/orders/route").text("/brokers/0/perm")).isEqualTo("4");

        http.call("PATCH", "brokers/broker-a", "{'mode':'disabled'}").expect(200);
        restart("1h");
        assertThat(client.call(client.pullRequest("orders", 0, 0, 0)).remark()).contains("broker-a is disabled");

        http.call("PATCH", "brokers/broker-a", "{'mode':'read-write'}").expect(200);
        assertThat(client.send("orders", 0, "yes").code()).isZero();
    }

    @Test
    void aQueueWaitsForARocketMqConsumerThatBroadcasts() throws IOException {
        start("0");
        client.send("orders", 1, "a");
        commit("billing", 1, 1);
        try (RawConsumer cache = new RawConsumer(node, "cache", "one")) {
            cache.heartbeat("'CONSUME_PASSIVELY'", "'BROADCASTING'", "'CONSUME_FROM_FIRST_OFFSET'", 1, "orders=*");
            assertThat(cache.pull("orders", 1, 0).bodies()).containsExactly("a");
            soon().until(() -> http.get("groups/cache/lag")
                    .json()
                    .findValuesAsText("member")
                    .contains("rocketmq@one"));

            resize(1);

            awaitWaitFor("readers");
            cache.pull("orders", 1, 1);
            awaitRemoved();
        }
    }

    @Test
    void aQueueThatTakesWritesCanBeReadHoweverItsCountsWereGiven() throws IOException {
        start("0");
        client.putTopic("orders", 2, 4, 6);
        client.putTopic("TBW102", 1, 3, 7);
        client.send("orders", 3, "a");
        client.send("fresh", 2, "b");
        http.call("PATCH", "topics/orders", "{'readQueues': 1}");

        assertThat(client.call(client.pullRequest("orders", 3, 0, 0)).code()).isZero();
        assertThat(client.call(client.pullRequest("fresh", 2, 0, 0)).code()).isZero();
    }

    private void start(String grace) throws IOException {
        node = TestNode.start(directory, disk, "queueWriteGrace=" + grace);
        connect();
        client.putTopic("orders", 2, 2, 6);
    }

    private void restart(String grace) throws IOException {
        client.close();
        node.restart("queueWriteGrace=" + grace);
        connect();
    }

    private void connect() throws IOException {
        client = new RawClient(node.brokerPort());
        http = Http.to(node);
    }

    private void resize(int queues) {
        http.call("PATCH", "topics/orders", "{'queues':" + queues + "}").expect(200);
    }

    private void commit(String group, int queue, long offset) throws IOException {
        assertThat(client.call(
                                15,
                                "consumerGroup=" + group,
                                "topic=orders",
                                "queueId=" + queue,
                                "commitOffset=" + offset)
                        .code())
                .isZero();
    }

    private Frame query(String group, int queue) throws IOException {
        return client.call(14, "consumerGroup=" + group, "topic=orders", "queueId=" + queue);
    }

    private JsonNode progress() {
        return http.get("removals?topic=orders").json().at("/items/0/progress");
    }

    private void awaitWaitFor(String what) {
        soon().untilAsserted(
                        () -> assertThat(progress().at("/waitsFor").asText()).isEqualTo(what));
    }

    private void awaitRemoved() {
        soon().untilAsserted(() -> assertThat(http.get("topics/orders").text("/brokers/0/readQueues"))
                .isEqualTo("1"));
    }
}
