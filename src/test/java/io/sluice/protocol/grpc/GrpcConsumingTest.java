package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.duration;
import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationRequest;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationResponse;
import io.sluice.generated.rocketmq.ClientType;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.FilterExpression;
import io.sluice.generated.rocketmq.FilterType;
import io.sluice.generated.rocketmq.HeartbeatRequest;
import io.sluice.generated.rocketmq.HeartbeatResponse;
import io.sluice.generated.rocketmq.NotifyClientTerminationRequest;
import io.sluice.generated.rocketmq.NotifyClientTerminationResponse;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.testing.Http;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Leases, members and operators' orders, through calls that an SDK makes only when something goes wrong. */
class GrpcConsumingTest {
    private static TestNode node;

    private RawGrpc grpc;
    private Http http;
    private String topic;
    private String group;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void connect(TestInfo test) {
        grpc = RawGrpc.connect(node, "one");
        http = Http.to(node);
        topic = test.getTestMethod().orElseThrow().getName();
        group = "of-" + topic;
        http.post("topics", "{'name':'%s','queues':1}".formatted(topic)).expect(201);
    }

    @AfterEach
    void disconnect() {
        grpc.close();
    }

    @Test
    void aHeldMessageBlocksOnlyItsMessageGroupAndThoseWithoutOneKeepTheirQueuesOrder() {
        http.post("groups", "{'name':'%s','fifo':true}".formatted(group)).expect(201);
        for (String body : List.of("a0", "a1", "b0")) {
            grpc.send(message(topic, body, system -> system.setMessageGroup(body.substring(0, 1))));
        }
        grpc.send(topic, "plain0", "plain1");

        RawGrpc.Received first = grpc.awaitMessages(simple());

        assertThat(first.bodies()).containsExactly("a0", "b0", "plain0");
        assertThat(grpc.receive(simple()).status().getCode()).isEqualTo(Code.MESSAGE_NOT_FOUND);
        grpc.acknowledge(
                group, topic, first.messages().get(0).getSystemProperties().getReceiptHandle());
        assertThat(grpc.awaitMessages(simple()).bodies()).containsExactly("a1");
    }

    @Test
    void aLapsedLeaseIsRefusedAndItsMessageComesAsTheNextAttempt() {
        grpc.send(topic, "slow");
        String handle = grpc.awaitMessages(simple()).only().getReceiptHandle();

        assertThat(change(handle, Duration.ZERO, false).getReceiptHandle()).isEqualTo(handle);

        assertThat(grpc.awaitMessages(simple()).only().getDeliveryAttempt()).isEqualTo(2);
        assertThat(grpc.acknowledge(group, topic, handle).getCode()).isEqualTo(Code.INVALID_RECEIPT_HANDLE);
        assertThat(change(handle, Duration.ofSeconds(1), false).getReceiptHandle())
                .isEqualTo(handle);
    }

    @Test
    void aSuspendedMessageAndOneWhoseAnswerWasLostCostNoAttempt() {
        grpc.send(topic, "again");
        grpc.awaitMessages(pushed().setAttemptId("lost"));

        SystemProperties repeated =
                grpc.awaitMessages(pushed().setAttemptId("lost")).only();
        change(repeated.getReceiptHandle(), Duration.ofMillis(1), true);

        assertThat(repeated.getDeliveryAttempt()).isEqualTo(1);
        assertThat(grpc.awaitMessages(pushed().setAttemptId("next")).only().getDeliveryAttempt())
                .isEqualTo(1);
    }

    @Test
    void aPushConsumerThatClosesGivesItsMessagesBackAndLeavesItsGroup() {
        grpc.send(topic, "unstarted");
        grpc.awaitMessages(pushed());
        assertThat(members()).containsExactly("grpc one");

        grpc.call(
                "NotifyClientTermination",
                NotifyClientTerminationRequest.newBuilder(),
                NotifyClientTerminationResponse.getDefaultInstance());

        assertThat(grpc.with("x-mq-client-id", "two")
                        .awaitMessages(pushed())
                        .only()
                        .getDeliveryAttempt())
                .isEqualTo(1);
        await().untilAsserted(() -> assertThat(members()).containsExactly("grpc two"));
    }

    /** The Node.js SDK opens a new stream if the server ends one, even after its shutdown, and then never exits. */
    @Test
    void aClientThatClosesIsLeftToEndItsOwnStream() {
        RawGrpc.Stream telemetry = grpc.handshake(Settings.newBuilder().setClientType(ClientType.PRODUCER));

        grpc.call(
                "NotifyClientTermination",
                NotifyClientTerminationRequest.newBuilder(),
                NotifyClientTerminationResponse.getDefaultInstance());
        grpc.send(topic, "a round trip later");

        assertThat(telemetry.isDone()).isFalse();
        assertThat(telemetry.end().grpcStatus()).isEqualTo("0");
    }

