package io.sluice.cluster;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ClientOptions;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.model.StartAt;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestCluster;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Creation and moves on three real nodes, with both kinds of client. */
class MovingQueuesTest {
    private static final int PRODUCERS_OF_EACH_KIND = 25;

    private static TestCluster cluster;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) {
        // The RocketMQ clients here fetch routes every 300 ms.
        cluster = TestCluster.start(directory, "queueWriteGrace=4s");
        http = cluster.http(0);
        IntStream.range(0, 3).forEach(node -> cluster.awaitRoute(node, Names.TEMPLATE, 0, 1, 2));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void reset() {
        for (JsonNode topic : http.get("topics").json().get("items")) {
            if (!topic.get("origin").asText().equals("system")) {
                http.call("DELETE", "topics/" + topic.get("name").asText() + "?force=true", "")
                        .expect(204);
            }
        }
        http.call("PATCH", "brokers/broker-c", "{'kind':'normal','mode':'read-write'}")
                .expect(200);
        IntStream.range(0, 3).forEach(node -> cluster.awaitRoute(node, Names.TEMPLATE, 0, 1, 2));
    }

    @Test
    void fiftyRacingProducersCreateOneTopicWithEqualQueuesOnEveryBroker() throws Exception {
        Vertx vertx = Vertx.vertx();
        List<SluiceClient> clients = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (RemotingClients remoting = new RemotingClients(cluster.namesrvAddresses())) {
            List<Callable<String>> sends = new ArrayList<>();
            CyclicBarrier go = new CyclicBarrier(2 * PRODUCERS_OF_EACH_KIND);
            for (int i = 0; i < PRODUCERS_OF_EACH_KIND; i++) {
                DefaultMQProducer producer = remoting.producer();
                SluiceClient client = SluiceClient.create(
                        vertx, ClientOptions.of(cluster.node(i % 3).namesrvAddress()));
                clients.add(client);
                int turn = i;
                sends.add(() -> {
                    go.await();
                    return producer.send(
                                    RemotingClients.message("race", "remoting"),
                                    (queues, message, none) -> queues.get(turn % queues.size()),
                                    null)
                            .getMessageQueue()
                            .getBrokerName();
                });
                sends.add(() -> {
                    go.await();
                    return client.producer()
                            .sendAndAwait(Message.to("race").body("sluice"))
                            .broker();
                });
            }

            Set<String> used = new HashSet<>();
            for (Future<String> sent : threads.invokeAll(sends)) {
                used.add(sent.get());
            }

            assertThat(used).hasSize(3);
        } finally {
            threads.shutdownNow();
            clients.forEach(SluiceClient::close);
            vertx.close().await();
        }
        assertThat(http.get("audit").json().get("items"))
                .filteredOn(entry -> entry.get("subject").asText().equals("race"))
                .hasSize(1);
        assertThat(http.get("topics/race").json().findValues("maxOffset").stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isEqualTo(2 * PRODUCERS_OF_EACH_KIND);
        for (int node = 0; node < 3; node++) {
            cluster.awaitRoute(node, "race", 0, 1, 2);
            assertThat(spread(cluster.http(node), "race")).isIn("a=4/4 b=4/4 c=4/4", "a=8/8 b=8/8 c=8/8");
        }
    }

    @Test
    void aShrinkUnderLoadFailsNoSendAndLosesNothing() throws Exception {
        http.post("topics", "{'name':'shrunk','queues':4}").expect(201);
        try (Traffic traffic = new Traffic(cluster, "shrunk")) {
            http.call("PATCH", "topics/shrunk", "{'queues':1,'brokers':['broker-a','broker-b']}")
                    .expect(200);

            // As a RocketMQ client would, whose route is a second old.
            try (RawClient stale = new RawClient(cluster.node(2).brokerPort())) {
                soon().during(Duration.ofSeconds(1))
                        .until(() -> stale.send("shrunk", 3, "stale").code() == 0);
            }
            awaitSpread("shrunk", "a=1/1 b=1/1");

            traffic.assertNothingFailedOrWasLost();
        }
    }

    @Test
    void aDrainUnderLoadEmptiesTheBrokerAndKeepsNewTopicsOffIt() throws Exception {
        http.post("topics", "{'name':'drained','queues':2}").expect(201);
        try (Traffic traffic = new Traffic(cluster, "drained");
                RemotingClients remoting = new RemotingClients(cluster.namesrvAddresses())) {
            assertThat(http.post("brokers/broker-c/drain", "{}").expect(200).text("/leavingQueues"))
                    .isEqualTo("2");
            http.call("DELETE", "brokers/broker-c", "").expectProblem(409, "IN_USE");

            awaitSpread("drained", "a=3/3 b=3/3");

            traffic.assertNothingFailedOrWasLost();
            remoting.producer().send(RemotingClients.message("afterwards", "first"));
            awaitSpread("afterwards", "a=4/4 b=4/4");
        }
        assertThat(http.call("DELETE", "brokers/broker-c", "")
                        .expectProblem(409, "IN_USE")
                        .text("/detail"))
                .contains("is running");
        try (RawClient drained = new RawClient(cluster.node(2).brokerPort())) {
            assertThat(drained.send("drained", 0, "stale").remark()).contains("is not on broker-c");
        }
    }

    @Test
    void groupsThatBeganAtTheLatestMissNothingOnABrokerAddedWhileTheyWereOffline() throws Exception {
        http.post("topics", "{'name':'grown','queues':1,'brokers':['broker-a']}")
                .expect(201);
        send("grown", "broker-a", 0, "before");
        for (boolean firstRun : List.of(true, false)) {
            ConsumerOptions latest = ConsumerOptions.defaults().startAt(StartAt.LATEST);
            try (RemotingClients remoting = new RemotingClients(cluster.namesrvAddresses());
                    SluiceClient client = SluiceClient.create(cluster.namesrvAddresses());
                    BlockingReceiver sluice = client.consumer("late-sluice", latest)
                            .subscribe("grown")
                            .openReceiver()) {
                DefaultMQPushConsumer consumer = remoting.pushConsumer("late-remoting", "grown", "*");
                consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_LAST_OFFSET);
                List<MessageExt> received = RemotingClients.listen(consumer);
                if (firstRun) {
                    soon().untilAsserted(() -> assertThat(
                                    http.get("audit").response().body())
                            .contains("'late-sluice' began", "'late-remoting' began"));
                } else {
                    assertThat(Stream.generate(() -> sluice.receive(TestCluster.PATIENCE)
                                            .orElseThrow()
                                            .bodyText())
                                    .limit(2))
                            .containsExactlyInAnyOrder("new queue", "new broker");
                    // A RocketMQ consumer may get "before" too, since it reads a young queue from its beginning.
                    soon().untilAsserted(() ->
                            assertThat(RemotingClients.bodies(received)).contains("new queue", "new broker"));
                }
            }
            if (firstRun) {
                http.call("PUT", "topics/grown/brokers/broker-c", "{}").expect(200);
                http.call("PUT", "topics/grown/brokers/broker-a", "{'queues':2}")
                        .expect(200);
                send("grown", "broker-a", 1, "new queue");
                send("grown", "broker-c", 0, "new broker");
            }
        }
    }

    @Test
    void aRebalanceIsShownFirstAndWaitsForWhatIsUnreadOnAnotherNode() {
        http.post("topics", "{'name':'skewed','queues':3,'brokers':['broker-b']}")
                .expect(201);
        send("skewed", "broker-b", 2, "unread");
        Http.Answer early = http.get("rebalance").expect(200);
        assertThat(List.of(early.text("/skew"), early.text("/skewAfter"))).containsExactly("3", "0");
        assertThat(early.json().get("moves").findValuesAsText("to")).containsExactly("broker-a", "broker-c");
        http.post("topics", "{'name':'small','messagesPerDay':10}").expect(201);
        http.post("rebalance", "{'plan':'" + early.text("/plan") + "'}").expectProblem(412, "STALE_VERSION");

        cluster.http(2)
                .post("rebalance", "{'plan':'" + http.get("rebalance").text("/plan") + "'}")
                .expect(204);

        awaitSpread("skewed", "a=1/1 b=3/1 c=1/1");
        soon().untilAsserted(
                        () -> assertThat(http.get("removals?broker=broker-b").text("/items/0/progress/waitsFor"))
                                .isEqualTo("first-reader"));
        try (SluiceClient client = SluiceClient.create(cluster.namesrvAddresses());
                BlockingReceiver reader =
                        client.consumer("reader").subscribe("skewed").openReceiver()) {
            reader.receive(TestCluster.PATIENCE).orElseThrow().ack().await().indefinitely();
            awaitSpread("skewed", "a=1/1 b=1/1 c=1/1");
        }
        assertThat(http.get("rebalance").json().get("moves")).isEmpty();
    }

    @Test
    void aTopicLeavesABrokerOnlyWithItsRetriesAndTheDelayedMessagesOfQueuesThatWentEarlier() {
        http.post("topics", "{'name':'timed','queues':2,'brokers':['broker-a','broker-c']}")
                .expect(201);
        send("timed", "broker-c", 0, "flaky");
        Duration pastTheGrace = Duration.ofSeconds(6);
        ConsumerOptions options = ConsumerOptions.defaults().backoff(pastTheGrace, pastTheGrace);
        try (SluiceClient client = SluiceClient.create(cluster.namesrvAddresses());
                BlockingReceiver reader =
                        client.consumer("patient", options).subscribe("timed").openReceiver()) {
            reader.receive(TestCluster.PATIENCE)
                    .orElseThrow()
                    .nack(new IOException("later"))
                    .await()
                    .indefinitely();
            http.post("topics/timed/messages", "{'broker':'broker-c','queue':1,'body':'delayed','delayMs':5000}")
                    .expect(200);

            http.call("PUT", "topics/timed/brokers/broker-c", "{'queues':1}").expect(200);
            http.post("removals/force", "{'topic':'timed'}").expect(204);
            http.call("DELETE", "topics/timed/brokers/broker-c", "").expect(200);

            List<String> received = new ArrayList<>();
            soon().until(() -> {
                reader.receive(Duration.ofMillis(10)).ifPresent(delivery -> {
                    received.add(delivery.bodyText());
                    delivery.ack().await().indefinitely();
                });
                return spread(http, "timed").equals("a=2/2");
            });
            assertThat(received).containsExactlyInAnyOrder("delayed", "flaky");
        }
    }

    @Test
    void aTopicLeavesABrokerOnlyOnceItsDeadLettersHaveBeenDealtWith() {
        http.post("topics", "{'name':'bitter','queues':1,'brokers':['broker-a','broker-c']}")
                .expect(201);
        send("bitter", "broker-c", 0, "poison");
        try (SluiceClient client = SluiceClient.create(cluster.namesrvAddresses());
                BlockingReceiver reader = client.consumer(
                                "hasty", ConsumerOptions.defaults().retries(0))
                        .subscribe("bitter")
                        .openReceiver()) {
            reader.receive(TestCluster.PATIENCE)
                    .orElseThrow()
                    .nack(new IOException("never"))
                    .await()
                    .indefinitely();

            http.call("DELETE", "topics/bitter/brokers/broker-c", "").expect(200);

            soon().untilAsserted(() -> assertThat(
                            http.get("removals?broker=broker-c").text("/items/0/progress/waitsFor"))
                    .isEqualTo("dead-letters"));
            http.post("groups/hasty/dead-letters/resend", "{'all':true}").expect(200);
            TestMessages.expect(reader, List.of("poison"));
            awaitSpread("bitter", "a=1/1");
        }
    }

    @Test
    void aRemotingRequestPlacesATopicOnTheBrokerThatGetsIt() throws IOException {
        try (RawClient broker = new RawClient(cluster.node(2).brokerPort())) {
            assertThat(broker.putTopic("put", 3, 3, 6).code()).isZero();
        }

        awaitSpread("put", "c=3/3");
        http.call("PATCH", "brokers/broker-c", "{'mode':'off'}").expectProblem(400, "INVALID_REQUEST");
        http.call("PATCH", "brokers/broker-c", "{'mode':'read-only'}", "If-Match", "\"0\"")
                .expectProblem(412, "STALE_VERSION");
        http.call("PUT", "topics/put/brokers/broker-x", "{}").expectProblem(404, "NO_SUCH_BROKER");
    }

    private static void send(String topic, String broker, int queue, String body) {
        http.post(
                        "topics/" + topic + "/messages",
                        "{'broker':'%s','queue':%s,'body':'%s'}".formatted(broker, queue, body))
                .expect(200);
    }

    private static void awaitSpread(String topic, String expected) {
        soon().untilAsserted(() -> assertThat(spread(http, topic)).isEqualTo(expected));
    }

    /** The read and write queues in the route, as in "a=4/2 b=4/4". */
    private static String spread(Http node, String topic) {
        List<String> shares = new ArrayList<>();
        node.get("topics/" + topic + "/route")
                .json()
                .path("brokers")
                .forEach(on -> shares.add("%s=%s/%s"
                        .formatted(
                                on.get("broker").asText().replace("broker-", ""),
                                on.get("readQueues"),
                                on.get("writeQueues"))));
        return String.join(" ", shares);
    }
}
