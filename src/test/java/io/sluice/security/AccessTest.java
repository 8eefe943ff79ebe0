package io.sluice.security;

import static io.sluice.testing.GuardedNode.grant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.ClientOptions;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.ClientHealth;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.SendFailure;
import io.sluice.model.StartAt;
import io.sluice.testing.Events;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** What users may do, over HTTP and with Sluice's client. */
class AccessTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static Path data;
    private static GuardedNode node;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        data = directory;
        node = GuardedNode.start(directory);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void theFirstAdminIsInAFileOfItsOwnersAndIsMadeOnlyOnce() throws IOException {
        Path file = data.resolve("admin.credentials");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");
        Files.delete(file);

        node.node().restart();

        assertThat(file).doesNotExist();
        node.as("owner").get("topics/orders").expect(200);
        node.admin().call("DELETE", "users/admin", "").expectProblem(409, "IN_USE");
        node.admin().call("PATCH", "users/admin", "{'role':'viewer'}").expectProblem(409, "IN_USE");
    }

    @Test
    void aFirstSendNeedsTheRightToCreateAndIsAuditedUnderItsUser() {
        node.addUser("shop", "member", grant("topic", "shop-*", "publish"));
        try (SluiceClient client = node.client("shop")) {
            assertThatThrownBy(() ->
                            client.producer().sendAndAwait(Message.to("shop-1").body("x")))
                    .isInstanceOfSatisfying(SendFailure.class, AccessTest::isDenial)
                    .hasMessageContaining("'shop' may not create the topic 'shop-1'");
            await().until(() -> node.admin()
                    .get("topics/shop-1/explanation")
                    .text("/summary")
                    .contains("'shop' may not create"));
            node.as("shop").post("topics/shop-1/messages", "{'body':'x'}").expectProblem(403, "DENIED");
            node.as("shop").post("topics", "{'name':'shop-1'}").expectProblem(403, "DENIED");
            node.as("shop").post("groups", "{'name':'shop-1'}").expectProblem(403, "DENIED");

            node.setGrants("shop", grant("topic", "shop-*", "publish", "create"));
            client.producer().sendAndAwait(Message.to("shop-1").body("x"));
        }

        JsonNode audit = node.admin().get("audit?subject=shop-1").json();
        assertThat(audit.findValuesAsText("action")).startsWith("create-topic").contains("deny");
        assertThat(audit.findValuesAsText("actor")).allMatch(actor -> actor.startsWith("shop"));
    }

    @Test
    void aWrongKeyOrNoneFailsASendAtOnce() {
        ClientOptions options = ClientOptions.of(node.node().namesrvAddress());
        for (ClientOptions wrong : List.of(options, options.credentials("owner", "not-the-key"))) {
            try (SluiceClient client = SluiceClient.create(wrong)) {
                assertThatThrownBy(() -> client.producer()
                                .sendAndAwait(Message.to("orders").body("x")))
                        .isInstanceOfSatisfying(
                                SendFailure.class,
                                failure -> assertThat(failure.code()).isEqualTo(ErrorCode.UNAUTHENTICATED));
                ClientHealth health = client.health().await().indefinitely();
                assertThat(health.state()).isEqualTo(ClientHealth.State.DISCONNECTED);
                assertThat(health.problems()).singleElement().asString().containsAnyOf("key", "credentials");
            }
            assertThat(wrong.toString()).doesNotContain("not-the-key");
        }
        try (SluiceClient client = node.client("stranger")) {
            assertThat(client.health().await().indefinitely().problems()).isEmpty();
        }
    }

    @Test
    void revokingEndsAnOpenTailAndStopsAConsumerUntilItIsGrantedAgain() throws Exception {
        String both = grant("topic", "other", "consume") + "," + grant("group", "readers", "consume");
        node.addUser("reader", "member", both);
        node.admin().post("topics/other/messages", "{'body':'first'}").expect(200);
        try (SluiceClient client = node.client("reader");
                Events tail = new Events(node.as("reader").request("topics/other/tail"))) {
            AssertSubscriber<Delivery> consumer = client.consumer(
                            "readers", ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                    .subscribe("other")
                    .deliveries()
                    .subscribe()
                    .withSubscriber(AssertSubscriber.create(100));
            consumer.awaitItems(1, PATIENCE);

            node.setGrants("reader", grant("group", "readers", "consume"));

            await().until(() -> node.admin()
                    .get("groups/readers/members")
                    .json()
                    .get("members")
                    .isEmpty());
            assertThatThrownBy(tail::next).isInstanceOf(IOException.class);
            node.admin().post("topics/other/messages", "{'body':'second'}").expect(200);
            await().until(() -> node.admin()
                    .get("audit?actor=reader&action=deny")
                    .response()
                    .body()
                    .contains("consume from"));
            assertThat(consumer.getItems()).hasSize(1);

            node.setGrants("reader", both);
            await().atMost(PATIENCE).until(() -> consumer.getItems().size() > 1);
        }
    }

    @Test
    void grantsHoldOnlyFromTheirNetworksAndADenialBeatsThem() {
        String near = "{'on':'topic','pattern':'o*','rights':['consume'],'networks':['127.0.0.0/8']}";
        String far = "{'on':'topic','pattern':'*','rights':['publish'],'networks':['10.0.0.0/8']}";
        node.addUser(
                "roamer",
                "member",
                near + "," + far + ",{'on':'topic','pattern':'orders','rights':['consume'],'deny':true}");
        Http roamer = node.as("roamer");

        roamer.get("topics/other/messages?queue=0").expect(200);
        roamer.get("topics/orders/messages?queue=0").expect(403);
        roamer.post("topics/other/messages", "{'body':'x'}").expect(403);

        node.admin()
                .call("PATCH", "users/roamer", "{'networks':['10.0.0.0/8']}")
                .expect(200);
        assertThat(roamer.get("topics").expect(403).text("/detail")).contains("may not connect from 127.0.0.1");
    }

    @Test
    void noPatternReachesTracesOrAnotherGroupsRetriesAndDeadLetters() {
        node.addUser("greedy", "member", grant("topic", "*", "administer"));
        Http greedy = node.as("greedy");

        for (String topic : List.of("RMQ_SYS_TRACE_TOPIC", "%25DLQ%25billing", "%25RETRY%25billing")) {
            greedy.get("topics/" + topic + "/messages?queue=0").expect(403);
        }
        greedy.call("PATCH", "topics/TBW102", "{'queues':1}").expect(403);
        greedy.post("topics/RMQ_SYS_TRACE_TOPIC/messages", "{'body':'x'}").expect(403);
        node.as("owner").get("groups/billing/dead-letters").expect(200);
    }

    @Test
    void aViewerChangesNothingWhateverItIsGranted() {
        node.addUser("auditor", "viewer", grant("topic", "*", "administer") + "," + grant("group", "*", "administer"));
        Http auditor = node.as("auditor");

        auditor.get("topics/orders/messages?queue=0").expect(200);
        auditor.post("topics/orders/messages", "{'body':'x'}").expect(403);
        auditor.post("groups/billing/subscriptions/orders/receive", "{}").expect(403);
        auditor.call("DELETE", "topics/orders", "").expect(403);
    }

    @Test
    void aTokenWorksUntilItExpiresOrIsRevoked() {
        Http.Answer lasting =
                node.admin().post("users/owner/tokens", "{'label':'deploys'}").expect(200);
        Http.Answer brief =
                node.admin().post("users/owner/tokens", "{'validForMs':1}").expect(200);

        assertThat(bearer(lasting).get("session").text("/user")).isEqualTo("owner");
        await().until(() -> bearer(brief).get("topics").status() == 401);
        node.admin()
                .call("DELETE", "users/owner/tokens/" + lasting.text("/id"), "")
                .expect(204);
        bearer(lasting).get("topics").expectProblem(401, "UNAUTHENTICATED");
    }

    @Test
    void aSendTokenSendsToItsTopicAloneAndTheLastOneHasItsGrace() {
        Http owner = node.as("owner");
        Http.Answer first = owner.post("topics/orders/send-token", "{}").expect(200);
        Http.Answer second =
                owner.post("topics/orders/send-token", "{'graceMs':600000}").expect(200);
        ClientOptions options = ClientOptions.of(node.node().namesrvAddress());

        bearer(first).post("topics/orders/messages", "{'body':'x'}").expect(200);
        bearer(second).post("topics/other/messages", "{'body':'x'}").expect(403);
        bearer(second).get("topics/orders/messages?queue=0").expect(403);
        bearer(second).get("topics").expect(403);
        try (SluiceClient client =
                SluiceClient.create(options.credentials(second.text("/accessKey"), second.text("/token")))) {
            assertThat(client.producer()
                            .sendAndAwait(Message.to("orders").body("x"))
                            .topic())
                    .isEqualTo("orders");
        }

        owner.post("topics/orders/send-token", "{}").expect(200);
        bearer(first).post("topics/orders/messages", "{'body':'x'}").expect(401);
        bearer(second).post("topics/orders/messages", "{'body':'x'}").expect(401);
    }

    @Test
    void aSendTokenGoesWithItsTopic() {
        node.admin().post("topics", "{'name':'brief'}").expect(201);
        Http.Answer token = node.admin().post("topics/brief/send-token", "{}").expect(200);
        node.admin().call("DELETE", "topics/brief", "").expect(204);
        node.admin().post("topics", "{'name':'brief'}").expect(201);

        bearer(token).post("topics/brief/messages", "{'body':'x'}").expect(401);
    }

    @Test
    void aLoginSetsACookieThatOtherSitesCannotUseAndThatANewPasswordEnds() {
        node.addUser("ada", "member", "");
        node.admin()
                .call("PUT", "users/ada/password", "{'password':'too short'}")
                .expect(400);
        node.admin()
                .call("PUT", "users/ada/password", "{'password':'long enough'}")
                .expect(200);
        node.nobody().post("session", "{'name':'ada','password':'another one'}").expect(401);
        String cookie = node.nobody()
                .post("session", "{'name':'ada','password':'long enough'}")
                .expect(200)
                .header("Set-Cookie");
        Http ada = node.nobody().with("Cookie", cookie.split(";")[0]);

        assertThat(cookie).containsIgnoringCase("HttpOnly").contains("SameSite=Strict");
        ada.get("topics").expect(200);
        ada.with("Origin", "http://elsewhere.example").get("topics").expect(403);
        ada.call("PUT", "users/ada/password", "{'password':'a stolen session'}").expect(403);
        ada.call("PUT", "users/ada/password", "{'password':'the next one','current':'long enough'}")
                .expect(200);
        ada.get("topics").expect(401);
    }

    @Test
    void guessingIsThrottledForThatNameAlone() {
        node.addUser("target", "member", "");
        Http guesser = node.nobody().with("Authorization", GuardedNode.basic("target", "a guess"));
        for (int guess = 0; guess < LoginThrottle.MAX_FOR_ONE_NAME; guess++) {
            guesser.get("topics").expect(401);
        }

        guesser.get("topics").expect(429);
        node.as("target").get("topics").expect(429);
        node.as("owner").get("topics").expect(200);
    }

    @Test
    void noSecretIsShownAgainOrReachesTheLog() throws IOException {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        Logger root = (Logger) LoggerFactory.getLogger("io.sluice");
        Level before = root.getLevel();
        log.start();
        root.addAppender(log);
        root.setLevel(Level.DEBUG);
        List<String> secrets =
                new ArrayList<>(List.of(node.keyOf("admin"), node.first().getProperty("password"), "mistyped-key"));
        secrets.add(node.admin().post("users", "{'name':'keeper'}").expect(201).text("/secretKey"));
        secrets.add(node.admin()
                .call("PATCH", "users/keeper", "{'newSecretKey':true}")
                .text("/secretKey"));
        secrets.add(node.admin().post("users/keeper/tokens", "{}").text("/token"));
        secrets.add(node.admin().post("topics/other/send-token", "{}").text("/token"));
        node.nobody()
                .with("Authorization", GuardedNode.basic("keeper", "mistyped-key"))
                .get("topics")
                .expect(401);
        StringBuilder shown = new StringBuilder();
        for (String path : List.of(
                "users", "users/keeper", "audit?limit=1000", "config", "/metrics", "manifest", "topics/other")) {
            shown.append(node.admin().get(path).expect(200).response().body());
        }
        shown.append(node.admin()
                .call("PATCH", "users/keeper?dryRun=true", "{'secretKey':'mistyped-key'}")
                .response()
                .body());
        root.setLevel(before);
        root.detachAppender(log);
        log.list.forEach(event -> shown.append(event.getFormattedMessage()));

        assertThat(shown.toString())
                .contains("It has a new secret key")
                .doesNotContain(secrets)
                .doesNotContain("pbkdf2");
    }

    private static Http bearer(Http.Answer issued) {
        return node.nobody().with("Authorization", "Bearer " + issued.text("/token"));
    }

    private static void isDenial(SendFailure failure) {
        assertThat(failure.code()).isEqualTo(ErrorCode.DENIED);
        assertThat(failure.outcome()).isEqualTo(SendFailure.Outcome.NOT_STORED);
    }
}