    @Test
    void aPushConsumerThatIsLostOrOutlastsTheTimeoutLosesItsMessages() {
        grpc.send(topic, "fatal");
        try (RawGrpc crashing = RawGrpc.connect(node, "two")) {
            crashing.awaitMessages(pushed());
        }
        subscription("{'timeoutMs':1}");

        assertThat(grpc.awaitMessages(pushed()).only().getDeliveryAttempt()).isEqualTo(2);
        assertThat(grpc.awaitMessages(pushed()).only().getDeliveryAttempt()).isEqualTo(3);
    }

    @Test
    void aCancelledReceiveTakesNothing() {
        RawGrpc.Stream waiting =
                grpc.start("ReceiveMessage", simple().setLongPollingTimeout(duration(Duration.ofSeconds(30))));
        await().until(() ->
                http.get("groups/" + group).status() == 200 && !members().isEmpty());

        waiting.cancel();
        grpc.send(topic, "kept");

        assertThat(grpc.awaitMessages(simple()).only().getDeliveryAttempt()).isEqualTo(1);
    }

    /** The Go and Rust SDKs do not repeat the id of such a receive. */
    @Test
    void aMessageWhoseAnswerWasCutOffIsNotRenewed() {
        grpc.send(message(topic, "", system -> {}).setBody(ByteString.copyFrom(new byte[3 << 20])));
        RawGrpc.Stream cutOff = grpc.open("ReceiveMessage", false)
                .write(pushed().setLongPollingTimeout(duration(Duration.ofSeconds(20)))
                        .build())
                .end();
        await().until(cutOff::isBeingAnswered);

        cutOff.cancel();

        assertThat(grpc.awaitMessages(pushed()).only().getDeliveryAttempt()).isEqualTo(2);
    }

    @Test
    void aGoPushConsumerExtendsALeaseWithAnyTimeButItsBackOff() {
        grpc.send(topic, "slow", "failing");
        RawGrpc go = grpc.with("x-mq-client-id", "two").with("x-mq-language", "GO");
        String slow = go.awaitMessages(pushed().setBatchSize(1)).only().getReceiptHandle();
        String failing = go.awaitMessages(pushed()).only().getReceiptHandle();

        change(go, slow, Duration.ofMinutes(5), false);
        change(go, failing, Duration.ofSeconds(1), false);

        assertThat(go.acknowledge(group, topic, slow).getCode()).isEqualTo(Code.OK);
        assertThat(go.acknowledge(group, topic, failing).getCode()).isEqualTo(Code.INVALID_RECEIPT_HANDLE);
    }

    /** After a reconnect a receive can come before the settings, which say whether it is a lite consumer. */
    @Test
    void aClientThatHasNotSaidItsTypeGetsNoLiteTopic() {
        topic += "-lite";
        grpc.send(message(topic, "another's", system -> system.setLiteTopic("theirs")));

        assertThat(grpc.receive(simple().setLongPollingTimeout(duration(Duration.ofMillis(300))))
                        .bodies())
                .isEmpty();

        RawGrpc.Stream waiting =
                grpc.start("ReceiveMessage", simple().setLongPollingTimeout(duration(Duration.ofSeconds(20))));
        grpc.call(
                "Heartbeat",
                HeartbeatRequest.newBuilder().setClientType(ClientType.SIMPLE_CONSUMER),
                HeartbeatResponse.getDefaultInstance());
        assertThat(waiting.received().bodies()).containsExactly("another's");
    }

    @Test
    void eachMemberGetsOnlyWhatItsFilterAcceptsAndMayChangeIt() {
        RawGrpc other = grpc.with("x-mq-client-id", "two");
        grpc.receive(tagged("a"));
        other.receive(tagged("b"));
        await().until(() -> members().size() == 2);
        Stream.of("a", "b").forEach(tag -> grpc.send(message(topic, tag, system -> system.setTag(tag))));

        assertThat(grpc.awaitMessages(tagged("a")).bodies()).containsExactly("a");
        assertThat(other.awaitMessages(tagged("b")).bodies()).containsExactly("b");

        grpc.receive(tagged("c"));
        grpc.send(message(topic, "c", system -> system.setTag("c")));
        assertThat(other.receive(tagged("b")).bodies()).isEmpty();
        assertThat(grpc.awaitMessages(tagged("c")).bodies()).containsExactly("c");
    }

    @Test
    void aGroupWhoseMembersOwnQueuesBecomesSharedAndGoesOnFromItsOffsets() {
        http.post("groups", "{'name':'%s'}".formatted(group)).expect(201);
        grpc.send(topic, "old", "new");
        subscription("{}");
        http.post("groups/%s/subscriptions/%s/reset".formatted(group, topic), "{'queue':0,'offset':1}")
                .expect(200);

        assertThat(grpc.awaitMessages(simple()).bodies()).containsExactly("new");

        assertThat(http.get("groups/" + group).text("/mode")).isEqualTo("shared");
        assertThat(http.get("audit").json().toString())
                .contains("Changed the group '" + group + "': mode.", "client one");
    }

