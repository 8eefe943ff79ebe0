package io.sluice.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.sluice.testing.Tab.follow;
import static io.sluice.testing.Tab.press;
import static io.sluice.testing.Tab.valueOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import io.sluice.testing.Seeder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A change does what its dialog said, while messages arrive and others make changes. Each test has names of its own.
 */
class ChangesConsoleIT extends ConsoleOnOneNode {
    ChangesConsoleIT() {
        super("transactionTimeOut=1ms", "transactionCheckMax=0");
    }

    @Test
    void whatArrivesAfterAPreviewIsSpared() {
        seed.createPair("busy");
        seed.addDeadLetters("busy", 3);
        tab.go("groups/busy?tab=dead-letters");
        tab.press("Discard all");
        assertThat(tab.preview()).containsText("3 dead letters would be destroyed");
        seed.addDeadLetters("busy", 20);
        tab.field("Reason").fill("Typing does not make a new preview");
        tab.submit("Discard");
        assertThat(tab.toast()).containsText("Discarded 3 dead letters");
        assertThat(seed.deadLetters("busy")).isEqualTo(20);

        seed.sendNumbered("busy", 3);
        tab.go("groups/busy");
        tab.press("Reset offsets");
        tab.field("Go to").selectOption("latest");
        assertThat(valueOf(tab.preview(), "Will be skipped")).hasText("3");
        assertThat(tab.preview()).containsText("filter leaves out");
        seed.sendNumbered("busy", 100);
        tab.submit("Reset");
        assertThat(seed.lag("busy")).isEqualTo(100);

        seed.addStuckTransactions(node, "busy", 1);
        tab.go("transactions?topic=busy");
        tab.press("Roll back all stuck");
        assertThat(tab.preview()).containsText("1 transaction would be destroyed");
        seed.addStuckTransactions(node, "busy", 4);
        tab.submit("Roll back");
        assertThat(tab.rows()).hasCount(4);

        tab.rows().first().locator("time").click();
        press(tab.dialog(), "Roll back");
        assertThat(tab.preview()).containsText("would be destroyed");
        http.post("transactions/commit", "{'stuck':true,'topic':'busy'}").expect(200);
        tab.submit("Roll back");
        assertThat(tab.toast()).hasText(Pattern.compile("Nothing was changed. Already committed"));
    }

    @Test
    void aTopicThatHasGrownIsDeletedOnlyWithConsent() {
        seed.createTopic("growing");
        seed.sendNumbered("growing", 3);
        tab.go("topics/growing");
        tab.press("Delete");
        assertThat(tab.preview()).containsText("3 messages would be destroyed");
        seed.sendNumbered("growing", 4);
        tab.field("Type growing to confirm").fill("growing");
        press(tab.dialog(), "Delete");

        assertThat(tab.preview()).containsText("7 messages would be destroyed");
        assertThat(tab.dialog().getByRole(AriaRole.ALERT)).containsText("Nothing was changed");
        seed.sendNumbered("growing", 1);
        tab.field("Also destroy whatever arrives after this preview").check();
        tab.submit("Delete");
        http.get("topics/growing").expect(404);
        tab.expectErrors("412 ");
        tab.forgiveErrors("404 .*topics/growing");
    }

    @Test
    void onlyTheDeadLetterThatIsShownOrTickedIsDiscarded() {
        seed.createPair("picked");
        seed.addDeadLetters("picked", 3);
        List<Route> held = new ArrayList<>();
        tab.page().route("**/dead-letters/broker-a%3A1", held::add);
        tab.go("groups/picked?tab=dead-letters&open=broker-a:0");
        assertThat(tab.dialog().locator("pre")).hasText("number 0");
        press(tab.dialog(), "Next message");
        assertThat(tab.dialog()).not().containsText("number 0");
        assertThat(tab.dialog().getByText("Discard")).isDisabled();
        tab.page().waitForCondition(() -> !held.isEmpty());
        held.forEach(Route::resume);
        press(tab.dialog(), "Discard");
        assertThat(tab.dialog()).containsText("broker-a:1");
        tab.submit("Discard");

        tab.row("number 2").getByRole(AriaRole.CHECKBOX).check();
        double allAt = tab.main().getByText("Discard all").boundingBox().x;
        tab.press("Resend 1");
        assertThat(tab.preview()).containsText("Resent 1 dead letter");
        http.post("groups/picked/dead-letters/discard", "{'ids':['broker-a:2']}")
                .expect(200);
        tab.submit("Resend");
        assertThat(tab.toast()).containsText("Already resent or discarded");
        tab.expectRows("number 0");
        assertThat(tab.main().getByText("Discard 1")).hasCount(0);
        assertThat(tab.main().getByText("Discard all").boundingBox().x).isEqualTo(allAt);
    }

    @Test
    void addingNeverReplacesAndAnEditNamesItsVersion() {
        http.call("PUT", "rules/taken-*", "{'effect':'refuse'}").expect(200);
        tab.go("governance?tab=rules");
        tab.press("Add a rule");
        tab.field("Pattern").fill("taken-*");
        assertThat(tab.field("Pattern")).hasAccessibleDescription(Pattern.compile("already exists"));
        press(tab.dialog(), "Cancel");

        press(tab.card("Creation on first send"), "Edit");
        assertThat(tab.dialog().locator("[type=submit]")).isDisabled();
        tab.field("Number of queues").selectOption("template");
        assertThat(tab.preview()).containsText("autoCreateQueueRule");
        http.call("PATCH", "config", "{'set':{'autoCreateTopicEnable':'false'}}")
                .expect(200);
        press(tab.dialog(), "Save");
        assertThat(tab.dialog().getByRole(AriaRole.ALERT)).containsText("someone else has changed it");
        assertThat(http.get("config/autoCreateTopicEnable").text("/value")).isEqualTo("false");
        tab.forgiveErrors("412 ");
    }

