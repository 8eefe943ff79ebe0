package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.PutTopic;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.HeartbeatRequest;
import io.sluice.generated.rocketmq.HeartbeatResponse;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionRequest;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionResponse;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.model.Queues;
import io.sluice.node.internal.Machine;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.testing.Bounds;
import io.sluice.testing.Http;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import io.sluice.thread.BrokerClock;
import io.sluice.thread.MonotonicClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens as the broker's time passes, which these tests move. */
class GrpcTimeTest {
    private final AtomicLong aheadMs = new AtomicLong();
    private TestNode node;
    private RawGrpc grpc;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(
                directory,
                Machine.local().disk(),
                new BrokerClock.Source(
                        () -> System.currentTimeMillis() + aheadMs.get(),
                        () -> MonotonicClock.nowMs() + aheadMs.get()));
        grpc = RawGrpc.connect(node, "one");
    }

    @AfterEach
    void stop() {
        grpc.close();
        node.close();
    }

    @Test
    void aPushConsumersLeaseIsRenewedAndItsFirstHandleStaysGood() {
        grpc.send("orders", "slow");
        SystemProperties held = grpc.awaitMessages(
                        receiveFrom("billing", "orders").setAutoRenew(true))
                .only();
        Catalog catalog = node.broker().catalog().current();
        GroupQueue queue = new GroupQueue(
                catalog.findGroup("billing").id(),
                new QueueKey(catalog.findTopic("orders").id(), held.getQueueId()));
        Callable<Long> untilMs =
                () -> node.broker().store().leases().of(queue).leases().get(0L).untilMs();
        long firstMs = System.currentTimeMillis() + LeaseRenewer.LEASE_MS;

        aheadMs.set(10_000);
        await().atMost(Duration.ofSeconds(20)).until(untilMs, renewedMs -> renewedMs > firstMs);
        aheadMs.set(25_000);

        assertThat(grpc.receive(receiveFrom("billing", "orders")
                                .setLongPollingTimeout(RawGrpc.duration(Duration.ofMillis(500))))
                        .messages())
                .isEmpty();
        assertThat(grpc.acknowledge("billing", "orders", held.getReceiptHandle())
                        .getCode())
                .isEqualTo(Code.OK);
    }

    @Test
    void liteTopicsThatNobodyWantsAreCountedAsSkippedOnceTheyFillTheirQueueButASlowMembersAreKept() {
        Http http = Http.to(node);
        node.broker()
                .catalog()
                .submit(new PutTopic(
                        "chats",
                        "broker-a",
                        Queues.of(1),
                        io.sluice.model.MessageType.LITE,
                        RequestContext.now("test", "")))
                .join();
        RawGrpc slow = subscribed("slow");
        RawGrpc quick = subscribed("quick");
        slow.receive(receiveFrom("gateway", "chats"));
        sendTo("slow", 1);
        IntStream.range(0, 11).forEach(round -> sendTo("unread", 1000));
        sendTo("quick", 1);
        assertThat(quick.receive(receiveFrom("gateway", "chats")
                                .setLongPollingTimeout(RawGrpc.duration(Duration.ofSeconds(2))))
                        .messages())
                .isEmpty();

        for (int step = 0; step < 3; step++) {
            aheadMs.addAndGet(25_000);
            slow.call("Heartbeat", HeartbeatRequest.newBuilder(), HeartbeatResponse.getDefaultInstance());
            if (step < 2) {
                assertThat(quick.receive(receiveFrom("gateway", "chats")).messages())
                        .isEmpty();
            }
        }

        assertThat(quick.awaitMessages(receiveFrom("gateway", "chats")).bodies())
                .containsExactly("quick");
        assertThat(slow.awaitMessages(receiveFrom("gateway", "chats")).bodies()).containsExactly("slow");
        await().untilAsserted(() -> assertThat(http.get("groups/gateway/lag")
                        .json()
                        .findValue("skipped")
                        .asInt())
                .isBetween(9_999, 11_000));
    }

    private RawGrpc subscribed(String child) {
        RawGrpc member = grpc.with("x-mq-client-id", child);
        member.call(
                "SyncLiteSubscription",
                SyncLiteSubscriptionRequest.newBuilder()
                        .setTopic(named("chats"))
                        .addLiteTopicSet(child),
                SyncLiteSubscriptionResponse.getDefaultInstance());
        return member;
    }

    private void sendTo(String child, int count) {
        SendMessageRequest.Builder request = SendMessageRequest.newBuilder()
                .addAllMessages(Bounds.many(
                        count,
                        number -> message("chats", child, system -> system.setLiteTopic(child))
                                .build()));
        assertThat(grpc.call("SendMessage", request, SendMessageResponse.getDefaultInstance())
                        .getStatus()
                        .getCode())
                .isEqualTo(Code.OK);
    }
}