    @Test
    void aPauseHoldsMessagesBack() {
        http.post("groups", "{'name':'%s','paused':true}".formatted(group)).expect(201);
        grpc.send(topic, "waiting");
        assertThat(grpc.receive(simple()).status().getCode()).isEqualTo(Code.MESSAGE_NOT_FOUND);
        RawGrpc.Stream waiting =
                grpc.start("ReceiveMessage", simple().setLongPollingTimeout(duration(Duration.ofSeconds(20))));

        http.call("PATCH", "groups/" + group, "{'paused':false}").expect(200);

        assertThat(waiting.received().bodies()).containsExactly("waiting");
    }

    @Test
    void aLeaseOutlastsARestartAndAWaitingReceiveIsAnsweredBeforeIt() {
        grpc.send(topic, "held");
        String handle = grpc.awaitMessages(simple()).only().getReceiptHandle();
        RawGrpc.Stream waiting =
                grpc.start("ReceiveMessage", simple().setLongPollingTimeout(duration(Duration.ofSeconds(50))));
        grpc.receive(simple());

        node.restart();

        assertThat(waiting.received().status().getCode()).isEqualTo(Code.MESSAGE_NOT_FOUND);
        try (RawGrpc again = RawGrpc.connect(node, "one")) {
            assertThat(again.acknowledge(group, topic, handle).getCode()).isEqualTo(Code.OK);
            assertThat(again.receive(simple()).bodies()).isEmpty();
        }
    }

    @Test
    void aMessageTooLargeForItsSdkIsADeadLetterAndFailsNoOther() {
        grpc.send(message(topic, "", system -> {}).setBody(ByteString.copyFrom(new byte[4 << 20])));
        grpc.send(topic, "small");
        RawGrpc nodeJs = grpc.with("x-mq-client-id", "two").with("x-mq-language", "HTTP");

        await().until(() -> nodeJs.receive(simple()).bodies().equals(List.of("small")));

        await().untilAsserted(() -> assertThat(
                        http.get("groups/" + group + "/dead-letters").json().toString())
                .contains("larger than the 4 MiB"));
    }

    @Test
    void aStreamThatIsNotReadDelaysNoOther() {
        grpc.send(message(topic, "", system -> {}).setBody(ByteString.copyFrom(new byte[3 << 20])));
        RawGrpc.Stream stalled = grpc.open("ReceiveMessage", false)
                .write(simple().setLongPollingTimeout(duration(Duration.ofSeconds(20)))
                        .build())
                .end();
        await().until(stalled::isBeingAnswered);

        grpc.send(topic, "next");

        assertThat(grpc.awaitMessages(simple()).bodies()).containsExactly("next");
        assertThat(stalled.isDone()).isFalse();
    }

    @Test
    void operatorsSeeTheClient() {
        grpc.receive(simple());

        JsonNode client = http.get("clients?kind=grpc&group=" + group).json().at("/items/0");

        assertThat(Stream.of("kind", "id", "version", "language")
                        .map(field -> client.get(field).asText()))
                .containsExactly("grpc", "one", "9.9.9", "java");
    }

    private ReceiveMessageRequest.Builder simple() {
        return receiveFrom(group, topic);
    }

    private ReceiveMessageRequest.Builder pushed() {
        return simple().setAutoRenew(true).clearInvisibleDuration();
    }

    private ReceiveMessageRequest.Builder tagged(String tag) {
        return simple().setFilterExpression(
                        FilterExpression.newBuilder().setType(FilterType.TAG).setExpression(tag));
    }

    private void subscription(String settings) {
        assertThat(http.call("PUT", "groups/%s/subscriptions/%s".formatted(group, topic), settings)
                        .status())
                .isIn(200, 201);
    }

    private List<String> members() {
        return http.get("groups/" + group + "/members")
                .json()
                .get("members")
                .valueStream()
                .map(member ->
                        member.get("kind").asText() + " " + member.get("id").asText())
                .toList();
    }

    private ChangeInvisibleDurationResponse change(String handle, Duration duration, boolean suspend) {
        return change(grpc, handle, duration, suspend);
    }

    private ChangeInvisibleDurationResponse change(RawGrpc client, String handle, Duration duration, boolean suspend) {
        return client.call(
                "ChangeInvisibleDuration",
                ChangeInvisibleDurationRequest.newBuilder()
                        .setGroup(named(group))
                        .setTopic(named(topic))
                        .setReceiptHandle(handle)
                        .setInvisibleDuration(duration(duration))
                        .setSuspend(suspend),
                ChangeInvisibleDurationResponse.getDefaultInstance());
    }
}
