package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.duration;
import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.HeartbeatRequest;
import io.sluice.generated.rocketmq.HeartbeatResponse;
import io.sluice.generated.rocketmq.LiteSubscriptionAction;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.Status;
import io.sluice.generated.rocketmq.Subscription;
import io.sluice.generated.rocketmq.SubscriptionEntry;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionRequest;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionResponse;
import io.sluice.heap.HeapLimit;
import io.sluice.testing.Bounds;
import io.sluice.testing.Http;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import io.vertx.core.buffer.Buffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrpcLimitsTest {
    private static final ReceiveMessageRequest.Builder WAITING =
            receiveFrom("billing", "unsent").setLongPollingTimeout(duration(Duration.ofSeconds(50)));

    private static TestNode node;
    private RawGrpc grpc;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void connect() {
        grpc = RawGrpc.connect(node, "one");
    }

    @AfterEach
    void disconnect() {
        grpc.close();
    }

    @Test
    void waitingReceivesLeaveStreamsForOtherCalls() {
        List<RawGrpc.Stream> waiting = Bounds.many(768, number -> grpc.start("ReceiveMessage", WAITING));

        assertThat(grpc.receive(WAITING).status().getCode()).isEqualTo(Code.MESSAGE_NOT_FOUND);

        assertThat(waiting).noneMatch(RawGrpc.Stream::isDone);
        assertThat(grpc.maxStreams()).isEqualTo(1024);
    }

    @Test
    void callsThatDoNotFitTheHeapAreRefusedAndOtherClientsGoOn() {
        List<RawGrpc> crowd = new ArrayList<>();
        try {
            Status status;
            do {
                assertThat(crowd).hasSizeLessThan(HeapLimit.GRPC_CALLS.max() / 380 + 1);
                RawGrpc busy = RawGrpc.connect(node, "busy");
                crowd.add(busy);
                Bounds.many(380, number -> busy.start("ReceiveMessage", WAITING));
                status = busy.trySend(message("orders", "x", system -> {})).getStatus();
            } while (status.getCode() == Code.OK);

            assertThat(status.getCode()).isEqualTo(Code.TOO_MANY_REQUESTS);
            assertThat(status.getMessage())
                    .startsWith("Not stored: There is no room for this call")
                    .contains("-Xmx");
            grpc.send("orders", "from a quiet client");
        } finally {
            crowd.forEach(RawGrpc::close);
        }
        await().until(() -> subscribeToLiteTopics(2000) == Code.OK);
    }

    @Test
    void aSendOverAQuotaIsThrottledOnceItsClientIsReadAgain() {
        grpc.send("rationed", "first");
        Http.to(node)
                .call("PUT", "quotas/topic:rationed", "{'bytesPerSecond':10}")
                .expect(200);
        grpc.send("rationed", "x".repeat(1000));

        RawGrpc.Stream held = grpc.start(
                "SendMessage", SendMessageRequest.newBuilder().addMessages(message("rationed", "x", system -> {})));

        assertThat(held.all(SendMessageResponse.getDefaultInstance())
                        .get(0)
                        .getStatus()
                        .getCode())
                .isEqualTo(Code.TOO_MANY_REQUESTS);
    }

    @Test
    void largeSendsAreReadTwoAtATimeAndHoldUpNoSmallOne() {
        Buffer large = RawGrpc.frame(SendMessageRequest.newBuilder()
                .addMessages(message("sizes", "x".repeat(200_000), system -> {}))
                .build()
                .toByteArray());
        List<RawGrpc.Stream> begun =
                Bounds.many(2, number -> grpc.open("SendMessage").write(large.getBuffer(0, 30_000)));
        grpc.send("sizes", "after two that have begun");

        RawGrpc.Stream third = grpc.open("SendMessage").write(large).end();
        Bounds.many(20, number -> grpc.send(message("sizes", "after the third", system -> {})));
        assertThat(third.isDone()).isFalse();

        begun.get(0).write(large.getBuffer(30_000, large.length())).end();
        assertThat(List.of(begun.get(0), third))
                .map(send -> send.all(SendMessageResponse.getDefaultInstance())
                        .get(0)
                        .getStatus()
                        .getCode())
                .containsOnly(Code.OK);
    }

    @Test
    void clientsOfAConnection() {
        List<Code> codes = Bounds.many(
                257,
                number -> grpc.with("x-mq-client-id", "c" + number)
                        .call("Heartbeat", HeartbeatRequest.newBuilder(), HeartbeatResponse.getDefaultInstance())
                        .getStatus()
                        .getCode());

        assertThat(codes.indexOf(Code.BAD_REQUEST)).isEqualTo(256);
    }

    @Test
    void topicsAndLiteTopicsOfAConsumer() {
        Subscription.Builder topics = Subscription.newBuilder().setGroup(named("wide"));
        Bounds.many(
                1000,
                number -> topics.addSubscriptions(SubscriptionEntry.newBuilder().setTopic(named("t" + number))));
        grpc.handshake(Settings.newBuilder().setSubscription(topics));

        assertThat(grpc.receive(receiveFrom("wide", "t999")).status().getCode()).isEqualTo(Code.MESSAGE_NOT_FOUND);
        assertThat(grpc.receive(receiveFrom("wide", "t1000")).status().getMessage())
                .contains("at most 1000 topics");
        assertThat(subscribeToLiteTopics(2000)).isEqualTo(Code.OK);
        assertThat(subscribeToLiteTopics(2001)).isEqualTo(Code.LITE_SUBSCRIPTION_QUOTA_EXCEEDED);
    }

    @Test
    void messagesOfASend() {
        IntFunction<Status> send = count -> grpc.call(
                        "SendMessage",
                        SendMessageRequest.newBuilder()
                                .addAllMessages(Bounds.many(
                                        count,
                                        number -> message("many", "", system -> {})
                                                .build())),
                        SendMessageResponse.getDefaultInstance())
                .getStatus();

        assertThat(send.apply(1000).getCode()).isEqualTo(Code.OK);
        assertThat(send.apply(1001).getMessage()).contains("from 1 to 1000 messages");
    }

    @Test
    void aClientThatTakesNoneOfItsAnswersStopsGettingMessages() {
        for (int i = 0; i < 12; i++) {
            grpc.send(message("large", "x".repeat(3 << 20), system -> {}));
        }
        ReceiveMessageRequest one = receiveFrom("stalled", "large")
                .setBatchSize(1)
                .setLongPollingTimeout(duration(Duration.ofSeconds(20)))
                .build();
        for (int i = 0; i < 6; i++) {
            await().pollInterval(Duration.ofMillis(10))
                    .until(grpc.open("ReceiveMessage", false).write(one).end()::isBeingAnswered);
        }

        assertThat(grpc.receive(receiveFrom("stalled", "large")).messages()).isEmpty();
        assertThat(grpc.with("x-mq-client-id", "two")
                        .awaitMessages(one.toBuilder())
                        .messages())
                .hasSize(1);
    }

    private Code subscribeToLiteTopics(int count) {
        return grpc.call(
                        "SyncLiteSubscription",
                        SyncLiteSubscriptionRequest.newBuilder()
                                .setAction(LiteSubscriptionAction.COMPLETE_ADD)
                                .addAllLiteTopicSet(Bounds.many(count, "%064d"::formatted)),
                        SyncLiteSubscriptionResponse.getDefaultInstance())
                .getStatus()
                .getCode();
    }
}
