package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.duration;
import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.generated.rocketmq.Address;
import io.sluice.generated.rocketmq.AddressScheme;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.Endpoints;
import io.sluice.generated.rocketmq.FilterExpression;
import io.sluice.generated.rocketmq.FilterType;
import io.sluice.generated.rocketmq.HeartbeatRequest;
import io.sluice.generated.rocketmq.HeartbeatResponse;
import io.sluice.generated.rocketmq.Message;
import io.sluice.generated.rocketmq.PullMessageRequest;
import io.sluice.generated.rocketmq.QueryAssignmentRequest;
import io.sluice.generated.rocketmq.QueryAssignmentResponse;
import io.sluice.generated.rocketmq.QueryRouteRequest;
import io.sluice.generated.rocketmq.QueryRouteResponse;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.Status;
import io.sluice.generated.rocketmq.Subscription;
import io.sluice.generated.rocketmq.SubscriptionEntry;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.testing.Bounds;
import io.sluice.testing.Http;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import io.vertx.core.buffer.Buffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Bad input is refused in the call's status, with its cause, and stores and creates nothing. */
class GrpcInputTest {
    private static TestNode node;
    private static RawGrpc grpc;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "maxMessageSize=1048576");
        grpc = RawGrpc.connect(node, "one");
        grpc.send("orders", "first");
    }

    @AfterAll
    static void stop() {
        grpc.close();
        node.close();
    }

    static Stream<Arguments> badMessages() {
        return Stream.of(
                Arguments.of(message("a b", "", system -> {}), Code.ILLEGAL_TOPIC, "'a b'"),
                Arguments.of(message("%DLQ%new", "", system -> {}), Code.BAD_REQUEST, "%DLQ%"),
                Arguments.of(
                        message("new", "", SystemProperties.Builder::clearMessageId), Code.ILLEGAL_MESSAGE_ID, "no id"),
                Arguments.of(
                        message("new", "", system -> {}).putUserProperties("UNIQ_KEY", "x"),
                        Code.ILLEGAL_MESSAGE_PROPERTY_KEY,
                        "UNIQ_KEY"),
                Arguments.of(
                        message("new", "", system -> {}).putUserProperties("a", "b\2TAGS\1c"),
                        Code.BAD_REQUEST,
                        "U+0002"),
                Arguments.of(
                        message("new", "", system -> {}).putUserProperties("a", "b".repeat(40_000)),
                        Code.MESSAGE_BODY_TOO_LARGE,
                        "32"),
                Arguments.of(
                        message("new", "x".repeat((1 << 20) + 1), system -> {}),
                        Code.MESSAGE_BODY_TOO_LARGE,
                        "1048576"),
                Arguments.of(
                        message("new", "x".repeat(2 << 20), system -> {}),
                        Code.MESSAGE_BODY_TOO_LARGE,
                        "over its limit"),
                Arguments.of(message("new", "", system -> system.setPriority(-1)), Code.BAD_REQUEST, "the lowest is 0"),
                Arguments.of(
                        message("new", "", system -> system.setLiteTopic("x".repeat(65))),
                        Code.ILLEGAL_LITE_TOPIC,
                        "from 1 to 64"),
                Arguments.of(
                        message(
                                "new",
                                "",
                                system -> system.getDeliveryTimestampBuilder().setSeconds(Long.MAX_VALUE)),
                        Code.ILLEGAL_DELIVERY_TIME,
                        "more than a year"),
                Arguments.of(
                        message("orders", "", system -> system.setPriority(1)),
                        Code.MESSAGE_PROPERTY_CONFLICT_WITH_TYPE,
                        "takes no PRIORITY"));
    }

    @ParameterizedTest(name = "{1}: {2}")
    @MethodSource("badMessages")
    void aBadMessageIsNotStoredAndCreatesNoTopic(Message.Builder message, Code code, String cause) {
        Status status = grpc.trySend(message).getStatus();

        assertThat(status.getCode()).as(status.getMessage()).isEqualTo(code);
        assertThat(status.getMessage()).startsWith("Not stored: ").contains(cause);
        Http.to(node).get("topics/new").expect(404);
    }

    static Stream<Arguments> badReceives() {
        FilterExpression.Builder badSql =
                FilterExpression.newBuilder().setType(FilterType.SQL).setExpression("a >");
        return Stream.of(
                Arguments.of(receiveFrom("a b", "orders"), Code.ILLEGAL_CONSUMER_GROUP),
                Arguments.of(receiveFrom("billing", ""), Code.ILLEGAL_TOPIC),
                Arguments.of(
                        receiveFrom("billing", "orders").setFilterExpression(badSql), Code.ILLEGAL_FILTER_EXPRESSION),
                Arguments.of(
                        receiveFrom("billing", "orders").setInvisibleDuration(duration(Duration.ofHours(13))),
                        Code.ILLEGAL_INVISIBLE_TIME),
                Arguments.of(receiveFrom("billing", "orders").clearInvisibleDuration(), Code.ILLEGAL_INVISIBLE_TIME));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badReceives")
    void aBadReceiveIsRefused(ReceiveMessageRequest.Builder request, Code code) {
        assertThat(grpc.receive(request).status().getCode()).isEqualTo(code);
    }

    @Test
    void oneBadMessageOfSeveralFailsAlone() {
        SendMessageRequest.Builder request = SendMessageRequest.newBuilder()
                .addMessages(message("orders", "", SystemProperties.Builder::clearMessageId))
                .addMessages(message("orders", "good", system -> {}));

        SendMessageResponse response = grpc.call("SendMessage", request, SendMessageResponse.getDefaultInstance());

        assertThat(response.getStatus().getCode()).isEqualTo(Code.MULTIPLE_RESULTS);
        assertThat(response.getEntriesList())
                .extracting(entry -> entry.getStatus().getCode())
                .containsExactly(Code.ILLEGAL_MESSAGE_ID, Code.OK);
    }

    @Test
    void aRouteGivesBackTheAddressThatWasUsedAndCreatesNothing() {
        Endpoints mapped = Endpoints.newBuilder()
                .setScheme(AddressScheme.DOMAIN_NAME)
                .addAddresses(Address.newBuilder().setHost("mq.invalid").setPort(443))
                .build();

        QueryRouteResponse route = grpc.call(
                "QueryRoute",
                QueryRouteRequest.newBuilder().setTopic(named("unsent")).setEndpoints(mapped),
                QueryRouteResponse.getDefaultInstance());

        assertThat(route.getMessageQueuesList())
                .singleElement()
                .satisfies(queue -> assertThat(queue.getBroker().getEndpoints()).isEqualTo(mapped));
        Http.to(node).get("topics/unsent").expect(404);
    }

    @Test
    void aPushConsumersReceivesAreSharedAmongItsTopics() {
        RawGrpc consumer = grpc.with("x-mq-client-id", "assigned");
        Subscription.Builder topics = Subscription.newBuilder().setGroup(named("billing"));
        QueryAssignmentRequest.Builder request = QueryAssignmentRequest.newBuilder()
                .setGroup(named("billing"))
                .setTopic(named("t0"))
                .setEndpoints(
                        Endpoints.newBuilder().addAddresses(Address.newBuilder().setHost("localhost")));

        List<Integer> receives = Bounds.many(9, number -> {
            topics.addSubscriptions(SubscriptionEntry.newBuilder().setTopic(named("t" + number)));
            consumer.handshake(Settings.newBuilder().setSubscription(topics));
            return Set.copyOf(consumer.call("QueryAssignment", request, QueryAssignmentResponse.getDefaultInstance())
                            .getAssignmentsList())
                    .size();
        });

        assertThat(receives).containsExactly(8, 4, 2, 2, 1, 1, 1, 1, 1);
    }

    @Test
    void callsThatAreNotTheProtocolsAreRefusedAndTheConnectionGoesOn() {
        HeartbeatResponse type = HeartbeatResponse.getDefaultInstance();
        Buffer compressed = RawGrpc.frame(new byte[8]).setByte(0, (byte) 1);

        assertThat(grpc.start("PullMessage", PullMessageRequest.newBuilder()).grpcStatus())
                .isEqualTo("12");
        assertThat(grpc.with("x-mq-client-id", null)
                        .call("Heartbeat", HeartbeatRequest.newBuilder(), type)
                        .getStatus()
                        .getCode())
                .isEqualTo(Code.CLIENT_ID_REQUIRED);
        assertThat(grpc.open("Heartbeat")
                        .write(RawGrpc.frame(new byte[] {-1}))
                        .end()
                        .all(type)
                        .get(0)
                        .getStatus()
                        .getMessage())
                .contains("cannot be decoded");
        assertThat(grpc.open("Heartbeat")
                        .write(Buffer.buffer(new byte[2]))
                        .end()
                        .all(type)
                        .get(0)
                        .getStatus()
                        .getMessage())
                .contains("no request");
        assertThat(grpc.with("grpc-encoding", "gzip")
                        .open("Heartbeat")
                        .write(compressed)
                        .end()
                        .all(type)
                        .get(0)
                        .getStatus()
                        .getCode())
                .isEqualTo(Code.UNSUPPORTED);
        assertThat(grpc.acknowledge("billing", "orders", "nonsense").getCode()).isEqualTo(Code.INVALID_RECEIPT_HANDLE);
        assertThat(grpc.call("Heartbeat", HeartbeatRequest.newBuilder(), type)
                        .getStatus()
                        .getCode())
                .isEqualTo(Code.OK);
    }

    @Test
    void sendsThatAreCancelledHalfWayHoldUpNoOther() {
        for (int i = 0; i < 10; i++) {
            grpc.open("SendMessage")
                    .write(RawGrpc.frame(new byte[100]).slice(0, 50))
                    .cancel();
        }

        assertThat(grpc.trySend(message("orders", "whole", system -> {}))
                        .getStatus()
                        .getCode())
                .isEqualTo(Code.OK);
    }
}