    @Test
    void everyPauseIsShownAndNumbersMeanWhatWasTyped() {
        seed.createPair("held");
        http.call("PATCH", "groups/held", "{'paused':true}").expect(200);
        http.call("PATCH", Seeder.subscription("held", "held"), "{'paused':true}")
                .expect(200);
        tab.go("groups/held");
        assertThat(tab.main()).containsText("Paused: the group held, the topic held.");
        tab.press("Resume the group");
        tab.submit("Resume");
        assertThat(tab.toast()).containsText("Still paused: the topic held.");

        tab.go("topics/held");
        tab.press("Resize");
        tab.field("Queues").fill("1,5");
        assertThat(tab.field("Queues")).hasAccessibleDescription("Write a whole number.");

        tab.go("brokers/broker-a?tab=settings&q=queueWriteGrace");
        press(tab.rows(), "Edit");
        tab.field("Value").fill("10");
        assertThat(tab.preview()).containsText("queueWriteGrace=10 (10ms)");
        tab.submit("Save");
        tab.expectRows("10 \\(10ms\\)");
    }

    @Test
    void theNewestMessagesAreFoundAndPaged() {
        http.post("topics", "{'name':'keyed','queues':8}").expect(201);
        seed.send("keyed", 1000, ",'queue':0");
        seed.send("keyed", 1, ",'queue':0,'key':'last'");
        tab.go("messages?topic=keyed");
        assertThat(tab.rows()).hasCount(50);
        assertThat(tab.rows().last()).containsText("number 951");
        String second = tab.row("last").getByRole(AriaRole.LINK).innerText().substring(0, 19);
        tab.press("Next");
        assertThat(tab.rows().first()).containsText("number 950");
        assertThat(tab.rows().first()).isInViewport();

        follow(tab.main(), "By offset");
        tab.field("Offset").fill("1,000");
        tab.press("Search");
        tab.expectRows("last");

        follow(tab.main(), "By key");
        tab.field("Key").fill("last");
        // A browser writes a time without its seconds if they are 0.
        tab.field("Until").fill(LocalDateTime.parse(second.replace(' ', 'T')).toString());
        tab.press("Search");
        tab.expectRows("last");

        tab.go("topics?cursor=zzz");
        assertThat(tab.main()).containsText("There are no more");
    }

    @Test
    void aBaselineComesFromAFileAndTheNodeIsUnderstoodInChinese() {
        seed.createPair("alerting");
        seed.addDeadLetters("alerting", 2);
        IntStream.range(0, 7).forEach(number -> seed.createTopic("stray-" + number));
        tab.go("governance?tab=baseline");
        tab.press("Add names");
        byte[] table = "Owner,Topic\nada,alerting\nbob,planned\n".getBytes(StandardCharsets.UTF_8);
        tab.dialog().getByLabel("Load a file").setInputFiles(new FilePayload("topics.csv", "text/csv", table));
        assertThat(tab.preview()).containsText("Added 2 names");
        tab.submit("Add");
        assertThat(tab.card("Names").locator("tbody .name")).hasText(new String[] {"alerting", "planned"});

        tab.go("");
        Locator alerts = tab.card("Open alerts").locator("tbody > tr");
        assertThat(alerts.first()).containsText("Dead letters");
        assertThat(alerts.last()).containsText(Pattern.compile("Wild topic.*more of this kind", Pattern.DOTALL));

        tab.go("topics/%25DLQ%25alerting");
        assertThat(tab.main()).containsText("It holds this group's dead letters.");

        tab.go("governance?tab=baseline");
        tab.press("Clear");
        tab.submit("Clear");
        assertThat(tab.main()).containsText("There is no baseline");

        press(tab.page().locator("aside"), "简体中文");
        assertThat(tab.page().locator("html")).hasAttribute("lang", "zh-CN");
        tab.go("alerts");
        assertThat(tab.main()).containsText("消费组 alerting 有 2 条死信。");
        tab.go("groups/alerting?tab=dead-letters");
        tab.press("全部丢弃");
        assertThat(tab.dialog()).containsText("2 条死信将被销毁。");
        tab.go("groups/nobody");
        assertThat(tab.main()).containsText("消费组不存在。");
        tab.forgiveErrors("404 .*groups/nobody");
    }

    @Test
    void aLinkThatIsFollowedWhileTheChineseWordsLoadIsShownAfterwards() {
        tab.go("");
        List<Route> held = new ArrayList<>();
        tab.page().route("**/zh.js", held::add);
        press(tab.page().locator("aside"), "简体中文");
        tab.page().waitForCondition(() -> !held.isEmpty());

        tab.page()
                .evaluate("new Promise(heard => { onhashchange = () => heard(); location.hash = '#/no-such-page'; })");
        held.get(0).resume();

        assertThat(tab.main()).containsText("没有这个页面");
    }
}
