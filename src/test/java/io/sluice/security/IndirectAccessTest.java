package io.sluice.security;

import static io.sluice.testing.GuardedNode.grant;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.RequestProperties;
import io.sluice.model.StartAt;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.wire.Body;
import io.sluice.wire.call.Authenticate;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Challenge;
import io.sluice.wire.call.RecordBody;
import io.sluice.wire.call.RegisterProducer;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests that are allowed for one purpose, and must not serve another. */
class IndirectAccessTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int RESET_OFFSETS = 222;

    private static GuardedNode node;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        node = GuardedNode.start(directory, "proxyAllowedUrls=http://127.0.0.1:9/");
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void aGroupsOwnerCannotHaveATopicPostedThatItMayNotRead() throws IOException {
        Http stranger = node.as("stranger");
        stranger.post("groups", "{'name':'other-group'}").expect(201);
        try (RawClient client = connect()) {
            Frame reset =
                    client.request(RESET_OFFSETS, new byte[0], "group=other-group", "topic=orders", "timestamp=0");
            assertThat(client.call(signed(reset, "stranger")).remark()).contains("consume from the topic 'orders'");
        }

        node.admin().call("PUT", "groups/other-group/subscriptions/orders", "{}");

        for (String change : List.of("{'mode':'proxy'}", "{'proxyUrl':'http://127.0.0.1:9/'}")) {
            stranger.call("PATCH", "groups/other-group", change).expectProblem(403, "DENIED");
        }
        stranger.call("PATCH", "groups/other-group", "{'maxMembers':3}").expect(200);
    }

    @Test
    void aRetryDoesNotSubscribeItsGroupToATopicThatItsSenderMayNotRead() throws IOException {
        node.as("stranger").post("groups", "{'name':'other-retrying'}").expect(201);
        try (RawClient client = connect()) {
            Frame retry = client.sendRequest("%RETRY%other-retrying", 0, new byte[1]);
            retry.fields().put("i", "RETRY_TOPIC\1orders");

            assertThat(client.call(signed(retry, "stranger")).remark()).contains("consume from the topic 'orders'");
        }
        node.admin().get("groups/other-retrying/subscriptions/orders").expect(404);
    }

    @Test
    void anExplanationShowsOthersAuditEntriesOnlyToViewersAndOwnersAndNothingOfAUserWithThatName() {
        assertThat(node.as("stranger")
                        .get("topics/orders/explanation")
                        .json()
                        .get("history")
                        .findValuesAsText("actor"))
                .allMatch(actor -> actor.startsWith("stranger"));
        assertThat(node.as("viewer").get("topics/viewer/explanation").json().get("history"))
                .isEmpty();
        assertThat(node.as("owner")
                        .get("topics/orders/explanation")
                        .json()
                        .get("history")
                        .findValuesAsText("actor"))
                .anyMatch(actor -> actor.startsWith("admin"));
    }

    @Test
    void theRightToCreateDoesNotMakeOwners() {
        node.addUser("maker", "member", grant("topic", "*", "create") + "," + grant("group", "*", "create"));
        for (String kind : List.of("topics", "groups")) {
            node.as("maker").post(kind, "{'name':'made','owners':['maker']}").expectProblem(403, "DENIED");
            node.as("maker").post(kind, "{'name':'made'}").expect(201);
            node.as("stranger")
                    .post(kind, "{'name':'other-made','owners':['maker']}")
                    .expect(201);
        }
    }

    @Test
    void whoeverReadsARequestCannotTakeItsReply() throws Exception {
        node.admin().post("topics", "{'name':'asked'}").expect(201);
        ConsumerOptions earliest = ConsumerOptions.defaults().startAt(StartAt.EARLIEST);
        try (SluiceClient client = node.client("admin");
                BlockingReceiver requests =
                        client.consumer("answers", earliest).subscribe("asked").openReceiver();
                RawClient reader = connect()) {
            CompletableFuture<Message> reply = client.producer()
                    .request(Message.to("asked").body("?"), PATIENCE)
                    .subscribeAsCompletionStage();
            Delivery request = requests.receive(PATIENCE).orElseThrow();
            Challenge challenge = RecordBody.reader(Challenge.class)
                    .apply(reader.call(Call.CHALLENGE, Body.EMPTY).body());
            reader.call(Call.AUTHENTICATE, new Authenticate("viewer", challenge.proofWith(node.keyOf("viewer"))));
            RegisterProducer claim =
                    new RegisterProducer(List.of(), request.properties().get(RequestProperties.REPLY_TO));
            assertThat(reader.call(Call.REGISTER_PRODUCER, claim).code()).isZero();

            client.producer().reply(request, new byte[] {7}).await().atMost(PATIENCE);

            assertThat(reply.get().body()).containsExactly(7);
            request.ack().await().atMost(PATIENCE);
        }
    }

    @Test
    void aDenialOfPublishingAlsoDeniesMakingASendToken() {
        node.addUser("gagged", "member", "{'on':'topic','pattern':'own','rights':['publish'],'deny':true}");
        node.admin().post("topics", "{'name':'own','owners':['gagged']}").expect(201);

        node.as("gagged").post("topics/own/send-token", "{}").expectProblem(403, "DENIED");
    }

    @Test
    void aSendToARetryTopicCountsAgainstItsUsersQuota() throws IOException {
        node.addUser("retrier", "member", grant("group", "billing", "consume"));
        node.admin().call("PUT", "groups/billing/subscriptions/orders", "{}");
        node.admin()
                .call("PUT", "quotas/user:retrier", "{'bytesPerSecond':100}")
                .expect(200);
        try (RawClient client = connect()) {
            Frame first = client.call(signed(client.sendRequest("%RETRY%billing", 0, new byte[10_000]), "retrier"));
            Frame second = client.call(signed(client.sendRequest("%RETRY%billing", 0, new byte[1]), "retrier"));

            assertThat(first.code()).isZero();
            assertThat(second.remark()).contains("quota");
        }
    }

    @Test
    void aConnectionThatNeverSaysWhoItIsIsClosed() throws IOException {
        try (RawClient client = connect()) {
            for (int i = 0; i < 256; i++) {
                assertThat(client.call(Call.CHALLENGE, Body.EMPTY).code()).isZero();
            }
            client.write(client.sendRequest("orders", 0, new byte[1]));

            assertThat(client.isClosedByPeer()).isTrue();
        }
    }

    @Test
    void aTokenThatIsGivenAsANameIsNotRepeated() {
        String token = node.admin().post("users/owner/tokens", "{}").text("/token");

        Http.Answer refusal = node.nobody()
                .with("Authorization", GuardedNode.basic(token, ""))
                .get("topics");

        assertThat(refusal.expect(401).text("/detail"))
                .contains("sluice-user.owner")
                .doesNotContain(token.substring(0, 21));
    }

    private static RawClient connect() throws IOException {
        return new RawClient(node.node().brokerPort());
    }

    private static Frame signed(Frame request, String user) {
        return GuardedNode.signed(request, user, node.keyOf(user));
    }
}
