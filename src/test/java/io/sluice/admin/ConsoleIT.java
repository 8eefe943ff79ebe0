package io.sluice.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.sluice.testing.Tab.follow;
import static io.sluice.testing.Tab.press;
import static io.sluice.testing.Tab.valueOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.TransactionalProducer;
import io.sluice.client.Verdict;
import io.sluice.model.Message;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.Tab;
import io.smallrye.mutiny.Uni;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.junit.jupiter.api.Test;

/** Drives the console in Chromium, against one real node. Each test has names of its own. */
class ConsoleIT extends ConsoleOnOneNode {
    private static final String MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script><b>&amp;</b>";

    @Test
    void aFirstSendMakesAWildTopicUntilTheBaselineHasIt() {
        seed.createTopic("planned");
        tab.go("governance?tab=baseline");
        tab.press("Take all present topics");
        tab.submit("Add");
        assertThat(tab.card("Names")).containsText("planned");

        tab.go("messages");
        press(tab.main().locator("header"), "Send a message");
        tab.field("Topic").fill("stray");
        tab.field("Body").fill("hello");
        tab.submit("Send");

        tab.go("topics");
        tab.field("Only wild").check();
        tab.expectRows("stray\\s+Wild\\s*Automatic");
        follow(tab.main(), "stray");
        follow(tab.main(), "How it came to be");
        assertThat(tab.card("Findings")).containsText("on a first send by HTTP client sluice-console");
        tab.press("Add to the baseline");
        assertThat(tab.preview()).containsText("That leaves 0 topics wild.");
        tab.submit("Add");

        assertThat(tab.main()).not().containsText("Wild");
        assertThat(http.get("baseline/names?q=stray").text("/items/0/exists")).isEqualTo("true");
    }

    @Test
    void aTopicsTypeAndAGroupsOrderAreEditedAndAGrpcMemberIsShown() {
        seed.createTopic("ranked");
        http.post("groups", "{'name':'rankers'}").expect(201);
        tab.go("topics/ranked");
        tab.press("Edit");
        tab.field("Message type").selectOption("priority");
        tab.submit("Save");
        assertThat(Tab.valueOf(tab.main(), "Message type")).hasText("Priority");
        tab.press("Send");
        tab.field("Body").fill("urgent");
        tab.field("Priority").fill("1");
        tab.submit("Send");

        tab.go("groups/rankers?tab=settings");
        press(tab.main().locator("header"), "Edit");
        tab.field("Retry delays").fill("500ms, 2m");
        tab.field("FIFO").check();
        tab.submit("Save");
        assertThat(Tab.valueOf(tab.main(), "FIFO")).hasText("Yes");
        assertThat(http.get("groups/rankers").json().get("retryDelaysMs").toString())
                .isEqualTo("[500,120000]");

        try (RawGrpc grpc = RawGrpc.connect(node, "sdk-1")) {
            assertThat(grpc.awaitMessages(RawGrpc.receiveFrom("rankers", "ranked"))
                            .only()
                            .getPriority())
                    .isOne();
            tab.go("groups/rankers?tab=members");
            assertThat(tab.card("Members")).containsText("gRPC");
            follow(tab.card("Members"), "sdk-1");
            assertThat(tab.dialog()).containsText("this is what the brokers know");
        }
    }

    @Test
    void aRocketMqConsumerShowsItsQueuesAndThreads() throws Exception {
        http.post("topics", "{'name':'inspected','queues':1}").expect(201);
        try (RemotingClients clients = new RemotingClients(node.namesrvAddress())) {
            DefaultMQPushConsumer consumer = clients.pushConsumer("inspectors", "inspected", "*");
            RemotingClients.listen(consumer);
            RemotingClients.soon()
                    .until(() -> http.get("groups/inspectors/members")
                            .response()
                            .body()
                            .contains(consumer.buildMQClientId()));

            tab.go("groups/inspectors?tab=members");
            follow(tab.card("Members"), consumer.buildMQClientId());
            assertThat(tab.dialog()).containsText("broker-a #0");
            press(tab.dialog(), "Take stack traces");
            assertThat(tab.dialog().locator("pre")).containsText("PullMessageService");
        }
    }

