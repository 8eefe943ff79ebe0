package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Cli;
import io.sluice.cli.call.AdminClient;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.Seeder;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A destructive call that carries its preview's bounds touches nothing beyond them. Each test has names of its own. */
class PreviewBoundsTest {
    private static final String ALL = "{'all':true}";
    private static final String TO_THE_END = "{'to':'latest'}";
    private static TestNode node;
    private static Http http;
    private static Seeder seed;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "transactionTimeOut=1ms", "transactionCheckMax=0");
        http = Http.to(node);
        seed = new Seeder(http);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void laterDeadLettersAreLeft() {
        seed.createPair("letters");
        seed.addDeadLetters("letters", 3);
        String discard = "groups/letters/dead-letters/discard";
        Http.Answer preview = preview("POST", discard, ALL);
        seed.addDeadLetters("letters", 20);

        assertThat(preview.text("/losses/0")).isEqualTo("3 dead letters would be destroyed.");
        assertThat(confirm("POST", discard, ALL, preview).text("/count")).isEqualTo("3");
        assertThat(confirm("POST", discard, ALL, preview).text("/passedOver/0/kind"))
                .isEqualTo("none-match");
        assertThat(seed.deadLetters("letters")).isEqualTo(20);
    }

    @Test
    void boundsConfirmOnlyTheirOwnChange() {
        seed.createPair("own");
        seed.addDeadLetters("own", 2);
        String discard = "groups/own/dead-letters/discard";
        Http.Answer ofOne = preview("POST", discard, "{'ids':['broker-a:0']}");

        confirm("POST", discard, ALL, ofOne).expectProblem(412, "STALE_PREVIEW");
        confirm("POST", discard, ALL, preview("POST", "groups/own/dead-letters/resend", ALL))
                .expectProblem(412, "STALE_PREVIEW");
        confirm("DELETE", "groups/own", "", ofOne).expectProblem(412, "STALE_PREVIEW");
        confirm("PATCH", "groups/own", "{'paused':true}", ofOne).expectProblem(400, "INVALID_REQUEST");
        for (String garbled : List.of("", "x", ofOne.text("/bounds") + ",", ofOne.text("/bounds") + ",broker-a:9:9")) {
            assertThat(http.post(discard + "?bounds=" + garbled, ALL)
                            .expect(400)
                            .text("/field"))
                    .isEqualTo("bounds");
        }
        assertThat(seed.deadLetters("own")).isEqualTo(2);
    }

    @Test
    void transactionsThatGotStuckLaterAreLeftAndADecidedOneSaysHow() {
        seed.createTopic("half");
        seed.addStuckTransactions(node, "half", 1);
        String stuck = "{'stuck':true,'topic':'half'}";
        Http.Answer preview = preview("POST", "transactions/roll-back", stuck);
        seed.addStuckTransactions(node, "half", 4);

        assertThat(confirm("POST", "transactions/roll-back", stuck, preview).text("/count"))
                .isEqualTo("1");
        Http.Answer left = http.get("transactions?topic=half");
        assertThat(left.text("/total")).isEqualTo("4");

        String one = "{'ids':['" + left.text("/items/0/id") + "']}";
        assertThat(http.post("transactions/commit", one).json().get("passedOver"))
                .isEmpty();
        assertThat(http.post("transactions/roll-back", one).text("/passedOver/0/text"))
                .isEqualTo("Already committed: 1 transaction.");
        Cli.Result again = Cli.to(node).run("transaction roll-back --yes", left.text("/items/0/id"));
        assertThat(again.err()).contains("Already committed");
    }

    @Test
    void aResetDoesNotSkipWhatCameAfterItsPreview() {
        seed.createPair("skip");
        seed.sendNumbered("skip", 3);
        Http.Answer preview = preview("POST", reset("skip"), TO_THE_END);
        seed.sendNumbered("skip", 100);

        assertThat(confirm("POST", reset("skip"), TO_THE_END, preview).text("/skipped"))
                .isEqualTo("3");
        assertThat(seed.lag("skip")).isEqualTo(100);
    }

    @Test
    void aResetToTheEndDoesNotTakeBackAGroupThatHasReadOn() {
        seed.createPair("ahead");
        seed.sendNumbered("ahead", 3);
        Http.Answer preview = preview("POST", reset("ahead"), TO_THE_END);
        seed.sendNumbered("ahead", 7);
        seed.acknowledge("ahead", "ahead", seed.receive("ahead", "ahead", 8));
        await().until(() -> seed.lag("ahead") == 2);

        assertThat(confirm("POST", reset("ahead"), TO_THE_END, preview).text("/moves/0/to"))
                .isEqualTo("8");
        assertThat(seed.lag("ahead")).isEqualTo(2);
    }

    @Test
    void aResetIsRefusedIfTheGroupWasRewoundSinceItsPreview() {
        seed.createPair("rewound");
        seed.sendNumbered("rewound", 10);
        http.post(reset("rewound"), "{'queue':0,'offset':8}").expect(200);
        Http.Answer preview = preview("POST", reset("rewound"), TO_THE_END);
        http.post(reset("rewound"), "{'to':'earliest'}").expect(200);

        confirm("POST", reset("rewound"), TO_THE_END, preview).expectProblem(412, "STALE_PREVIEW");
        assertThat(seed.lag("rewound")).isEqualTo(10);
    }

    @Test
    void aResetCountsWhatASharedGroupAcknowledgedBehindAStuckMessage() {
        seed.createTopic("leased");
        http.post("groups", "{'name':'leased','mode':'shared'}").expect(201);
        http.call("PUT", Seeder.subscription("leased", "leased"), "{'start':'earliest'}")
                .expect(200);
        seed.sendNumbered("leased", 20);
        List<JsonNode> leased = seed.receive("leased", "leased", 20);
        seed.acknowledge("leased", "leased", leased.subList(1, 20));

        assertThat(preview("POST", reset("leased"), TO_THE_END).text("/skipped"))
                .isEqualTo("1");
        assertThat(preview("POST", reset("leased"), "{'to':'earliest'}").text("/repeated"))
                .isEqualTo("20");
        // A reset waits for a lease that is running.
        http.post(
                        Seeder.subscription("leased", "leased") + "/extend",
                        "{'receipts':['%s'],'ackTimeoutMs':100}"
                                .formatted(leased.get(0).get("receipt").asText()))
                .expect(200);
        assertThat(http.post(reset("leased"), "{'to':'earliest'}").text("/repeated"))
                .isEqualTo("20");
        assertThat(seed.receive("leased", "leased", 20)).hasSize(20);
    }

    @Test
    void aResetCountsWhatAQueuesOwnerWasSentBehindAStuckMessage() {
        seed.createPair("owned");
        seed.sendNumbered("owned", 20);
        seed.acknowledge("owned", "owned", seed.receive("owned", "owned", 20).subList(1, 20));
        assertThat(preview("POST", reset("owned"), "{'to':'earliest'}").text("/repeated"))
                .isEqualTo("20");

        seed.createPair("streamed");
        seed.sendNumbered("streamed", 20);
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver receiver =
                        client.consumer("streamed").subscribe("streamed").openReceiver()) {
            receiver.receive(Duration.ofSeconds(30)).orElseThrow();
            await().until(() -> preview("POST", reset("streamed"), "{'to':'earliest'}")
                    .text("/repeated")
                    .equals("20"));
        }
    }

    @Test
    void aDeletionCountsItsLossesAndIsRefusedIfTheyGrow() {
        seed.createPair("doomed");
        seed.addDeadLetters("doomed", 2);
        seed.sendNumbered("doomed", 1);
        List<String> targets =
                List.of("groups/doomed", Seeder.subscription("doomed", "doomed"), "topics/doomed?force=true");
        List<Http.Answer> previews =
                targets.stream().map(path -> preview("DELETE", path, "")).toList();
        seed.sendNumbered("doomed", 1);

        assertThat(previews.get(0).json().findValuesAsText("text"))
                .containsExactly(
                        "2 dead letters would be destroyed.",
                        "Its offsets in the topic 'doomed' would be lost, with 1 message unread.");
        assertThat(previews.get(0).json().get("differences")).isEmpty();
        for (int i = 0; i < targets.size(); i++) {
            confirm("DELETE", targets.get(i), "", previews.get(i)).expectProblem(412, "STALE_PREVIEW");
        }
        Http.Answer fresh = preview("DELETE", "groups/doomed", "");
        seed.createTopic("unrelated");
        confirm("DELETE", "groups/doomed", "", fresh).expect(204);
    }

    @Test
    void aTopicsDeletionCountsItsDelayedMessages() {
        seed.createTopic("later");
        seed.send("later", 1, ",'delayMs':3600000");
        seed.send("later", 1, ",'delayMs':3600000");

        assertThat(preview("DELETE", "topics/later", "").text("/losses/1"))
                .startsWith("At least 2 messages would not be delivered");
    }

    @Test
    void aResetCountsWhatARocketMqConsumerHasPulledAndNotCommitted() throws IOException {
        seed.createPair("pulled");
        seed.sendNumbered("pulled", 20);
        try (RawConsumer consumer = new RawConsumer(node, "pulled", "one").join(1, "pulled=*")) {
            consumer.pull("pulled", 0, consumer.pull("pulled", 0, 0).next());

            assertThat(preview("POST", reset("pulled"), "{'to':'earliest'}").text("/repeated"))
                    .isEqualTo("20");
        }
    }

    @Test
    void resumingATopicSaysThatItsGroupIsStillPaused() {
        seed.createPair("twice");
        http.call("PATCH", "groups/twice", "{'paused':true}").expect(200);

        assertThat(Cli.to(node).run("group resume twice twice").err()).contains("group update twice --paused=false");
        Cli.to(node).ok("group update twice --paused=false");
        assertThat(Cli.to(node).run("group resume twice twice").err()).isEmpty();
    }

    @Test
    void aTopicThatWasMadeAgainIsNotTheOneThatWasPreviewed() {
        seed.createTopic("reborn");
        Http.Answer preview = preview("DELETE", "topics/reborn", "");
        http.call("DELETE", "topics/reborn", "").expect(204);
        seed.createTopic("reborn");

        confirm("DELETE", "topics/reborn", "", preview).expectProblem(412, "STALE_PREVIEW");
    }

    @Test
    void aForcedRemovalCountsWhatIsUnread() {
        http.post("topics", "{'name':'shrunk','queues':2}").expect(201);
        seed.subscribe("shrunk", "shrunk", "{'start':'earliest'}");
        seed.send("shrunk", 5, ",'queue':1");
        http.call("PATCH", "topics/shrunk", "{'queues':1}").expect(200);
        Http.Answer preview = preview("POST", "removals/force", "{'topic':'shrunk'}");
        seed.createTopic("bystander");

        assertThat(preview.text("/losses/0")).isEqualTo("The group 'shrunk' would never get 5 messages.");
        confirm("POST", "removals/force", "{'topic':'shrunk'}", preview).expect(204);
    }

    @Test
    void theCommandLineConfirmsADryRun() {
        Cli cli = Cli.to(node);
        seed.createPair("typed");
        seed.addDeadLetters("typed", 3);
        String letters = boundsIn(cli.ok("group dead-letters discard typed --all --dry-run"));
        seed.addDeadLetters("typed", 2);
        seed.sendNumbered("typed", 4);
        String offsets = boundsIn(cli.ok("group reset typed typed --to latest --dry-run"));
        seed.sendNumbered("typed", 6);

        assertThat(cli.ok("group dead-letters discard typed --all --bounds", letters))
                .contains("Discarded 3.");
        assertThat(cli.ok("group reset typed typed --to latest --bounds", offsets))
                .contains("skips 4 messages");
    }

    @Test
    void aPutThatMayOnlyAddReplacesNothing() {
        seed.createTopic("added");
        http.post("groups", "{'name':'added'}").expect(201);
        Map<String, String> bodies = Map.of(
                "rules/added-*",
                "{'effect':'refuse'}",
                "templates/added",
                "{'queues':2}",
                "quotas/topic:added",
                "{'messagesPerSecond':5}",
                Seeder.subscription("added", "added"),
                "{'retries':1}");
        bodies.forEach((path, body) -> {
            http.call("PUT", path, body, "If-None-Match", "*").expect(200);
            http.call("PUT", path, body, "If-None-Match", "*").expectProblem(412, "ALREADY_EXISTS");
        });
        http.post("topics/added/send-token", "{'onlyIfAbsent':true}").expect(200);
        http.post("topics/added/send-token", "{'onlyIfAbsent':true}").expectProblem(412, "ALREADY_EXISTS");
    }

    private static String boundsIn(String output) {
        return output.substring(output.indexOf("--bounds ") + "--bounds ".length())
                .strip();
    }

    private static String reset(String pair) {
        return Seeder.subscription(pair, pair) + "/reset";
    }

    private static Http.Answer preview(String method, String path, String body) {
        return http.call(method, AdminClient.with(path, "dryRun", true), body).expect(200);
    }

    private static Http.Answer confirm(String method, String path, String body, Http.Answer preview) {
        return http.call(method, AdminClient.with(path, "bounds", preview.text("/bounds")), body);
    }
}
