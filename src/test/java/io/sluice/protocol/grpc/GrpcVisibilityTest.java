package io.sluice.protocol.grpc;

import static io.sluice.testing.GrpcSdk.draft;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.catalog.RequestContext;
import io.sluice.cli.Cli;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.generated.rocketmq.AckMessageEntry;
import io.sluice.generated.rocketmq.AckMessageRequest;
import io.sluice.generated.rocketmq.AckMessageResponse;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationRequest;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationResponse;
import io.sluice.model.Message;
import io.sluice.protocol.remoting.Mqadmin;
import io.sluice.testing.GrpcSdk;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.Transaction;
import org.apache.rocketmq.tools.command.connection.ConsumerConnectionSubCommand;
import org.apache.rocketmq.tools.command.connection.ProducerConnectionSubCommand;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of the SDK's clients. Each test has its own topic. */
class GrpcVisibilityTest {
    private static TestNode node;
    private static Http http;
    private static GrpcSdk sdk;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "grpcTraceEnable=true");
        http = Http.to(node);
        sdk = new GrpcSdk(node.namesrvAddress());
    }

    @AfterAll
    static void stop() {
        sdk.close();
        node.close();
    }

    @Test
    void theyAreInTheApiTheCliTheMetricsAndMqadmin() throws Exception {
        http.post("groups", "{'name':'caches','mode':'broadcast'}").expect(201);
        http.post("topics", "{'name':'prices'}").expect(201);
        SimpleConsumer consumer = sdk.simple("caches", "prices");
        sdk.producer("prices").send(draft("prices", "1").build());
        GrpcSdk.consume(consumer, 1);

        String id = http.get("clients?kind=grpc&group=caches").text("/items/0/id");
        assertThat(Cli.to(node).ok("client list --kind grpc")).contains(id, "grpc", "java", "prices");
        assertThat(Cli.to(node).ok("group members caches")).contains(id, "grpc");
        assertThat(http.get("/metrics").response().body()).containsPattern("sluice_connections\\S* [1-9]");
        Mqadmin mqadmin = new Mqadmin(node.namesrvAddress());
        assertThat(mqadmin.run(new ConsumerConnectionSubCommand(), "-g caches"))
                .contains(id, "JAVA", "prices *", "BROADCASTING");
        assertThat(mqadmin.run(new ProducerConnectionSubCommand(), "-g prices -t prices"))
                .contains(http.get("clients?group=prices").text("/items/0/id"));
    }

    @Test
    void theNodeReportsTheirSteps() throws Exception {
        http.post("topics", "{'name':'orders'}").expect(201);
        http.post("groups", "{'name':'billing','retryDelaysMs':[10]}").expect(201);
        Producer producer = sdk.producer("orders");
        Transaction kept = producer.beginTransaction();
        String id = producer.send(draft("orders", "a").setKeys("o-17").build(), kept)
                .getMessageId()
                .toString();
        Transaction dropped = producer.beginTransaction();
        producer.send(draft("orders", "b").setKeys("o-18").build(), dropped);
        kept.commit();
        dropped.rollback();
        sdk.push(
                "billing",
                "orders",
                message -> message.getDeliveryAttempt() == 1 ? ConsumeResult.FAILURE : ConsumeResult.SUCCESS);

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(steps("id=" + id))
                        .containsExactlyInAnyOrder(
                                "sent", "committed", "stored", "delivered", "failed", "retried", "consumed"));
        assertThat(steps("key=o-17")).isEqualTo(steps("id=" + id));
        assertThat(steps("key=o-18")).containsExactly("sent", "rolled-back");
        assertThat(http.get("trace?id=" + id).json().findValuesAsText("attempt"))
                .containsExactly("1", "1", "2", "2");
    }

    @Test
    void aGoPushConsumersExtensionIsNoFailure() {
        try (RawGrpc grpc = RawGrpc.connect(node, "slow")) {
            RawGrpc go = grpc.with("x-mq-language", "GO");
            String id = go.send(RawGrpc.message("extended", "a", system -> {})).getMessageId();
            String handle = go.awaitMessages(
                            RawGrpc.receiveFrom("slow", "extended").setAutoRenew(true))
                    .only()
                    .getReceiptHandle();

            go.call(
                    "ChangeInvisibleDuration",
                    ChangeInvisibleDurationRequest.newBuilder()
                            .setGroup(RawGrpc.named("slow"))
                            .setTopic(RawGrpc.named("extended"))
                            .setMessageId(id)
                            .setReceiptHandle(handle)
                            .setInvisibleDuration(RawGrpc.duration(RawGrpc.LONG_LEASE)),
                    ChangeInvisibleDurationResponse.getDefaultInstance());
            go.call(
                    "AckMessage",
                    AckMessageRequest.newBuilder()
                            .setGroup(RawGrpc.named("slow"))
                            .setTopic(RawGrpc.named("extended"))
                            .addEntries(AckMessageEntry.newBuilder()
                                    .setMessageId(id)
                                    .setReceiptHandle(handle)),
                    AckMessageResponse.getDefaultInstance());

            await().untilAsserted(() ->
                    assertThat(steps("id=" + id)).contains("consumed").doesNotContain("failed"));
        }
    }

    @Test
    void aStepIsUnderItsUserWhoNeedsNoRightToTheTraceTopic(@TempDir Path directory) throws Exception {
        try (GuardedNode guarded = GuardedNode.start(directory, "grpcTraceEnable=true");
                RawGrpc grpc = RawGrpc.connect(guarded.node(), "till")) {
            String id = grpc.as("owner", guarded.keyOf("owner"))
                    .send(RawGrpc.message("orders", "a", system -> {}))
                    .getMessageId();

            await().untilAsserted(() -> assertThat(
                            guarded.admin().get("trace?id=" + id).json().findValuesAsText("by"))
                    .contains(RequestContext.actor("owner", "till-owner")));
        }
    }

    @Test
    void aTraceContextAndATraceparentCarryOverToEachOther() {
        String parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        try (RawGrpc grpc = RawGrpc.connect(node, "traced");
                SluiceClient client = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver receiver =
                        client.consumer("from-grpc").subscribe("there").openReceiver()) {
            grpc.send(RawGrpc.message("there", "a", system -> system.setTraceContext(parent)));
            client.producer().sendAndAwait(Message.to("back").property("traceparent", parent));

            assertThat(grpc.awaitMessages(RawGrpc.receiveFrom("from-sluice", "back"))
                            .only()
                            .getTraceContext())
                    .isEqualTo(parent);
            Delivery delivery = receiver.receive(Duration.ofSeconds(20)).orElseThrow();
            delivery.ack().await().indefinitely();
            assertThat(delivery.properties()).containsEntry("traceparent", parent);
        }
    }

    private static List<String> steps(String query) {
        return http.get("trace?" + query).expect(200).json().findValuesAsText("kind");
    }
}