    @Test
    void aPendingTransactionIsReadAndCommitted() {
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            TransactionalProducer checkout = client.producer()
                    .transactions("checkout", check -> Uni.createFrom().item(Verdict.UNKNOWN));
            checkout.prepare(Message.to("undecided").key(MARKUP).body("order 17"))
                    .await()
                    .indefinitely();
        }
        tab.go("transactions");
        tab.expectRows("Waiting\\s*checkout\\s*undecided\\s*<img");

        tab.rows().locator("time").click();
        assertThat(tab.dialog()).containsText("order 17");
        press(tab.dialog(), "Commit");
        assertThat(tab.preview()).containsText("would be delivered");
        tab.submit("Commit");

        assertThat(tab.main()).containsText("No pending transactions");
        assertThat(http.get("topics/undecided/search").text("/items/0/body")).isEqualTo("order 17");
    }

    @Test
    void aMessageLeadsToItsTrace() {
        try (SluiceClient client = SluiceClient.create(
                        ClientOptions.of(node.namesrvAddress()).traces(true));
                BlockingReceiver receiver =
                        client.consumer("tracing").subscribe("traced").openReceiver()) {
            client.producer().sendAndAwait(Message.to("traced").key("t-1"));
            receiver.receive(Duration.ofSeconds(30))
                    .orElseThrow()
                    .nack(new IllegalStateException(MARKUP))
                    .await()
                    .indefinitely();
        }
        tab.go("messages?topic=traced");
        tab.rows().getByRole(AriaRole.LINK).click();
        follow(tab.dialog(), "Trace");

        tab.expectRows("Sent", "Topic created", "Stored", "Delivered\\s*tracing", "Failed[^<]*<img");
        tab.field("Message id").fill("unknown");
        tab.press("Search");
        assertThat(tab.main()).containsText("Nothing is known of it");
    }

    @Test
    void aRequestIsApprovedAndItsTopicTakesASend() {
        tab.go("governance?tab=rules");
        tab.press("Add a rule");
        tab.field("Pattern").fill("tax-*");
        tab.field("Effect").selectOption("require-approval");
        tab.submit("Save");
        assertThat(tab.row("tax-*")).containsText("Needs approval");
        http.post("topics/tax-typo/messages", "{'body':'refused'}").expect(404);

        tab.go("governance");
        tab.press("Request a topic");
        tab.field("Name").fill("tax-returns");
        tab.field("Owners").fill("finance, audit");
        tab.field("Messages a day").fill("12,000,000");
        tab.submit("File the request");
        press(tab.row("tax-typo"), "Reject");
        tab.field("Reason").fill("Misspelt");
        tab.submit("Reject");
        press(tab.row("tax-returns"), "Approve");
        assertThat(tab.preview()).containsText("12 write queues");
        tab.submit("Approve");
        assertThat(tab.main()).containsText("No requests here");

        follow(tab.page().locator(".toast"), "tax-returns");
        assertThat(tab.main().locator("header").first()).containsText("Approved");
        assertThat(valueOf(tab.main(), "Owners")).hasText("financeaudit");
        tab.press("Send");
        tab.field("Body").fill("filed");
        tab.submit("Send");

        follow(tab.page().locator(".toast"), "View");
        assertThat(tab.dialog().locator("pre")).hasText("filed");
        assertThat(http.post("topics/tax-typo/messages", "{'body':'again'}").text("/detail"))
                .contains("Misspelt");
    }

    @Test
    void aMessageIsFoundByKeyIdOffsetAndTimeAndItsUrlRestoresIt() {
        seed.createTopic("parcels");
        seed.sendNumbered("parcels", 60);
        Instant since = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        await().until(() -> Instant.now().isAfter(since));
        // As a double, that number would lose its last digits.
        String id = http.post(
                        "topics/parcels/messages",
                        "{'key':'p-7','properties':{'depot':'north'},'body':'[9007199254740993,{}]'}")
                .text("/messageId");

        tab.go("messages");
        tab.field("Topic").fill("parcels");
        tab.field("Topic").press("Enter");
        assertThat(tab.rows().first()).containsText("p-7");
        follow(tab.main(), "By offset");
        assertThat(tab.rows()).hasCount(50);
        tab.press("Next");
        assertThat(tab.rows()).hasCount(11);
        search("Offset", "59");
        tab.expectRows("number 59", "p-7");
        follow(tab.main(), "By time");
        search("From", LocalDateTime.ofInstant(since, Tab.ZONE).toString());
        tab.expectRows("p-7");
        follow(tab.main(), "By id");
        search("Message id", id);
        tab.expectRows("p-7");
        follow(tab.main(), "By key");
        search("Key", "p-7");
        tab.row("p-7").getByRole(AriaRole.LINK).click();

        assertThat(tab.dialog().locator("pre")).hasText("[ 9007199254740993, {} ]");
        assertThat(valueOf(tab.dialog(), "depot")).hasText("north");
        follow(tab.dialog(), "Hex");
        tab.page().reload();
        assertThat(tab.dialog().locator("pre")).containsText("000000  5b 39 30 30 37");
        tab.page().keyboard().press("Escape");
        assertThat(tab.field("Key")).hasValue("p-7");
    }

    @Test
    void aResetIsPreviewedAndThenMovesTheOffset() {
        seed.createTopic("events");
        seed.subscribe("replayer", "events", "{'start':'earliest'}");
        seed.sendNumbered("events", 30);

        tab.go("groups/replayer");
        assertThat(valueOf(tab.main(), "Lag")).hasText("30");
        tab.press("Reset offsets");
        tab.field("Go to").selectOption("latest");
        assertThat(valueOf(tab.preview(), "Will be skipped")).hasText("30");
        assertThat(http.get("groups/replayer/lag").text("/lag")).isEqualTo("30");
        tab.submit("Reset");
        assertThat(valueOf(tab.main(), "Lag")).hasText("0");

        press(tab.row("broker-a #0"), "Reset");
        tab.field("Offset").fill("18");
        assertThat(valueOf(tab.preview(), "Will be read again")).hasText("12");
        tab.submit("Reset");

        assertThat(valueOf(tab.main(), "Lag")).hasText("12");
        assertThat(seed.receive("replayer", "events").at("/message/body").asText())
                .isEqualTo("number 18");
    }

    @Test
    void aDeadLetterIsResentToItsGroup() {
        seed.createTopic("charges");
        seed.subscribe("biller", "charges", "{'start':'earliest','retries':0}");
        seed.sendNumbered("charges", 2);
        seed.fail("biller", "charges", "card declined");
        seed.fail("biller", "charges", "no such account");

        tab.go("groups/biller?tab=dead-letters");
        assertThat(tab.rows()).hasCount(2);
        tab.row("no such account").getByRole(AriaRole.CHECKBOX).check();
        tab.press("Resend 1");
        tab.submit("Resend");

        tab.expectRows("card declined");
        assertThat(seed.receive("biller", "charges").at("/message/body").asText())
                .isEqualTo("number 1");

        tab.rows().getByRole(AriaRole.LINK).click();
        assertThat(tab.dialog().locator("pre")).hasText("number 0");
        press(tab.dialog(), "Discard");
        tab.submit("Discard");
        assertThat(tab.main()).containsText("No dead letters");
    }

    @Test
    void markupIsShownAsText() {
        String topic = "odd%41|name";
        String encoded = URLEncoder.encode(topic, StandardCharsets.UTF_8);
        http.post("topics", "{'name':'%s','queues':1,'description':'%s','reason':'%2$s'}".formatted(topic, MARKUP))
                .expect(201);
        seed.subscribe("wary", encoded, "{'start':'earliest','retries':0}");
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            String json = "{\"%s\":\"%1$s\"}".formatted(MARKUP);
            client.producer()
                    .sendAndAwait(Message.to(topic)
                            .key(MARKUP)
                            .tag(MARKUP)
                            .property(MARKUP, MARKUP)
                            .body(json));
        }
        seed.fail("wary", encoded, MARKUP);

        tab.go("topics?q=odd");
        assertShownAsText(tab.row(MARKUP));
        follow(tab.main(), topic);
        follow(tab.main(), "How it came to be");
        assertShownAsText(tab.card("History"));
        follow(tab.main(), "Browse messages");
        assertShownAsText(tab.row("broker-a #0"));
        tab.rows().getByRole(AriaRole.LINK).click();
        assertThat(valueOf(tab.dialog(), MARKUP)).hasText(MARKUP);
        for (String view : List.of("JSON", "Text")) {
            follow(tab.dialog(), view);
            assertShownAsText(tab.dialog().locator("pre"));
        }
        tab.go("groups/wary?tab=dead-letters");
        assertShownAsText(tab.row(topic));
        tab.go("groups?ownerSearch=" + URLEncoder.encode(MARKUP, StandardCharsets.UTF_8));
        assertThat(tab.field("Owner")).hasValue(MARKUP);

        // Even a mistake in the console's own code could not parse it.
        Object outcome = tab.page()
                .evaluate("text => { try { document.body.innerHTML = text } catch (e) { return e.name } }", MARKUP);
        assertThat(outcome).isEqualTo("TypeError");
        tab.expectErrors("TrustedHTML");
    }

    @Test
    void aTopicIsCreatedByKeyboardAndChangedWithPreviews() {
        tab.go("topics");
        tab.main().getByText("Create a topic").press("Enter");
        tab.page().keyboard().type("two words");
        assertThat(tab.field("Name")).hasAccessibleDescription(Pattern.compile("'two words' contains ' '"));
        tab.field("Name").fill("ledger");
        tab.page().keyboard().press("Enter");
        assertThat(tab.main().locator("h1")).hasText("ledger");
        tab.expectErrors("400 .*topics\\?dryRun=true");

        tab.press("Resize");
        tab.field("Queues").fill("10");
        assertThat(tab.preview()).containsText("to 10 read and 10 write queues");
        assertThat(http.get("topics/ledger").text("/brokers/0/writeQueues")).isEqualTo("8");
        tab.submit("Resize");
        assertThat(tab.card("Queues").locator(".queue")).hasCount(10);

        tab.press("Resize here");
        tab.field("Read queues").fill("6");
        tab.field("Write queues").fill("6");
        tab.submit("Resize");
        assertThat(tab.card("Queues").locator(".leaving")).hasCount(4);
        tab.press("Stop waiting");
        tab.submit("Remove");
        assertThat(tab.card("Queues").locator(".queue")).hasCount(6);

        tab.press("Edit");
        tab.field("Retention").fill("90m");
        tab.field("Labels").fill("tier = gold");
        tab.submit("Save");
        assertThat(valueOf(tab.main(), "Retention")).hasText("1.5 hr");
        assertThat(http.get("topics/ledger").text("/labels/tier")).isEqualTo("gold");

        tab.go("governance?tab=audit&subject=ledger&action=change-topic");
        tab.main().getByText("2 differences").first().click();
        assertThat(tab.row("retentionMs").first().locator("ins")).hasText("5400000");
    }

    @Test
    void aDeletionSaysWhatIsLostAndNeedsTheName() {
        seed.createTopic("doomed");
        seed.subscribe("mourners", "doomed", "{'start':'earliest'}");
        seed.sendNumbered("doomed", 3);
        tab.go("topics/doomed");
        tab.press("Delete");
        tab.field("Add a rule, so that no send creates it again").check();

        assertThat(tab.preview()).containsText("'mourners' would lose its offsets, with 3 messages unread");
        assertThat(tab.dialog().locator("[type=submit]")).isDisabled();
        tab.field("Type doomed to confirm").fill("doomed");
        tab.submit("Delete");

        assertThat(tab.main().locator("h1")).hasText("Topics");
        tab.go("topics/doomed");
        assertThat(tab.card("Findings")).containsText("The rule 'doomed'");
        tab.go("topics");
        tab.expectErrors("404 .*topics/doomed");
    }

    @Test
    void aChangeIsRefusedIfSomeoneElseMadeOneMeanwhile() {
        seed.createTopic("contested");
        tab.go("topics/contested");
        tab.press("Edit");
        tab.field("Description").fill("mine");
        assertThat(tab.preview()).containsText("mine");

        http.call("PATCH", "topics/contested", "{'description':'theirs'}").expect(200);
        press(tab.dialog(), "Save");

        assertThat(tab.dialog().getByRole(AriaRole.ALERT)).containsText("version");
        assertThat(http.get("topics/contested").text("/description")).isEqualTo("theirs");
        tab.page().keyboard().press("Escape");
        assertThat(tab.dialog()).hasCount(0);
        tab.expectErrors("412 .*topics/contested");
    }

    @Test
    void aTopicIsKeptWithoutALimitAndCapped() {
        seed.createTopic("receipts");
        tab.go("topics/receipts");

        tab.press("Edit");
        tab.field("Retention").fill("Unlimited");
        tab.field("Size cap").fill("1.5 GiB");
        tab.submit("Save");
        assertThat(Tab.valueOf(tab.main(), "Retention")).hasText("Unlimited");
        assertThat(http.get("topics/receipts").text("/retentionBytes")).isEqualTo("1610612736");

        tab.press("Edit");
        assertThat(tab.field("Size cap")).hasValue("1536MiB");
        tab.field("Size cap").fill("");
        tab.submit("Save");
        assertThat(Tab.valueOf(tab.main(), "Size cap")).hasText("None");
        assertThat(http.get("topics/receipts").text("/retentionMs")).isEqualTo("-1");
    }

    @Test
    void aGroupIsMadeAndSteered() {
        seed.createTopic("jobs");
        tab.go("groups");
        tab.press("Create a group");
        tab.field("Name").fill("workers");
        tab.submit("Create");
        tab.press("Subscribe");
        tab.field("Topic").fill("jobs");
        tab.submit("Subscribe");

        press(tab.row("broker-a #0"), "Pause");
        tab.submit("Pause");
        assertThat(tab.row("broker-a #0")).containsText("Paused");
        press(tab.row("broker-a #0"), "Resume");
        tab.submit("Resume");
        tab.press("Pause the group");
        tab.submit("Pause");
        assertThat(http.get("groups/workers").text("/paused")).isEqualTo("true");

        follow(tab.main(), "Settings");
        editSubscription("Timeout", "2s");
        assertThat(tab.row("jobs")).containsText("Timeout 2 sec");
        editSubscription("Timeout", "");
        assertThat(tab.row("jobs")).containsText("The application's");

        http.post("groups/workers/subscriptions/jobs/receive", "{}").expect(200);
        follow(tab.main(), "Members");
        press(tab.row("http@default").first(), "Evict");
        tab.submit("Evict");
        assertThat(tab.card("Members")).containsText("Evicted");
    }

    @Test
    void aSettingShowsItsSourceAndIsChangedLive() {
        tab.go("brokers/broker-a?tab=settings");
        tab.field("Search settings").fill("queueWriteGrace");
        tab.expectRows("35sDefault");

        press(tab.rows(), "Edit");
        tab.field("Value").fill("soon");
        assertThat(tab.field("Value")).hasAccessibleDescription(Pattern.compile("'soon'"));
        tab.field("Value").fill("40s");
        tab.submit("Save");

        tab.expectRows("40sOverride");
        tab.expectErrors("400 .*config");
    }

    @Test
    void aLongListIsSearchedSortedAndPaged() {
        String topics = IntStream.range(100, 170)
                .mapToObj("{'name':'bulk-%s','queues':1}"::formatted)
                .collect(Collectors.joining(","));
        http.post("manifest/apply", "{'topics':[" + topics + "]}").expect(200);
        seed.sendNumbered("bulk-161", 5);

        tab.go("topics");
        assertThat(tab.rows().first()).isVisible();
        tab.page().keyboard().type("/bulk-");
        assertThat(tab.rows().last()).containsText("bulk-149");
        tab.press("Next");
        assertThat(tab.rows()).hasCount(20);
        tab.page().reload();
        assertThat(tab.rows().first()).containsText("bulk-150");
        tab.main().locator("th").getByText("Size").click();

        assertThat(tab.rows().first()).containsText("bulk-161");
        assertThat(tab.field("Search topics")).hasValue("bulk-");
    }

    @Test
    void aLostConnectionIsShownAndATailGoesOnAfterIt() {
        seed.createTopic("ticks");
        tab.go("messages?topic=ticks&by=live");
        assertThat(tab.main()).containsText("Following");
        http.post("topics/ticks/messages", "{'body':'before'}").expect(200);
        tab.expectRows("before");

        node.close();
        try {
            assertThat(tab.main().getByRole(AriaRole.ALERT)).containsText("The connection was lost");
        } finally {
            node.startAgain("adminPort=" + http.port());
        }
        http.post("topics/ticks/messages", "{'body':'after'}").expect(200);

        tab.expectRows("after", "before");
        assertThat(tab.main().getByRole(AriaRole.ALERT)).hasCount(0);
        tab.expectErrors("net::ERR_");
    }

    @Test
    void everyPageFitsAPhoneInChineseAndInTheDark() {
        String name = "long".repeat(30);
        seed.createTopic(name);
        seed.subscribe(name, name, "{}");
        seed.sendNumbered(name, 1);
        tab.go("");
        press(tab.page().locator("aside"), "Dark theme");
        press(tab.page().locator("aside"), "简体中文");
        assertThat(tab.main().locator("h1")).hasText("概览");
        assertThat(tab.page().locator("html")).hasAttribute("data-theme", "dark");
        tab.page().setViewportSize(375, 700);

        String routes = """
                ? topics topics/NAME topics/NAME?tab=groups topics/NAME?tab=origin messages messages?topic=NAME
                groups groups/NAME groups/NAME?tab=members groups/NAME?tab=dead-letters groups/NAME?tab=settings
                brokers brokers?tab=rebalance brokers?tab=clients brokers/broker-a nodes/broker-a alerts
                governance governance?tab=rules governance?tab=audit nowhere\
                """;
        for (String route : routes.replace("NAME", name).split("\\s")) {
            tab.go(route);
            assertThat(tab.main().locator(".loading, [aria-busy=true]")).hasCount(0);
            assertThat(tab.main().innerText())
                    .as(route)
                    .containsPattern("\\p{IsHan}")
                    .doesNotContain("undefined", "NaN", "[object");
            assertThat(tab.page().evaluate("document.documentElement.scrollWidth"))
                    .as(route)
                    .isEqualTo(375);
        }
    }

    @Test
    void theApisOwnPageLoads() {
        tab.page().navigate("/docs");

        assertThat(tab.page().getByText("Lists topics.")).isVisible();
    }

    private void search(String label, String text) {
        tab.field(label).fill(text);
        tab.press("Search");
    }

    private void editSubscription(String label, String text) {
        press(tab.card("Subscriptions"), "Edit");
        tab.field(label).fill(text);
        tab.submit("Save");
    }

    private void assertShownAsText(Locator part) {
        assertThat(part).containsText(MARKUP);
        assertThat(tab.page().locator("body :is(img[src=x], script), b:text('&')"))
                .hasCount(0);
    }
}
