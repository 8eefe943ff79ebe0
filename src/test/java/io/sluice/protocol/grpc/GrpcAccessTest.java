package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.duration;
import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.named;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import io.sluice.generated.rocketmq.AckMessageRequest;
import io.sluice.generated.rocketmq.Address;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationRequest;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.EndTransactionRequest;
import io.sluice.generated.rocketmq.Endpoints;
import io.sluice.generated.rocketmq.ForwardMessageToDeadLetterQueueRequest;
import io.sluice.generated.rocketmq.HeartbeatRequest;
import io.sluice.generated.rocketmq.HeartbeatResponse;
import io.sluice.generated.rocketmq.NotifyClientTerminationRequest;
import io.sluice.generated.rocketmq.Publishing;
import io.sluice.generated.rocketmq.QueryAssignmentRequest;
import io.sluice.generated.rocketmq.QueryRouteRequest;
import io.sluice.generated.rocketmq.RecallMessageRequest;
import io.sluice.generated.rocketmq.Resource;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.Settings;
import io.sluice.generated.rocketmq.Subscription;
import io.sluice.generated.rocketmq.SubscriptionEntry;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionRequest;
import io.sluice.generated.rocketmq.TelemetryCommand;
import io.sluice.testing.GrpcSdk;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.RawGrpc;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.StaticSessionCredentialsProvider;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The table of who may make each gRPC call. */
class GrpcAccessTest {
    private static final Resource ORDERS = named("orders");
    private static final Resource BILLING = named("billing");
    private static final Endpoints HERE = Endpoints.newBuilder()
            .addAddresses(Address.newBuilder().setHost("127.0.0.1").setPort(1))
            .build();

    /** No SDK makes these, and they are not served. */
    private static final Set<String> UNSERVED = Set.of("PullMessage", "UpdateOffset", "GetOffset", "QueryOffset");

    private static final Map<String, Message.Builder> FOR_ANY_USER = Map.of(
            "QueryRoute", QueryRouteRequest.newBuilder().setTopic(ORDERS).setEndpoints(HERE),
            "Heartbeat", HeartbeatRequest.newBuilder().setGroup(BILLING),
            "Telemetry",
                    TelemetryCommand.newBuilder()
                            .setSettings(Settings.newBuilder()
                                    .setPublishing(Publishing.newBuilder().addTopics(ORDERS))),
            "NotifyClientTermination",
                    NotifyClientTerminationRequest.newBuilder().setGroup(BILLING));

    private static final Map<String, Message.Builder> FOR_THE_OWNER = Map.of(
            "SendMessage",
                    SendMessageRequest.newBuilder()
                            .addMessages(message("other", "", system -> {}))
                            .addMessages(message("orders", "", system -> {})),
            "RecallMessage", RecallMessageRequest.newBuilder().setTopic(ORDERS),
            "EndTransaction", EndTransactionRequest.newBuilder().setTopic(ORDERS),
            "QueryAssignment",
                    QueryAssignmentRequest.newBuilder()
                            .setTopic(ORDERS)
                            .setGroup(BILLING)
                            .setEndpoints(HERE),
            "ReceiveMessage", receiveFrom("billing", "orders"),
            "AckMessage", AckMessageRequest.newBuilder().setTopic(ORDERS).setGroup(BILLING),
            "ChangeInvisibleDuration",
                    ChangeInvisibleDurationRequest.newBuilder().setTopic(ORDERS).setGroup(BILLING),
            "ForwardMessageToDeadLetterQueue",
                    ForwardMessageToDeadLetterQueueRequest.newBuilder()
                            .setTopic(ORDERS)
                            .setGroup(BILLING),
            "SyncLiteSubscription",
                    SyncLiteSubscriptionRequest.newBuilder().setTopic(ORDERS).setGroup(BILLING));

