package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.EndTransactionRequest;
import io.sluice.generated.rocketmq.EndTransactionResponse;
import io.sluice.generated.rocketmq.Message;
import io.sluice.generated.rocketmq.MessageType;
import io.sluice.generated.rocketmq.Publishing;
import io.sluice.generated.rocketmq.RecallMessageRequest;
import io.sluice.generated.rocketmq.RecallMessageResponse;
import io.sluice.generated.rocketmq.SendResultEntry;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.Subscription;
import io.sluice.generated.rocketmq.SubscriptionEntry;
import io.sluice.generated.rocketmq.TelemetryCommand;
import io.sluice.generated.rocketmq.TransactionResolution;
import io.sluice.testing.Bounds;
import io.sluice.testing.Http;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client that can reach one node only, and that node has no broker. */
class GrpcClusterTest {
    private static TestCluster cluster;

    private static RawGrpc grpc;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        cluster = new TestCluster(directory, 3);
        TestCluster.together(
                index -> cluster.add(
                        index,
                        "transactionTimeOut=200",
                        "transactionCheckInterval=200",
                        index == 0 ? "roles=namesrv,admin" : "roles=broker"),
                0,
                1,
                2);
        http = cluster.http(0);
        grpc = RawGrpc.connect(cluster.node(0), "one");
        await().until(() -> cluster.routedBrokers(0, "TBW102").size() == 2);
    }

    @AfterAll
    static void stop() {
        grpc.close();
        cluster.close();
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
    void anyProducerOfATopicIsAskedAboutItsTransactions() {
        String id;
        try (RawGrpc crashing = RawGrpc.connect(cluster.node(0), "two")) {
            id = crashing.send(message("paid", "half", system -> system.setMessageType(MessageType.TRANSACTION)))
                    .getTransactionId();
        }

        RawGrpc.Stream commands = grpc.handshake(
                Settings.newBuilder().setPublishing(Publishing.newBuilder().addTopics(named("paid"))));

        await().untilAsserted(() -> assertThat(commands.responses(TelemetryCommand.getDefaultInstance()))
                .extracting(TelemetryCommand::getRecoverOrphanedTransactionCommand)
                .anyMatch(check -> check.getTransactionId().equals(id)
                        && check.getMessage().getBody().toStringUtf8().equals("half")));
        grpc.call(
                "EndTransaction",
                EndTransactionRequest.newBuilder()
                        .setTopic(named("paid"))
                        .setTransactionId(id)
                        .setResolution(TransactionResolution.COMMIT),
                EndTransactionResponse.getDefaultInstance());
        assertThat(grpc.awaitMessages(receiveFrom("all", "paid")).bodies()).containsExactly("half");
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
            consumer.handshake(Settings.newBuilder()
                    .setSubscription(Subscription.newBuilder()
                            .setGroup(named("watching"))
                            .addSubscriptions(SubscriptionEntry.newBuilder().setTopic(named("shown")))));
            await().until(brokers, List.of(TestCluster.brokerName(1), TestCluster.brokerName(2))::equals);
        }

        await().until(brokers, List::isEmpty);
    }
}
