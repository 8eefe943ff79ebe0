package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.EndTransactionRequest;
import io.sluice.generated.rocketmq.EndTransactionResponse;
import io.sluice.generated.rocketmq.Message;
import io.sluice.generated.rocketmq.MessageType;
import io.sluice.generated.rocketmq.Publishing;
import io.sluice.generated.rocketmq.RecallMessageRequest;
import io.sluice.generated.rocketmq.RecallMessageResponse;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.SendResultEntry;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.Subscription;
import io.sluice.generated.rocketmq.SubscriptionEntry;
import io.sluice.generated.rocketmq.TelemetryCommand;
import io.sluice.generated.rocketmq.TransactionResolution;
import io.sluice.testing.Bounds;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TroubledDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client that can reach one node only, and that node has no broker. Access is controlled. */
class GrpcClusterTest {
    private static final TroubledDisk DISK = new TroubledDisk();

    private static TestCluster cluster;

    private static RawGrpc connection;
    private static RawGrpc grpc;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        Path secret = Files.writeString(directory.resolve("secret"), "a secret that all nodes of this cluster share");
        cluster = new TestCluster(directory, 3);
        TestCluster.together(
                index -> cluster.add(
                        index,
                        DISK,
                        "aclEnable=true",
                        "clusterSecretFile=" + secret,
                        "transactionTimeOut=200",
                        "transactionCheckInterval=200",
                        index == 0 ? "roles=namesrv,admin" : "roles=broker"),
                0,
                1,
                2);
        Path first = IntStream.range(0, 3)
                .mapToObj(cluster::data)
                .filter(data -> Files.exists(data.resolve("admin.credentials")))
                .findAny()
                .orElseThrow();
        http = cluster.http(0)
                .with(
                        "Authorization",
                        GuardedNode.basic("admin", GuardedNode.firstAdmin(first).getProperty("secretKey")));
        for (String user : List.of("shop", "other")) {
            http.post(
                            "users",
                            "{'name':'%s','role':'member','secretKey':'key-of-%s','grants':[%s,%s]}"
                                    .formatted(
                                            user,
                                            user,
                                            GuardedNode.grant("topic", "*", "administer"),
                                            GuardedNode.grant("group", "*", "administer")))
                    .expect(201);
        }
        connection = RawGrpc.connect(cluster.node(0), "one");
        grpc = connection.as("shop", "key-of-shop");
        await().until(() -> http.get("topics/TBW102/route").json().findValues("address").stream()
                        .filter(JsonNode::isTextual)
                        .count()
                == 2);
    }

    @AfterAll
    static void stop() {
        connection.close();
        cluster.close();
    }

    @Test
    void aMessageGroupKeepsItsOrderWithinOneSend() {
        grpc.send("ordered", "first");
        SendMessageRequest.Builder request = SendMessageRequest.newBuilder();
        for (int i = 0; i < 50; i++) {
            // A small message is quicker to pass on than the large one before it.
            String body = "x".repeat(i % 10 == 0 ? 500_000 : 1);
            request.addMessages(RawGrpc.message("ordered", body, system -> system.setMessageGroup("a")));
        }

        SendMessageResponse response = grpc.call("SendMessage", request, SendMessageResponse.getDefaultInstance());

        assertThat(response.getStatus().getCode()).isEqualTo(Code.OK);
        assertThat(response.getEntriesList().stream()
                        .map(SendResultEntry::getOffset)
                        .toList())
                .isSorted();
    }

    /** Each try leases messages to nobody. */
    @Test
    void aBrokerThatCannotWriteIsNotAskedAgainAtOnce() {
        ReceiveMessageRequest.Builder one = receiveFrom("resting", "unwritable").setBatchSize(1);
        for (int i = 0; i < 20; i++) {
            grpc.send(RawGrpc.message("unwritable", "x", system -> system.setMessageGroup("a")));
        }
        grpc.awaitMessages(one);

        DISK.failWrites = true;
        try {
            assertThat(grpc.receive(one.setLongPollingTimeout(RawGrpc.duration(Duration.ofMillis(500))))
                            .bodies())
                    .isEmpty();
        } finally {
            DISK.failWrites = false;
        }

        assertThat(grpc.awaitMessages(one.setBatchSize(32)).bodies()).hasSizeGreaterThan(15);
    }

    @Test
    void itSendsToAndReceivesFromEveryBrokerWhicheverItNames() {
        List<String> bodies = Bounds.many(32, Integer::toString);
        grpc.send("spread", bodies.toArray(String[]::new));

        List<Message> received = new ArrayList<>();
        while (received.size() < bodies.size()) {
            received.addAll(grpc.awaitMessages(receiveFrom("all", "spread")).messages());
        }

        assertThat(received)
                .extracting(message -> message.getBody().toStringUtf8())
                .containsExactlyInAnyOrderElementsOf(bodies);
        assertThat(received)
                .extracting(message -> message.getSystemProperties().getStoreHost())
                .contains(TestCluster.brokerName(1), TestCluster.brokerName(2));
        assertThat(received)
                .allMatch(message -> grpc.acknowledge(
                                        "all",
                                        "spread",
                                        message.getSystemProperties().getReceiptHandle())
                                .getCode()
                        == Code.OK);
    }

    @Test
    void anyProducerOfATopicIsAskedAboutItsUsersTransactionsAndOnlyThatUserDecides() {
        String id;
        try (RawGrpc crashing = RawGrpc.connect(cluster.node(0), "two")) {
            id = crashing.as("shop", "key-of-shop")
                    .send(message("paid", "half", system -> system.setMessageType(MessageType.TRANSACTION)))
                    .getTransactionId();
        }

        RawGrpc.Stream commands = grpc.handshake(
                Settings.newBuilder().setPublishing(Publishing.newBuilder().addTopics(named("paid"))));

        await().untilAsserted(() -> assertThat(commands.responses(TelemetryCommand.getDefaultInstance()))
                .extracting(TelemetryCommand::getRecoverOrphanedTransactionCommand)
                .anyMatch(check -> check.getTransactionId().equals(id)
                        && check.getMessage().getBody().toStringUtf8().equals("half")));
        EndTransactionRequest.Builder commit = EndTransactionRequest.newBuilder()
                .setTopic(named("paid"))
                .setTransactionId(id)
                .setResolution(TransactionResolution.COMMIT);
        assertThat(connection
                        .as("other", "key-of-other")
                        .call("EndTransaction", commit, EndTransactionResponse.getDefaultInstance())
                        .getStatus()
                        .getCode())
                .isEqualTo(Code.FORBIDDEN);
        grpc.call("EndTransaction", commit, EndTransactionResponse.getDefaultInstance());
        assertThat(grpc.awaitMessages(receiveFrom("all", "paid")).bodies()).containsExactly("half");
    }

    @Test
    void aUsersQuotaHoldsAtTheOtherNode() {
        RawGrpc other = connection.as("other", "key-of-other");
        other.send("rationed", "first");
        http.call("PUT", "quotas/user:other", "{'bytesPerSecond':1}").expect(200);

        await().until(() ->
                other.trySend(message("rationed", "x".repeat(100), system -> system.setMessageGroup("one broker")))
                                .getStatus()
                                .getCode()
                        == Code.TOO_MANY_REQUESTS);

        grpc.send("rationed", "from another user");
    }

    @Test
    void aDelayedMessageIsRecalledAtItsBroker() {
        SendResultEntry sent = grpc.send(message(
                "later",
                "x",
                system -> system.getDeliveryTimestampBuilder().setSeconds(System.currentTimeMillis() / 1000 + 600)));

        RecallMessageResponse recalled = grpc.call(
                "RecallMessage",
                RecallMessageRequest.newBuilder().setTopic(named("later")).setRecallHandle(sent.getRecallHandle()),
                RecallMessageResponse.getDefaultInstance());

        assertThat(recalled.getMessageId())
                .as(recalled.getStatus().getMessage())
                .isEqualTo(sent.getMessageId());
    }

    @Test
    void everyBrokerShowsTheClientUntilItCloses() {
        grpc.send("shown", "x");
        Callable<List<String>> brokers =
                () -> http.get("clients?group=watching").json().get("items").findValuesAsText("broker");

        try (RawGrpc consumer = RawGrpc.connect(cluster.node(0), "three")) {
            consumer.as("shop", "key-of-shop")
                    .handshake(Settings.newBuilder()
                            .setSubscription(Subscription.newBuilder()
                                    .setGroup(named("watching"))
                                    .addSubscriptions(
                                            SubscriptionEntry.newBuilder().setTopic(named("shown")))));
            await().until(brokers, List.of(TestCluster.brokerName(1), TestCluster.brokerName(2))::equals);
        }

        await().until(brokers, List::isEmpty);
    }
}