    private static GuardedNode guarded;
    private static RawGrpc nobody;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        guarded = GuardedNode.start(directory);
        guarded.setGrants("owner", GuardedNode.grant("topic", "other", "publish"));
        nobody = RawGrpc.connect(guarded.node(), "client");
    }

    @AfterAll
    static void stop() {
        nobody.close();
        guarded.close();
    }

    static Stream<String> calls() {
        return HeartbeatRequest.getDescriptor().getFile().getServices().get(0).getMethods().stream()
                .map(Descriptors.MethodDescriptor::getName);
    }

    @ParameterizedTest
    @MethodSource("calls")
    void eachCallIsForThoseInTheTable(String call) {
        if (UNSERVED.contains(call)) {
            assertThat(as("admin").start(call, HeartbeatRequest.newBuilder()).grpcStatus())
                    .isEqualTo("12");
            return;
        }
        Map<String, String> outcomes = new TreeMap<>();
        for (String user : List.of("admin", "owner", "stranger", "viewer")) {
            outcomes.put(user, outcomeOf(call, as(user)));
        }
        // It has the id of a client that has just been let in.
        outcomes.put("nobody", outcomeOf(call, as("owner").with("authorization", null)));

        String others = FOR_ANY_USER.containsKey(call) ? "allowed" : "FORBIDDEN";
        assertThat(outcomes)
                .isEqualTo(Map.of(
                        "admin",
                        "allowed",
                        "owner",
                        "allowed",
                        "stranger",
                        others,
                        "viewer",
                        others,
                        "nobody",
                        "UNAUTHORIZED"));
    }

    @Test
    void aWrongKeyIsRefusedAndTheSdksSignatureIsTaken() throws Exception {
        assertThat(outcomeOf("Heartbeat", nobody.as("viewer", "guess"))).isEqualTo("UNAUTHORIZED");

        try (GrpcSdk sdk = new GrpcSdk(ClientConfiguration.newBuilder()
                .setEndpoints(guarded.node().namesrvAddress())
                .setRequestTimeout(Duration.ofSeconds(20))
                .setCredentialProvider(new StaticSessionCredentialsProvider("stranger", guarded.keyOf("stranger")))
                .build())) {
            Producer producer = sdk.producer();
            producer.send(GrpcSdk.draft("other-new", "signed").build());

            assertThat(GrpcSdk.consume(sdk.simple("other-group", "other-new"), 1))
                    .extracting(GrpcSdk::text)
                    .containsExactly("signed");
            assertThatThrownBy(() -> producer.send(GrpcSdk.draft("orders", "x").build()))
                    .hasMessageContainingAll("40300", "'stranger' may not publish to the topic 'orders'");
        }
    }

    @Test
    void aHandshakeJoinsNoGroupWithoutTheRightAndAHandleWorksOnlyInItsOwnTopicAndGroup() {
        as("owner").send("orders", "private");
        String handle = as("owner")
                .awaitMessages(receiveFrom("billing", "orders").setBatchSize(1))
                .only()
                .getReceiptHandle();

        as("stranger")
                .handshake(Settings.newBuilder()
                        .setSubscription(Subscription.newBuilder()
                                .setGroup(named("other-spy"))
                                .addSubscriptions(SubscriptionEntry.newBuilder().setTopic(ORDERS))));

        assertThat(as("stranger").acknowledge("other", "other", handle).getCode())
                .isEqualTo(Code.INVALID_RECEIPT_HANDLE);
        assertThat(as("owner").acknowledge("billing", "orders", handle).getCode())
                .isEqualTo(Code.OK);
        guarded.admin().get("groups/other-spy").expect(404);
    }

    @Test
    void aReceiveThatIsWaitingGetsNothingOnceItsRightIsGone() {
        guarded.addUser(
                "temp",
                "member",
                GuardedNode.grant("topic", "temp", "consume") + "," + GuardedNode.grant("group", "temp", "consume"));
        guarded.admin().post("topics", "{'name':'temp'}").expect(201);
        RawGrpc.Stream waiting = as("temp")
                .start(
                        "ReceiveMessage",
                        receiveFrom("temp", "temp").setLongPollingTimeout(duration(Duration.ofSeconds(20))));
        await().until(() -> guarded.admin().get("groups/temp").status() == 200);

        guarded.setGrants("temp", "");
        as("admin").send("temp", "secret");

        assertThat(waiting.received().messages()).isEmpty();
    }

    private static RawGrpc as(String user) {
        return nobody.as(user, guarded.keyOf(user));
    }

    /** Every response has its status in its first field. */
    private static String outcomeOf(String call, RawGrpc caller) {
        Message.Builder request = FOR_ANY_USER.getOrDefault(call, FOR_THE_OWNER.get(call));
        assertThat(request).as("a row for " + call).isNotNull();
        Code code = caller.call(call, request, HeartbeatResponse.getDefaultInstance())
                .getStatus()
                .getCode();
        return code == Code.FORBIDDEN || code == Code.UNAUTHORIZED ? code.name() : "allowed";
    }
}
