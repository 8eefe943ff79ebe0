package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.sluice.catalog.command.ApproveRequest;
import io.sluice.catalog.command.ChangeAlerting;
import io.sluice.catalog.command.ChangeBaseline;
import io.sluice.catalog.command.ChangeLimits;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.DeleteRule;
import io.sluice.catalog.command.DeleteTemplate;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.FileRequest;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.PutRule;
import io.sluice.catalog.command.PutTemplate;
import io.sluice.catalog.command.Requests;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.catalog.policy.Rule;
import io.sluice.model.ErrorCode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GovernanceTest extends CatalogTest {
    @BeforeEach
    void twoBrokers() {
        register("main", "a", "b");
    }

    @ParameterizedTest
    @CsvSource({
        "logs-audit, logs-audit",
        "logs-audit-2, logs-a*",
        "logs-web, logs-*",
        "logs-web-test, *-test",
        "x-test, *-test",
        "aba, a*a",
        "a, *",
        "orders, *"
    })
    void theRuleThatSpellsOutMostDecidesAndOfTwoEqualsTheStricter(String name, String pattern) {
        Stream.of("*", "logs-*", "logs-a*", "logs-audit", "a*a")
                .forEach(each -> apply(rule(each, Rule.Effect.CREATE, null)));
        apply(rule("*-test", Rule.Effect.REFUSE, null));

        assertThat(catalog.governance().ruleFor(name).pattern()).isEqualTo(pattern);
    }

    @Test
    void aNamedTemplateSizesATopicButNeverBelowWhatTheClientAlreadyUses() {
        Patch<TopicSettings> settings = TopicSettings.UNCHANGED
                .set(TopicSettings.RETENTION, 60_000L)
                .set(Profile.OWNERS, List.of("platform"))
                .set(Profile.LABELS, Map.of("tier", "bulk"));
        apply(new PutTemplate("small", new TopicEdit(2, 2, null, settings), null, CONTEXT));
        apply(rule("logs-*", Rule.Effect.CREATE, "small"));

        apply(new CreateOnFirstSend("logs-own", 0, false, CONTEXT));
        apply(new CreateOnFirstSend("logs-stock", 4, true, CONTEXT));

        assertThat(List.of(spread("logs-own"), spread("logs-stock"))).containsExactly("a=2 b=2", "a=4 b=4");
        assertThat(catalog.findTopic("logs-own").retentionMs()).isEqualTo(60_000);
        assertThat(catalog.findTopic("logs-own").profile().owners()).containsExactly("platform");
        assertRefused(new DeleteTemplate("small", null, CONTEXT), ErrorCode.IN_USE, "logs-*");
        assertRefused(rule("x", Rule.Effect.CREATE, "large"), ErrorCode.NO_SUCH_RECORD, "'large'");
    }

    @Test
    void onlyTheFirstRefusedSendIsStored() {
        apply(create("order-events", 1, Placing.DEFAULT));
        apply(rule("*", Rule.Effect.REQUIRE_APPROVAL, null));

        apply(send("Order_event", 0));

        assertThat(send("Order_event", 0).applyTo(catalog)).isInstanceOf(Transition.Refused.class);
        assertRefused(send("Order_event", 0), ErrorCode.CREATION_DISABLED, "Did you mean 'order-events'?");
        assertThat(Requests.similar(catalog, "refunds")).isNull();
    }

    @Test
    void aBlockedNameIsAskedForAgainOnceItsRuleHasGone() {
        apply(send("orders", 0));
        apply(new DeleteTopic("orders", false, true, null, CONTEXT.because("retired")));
        apply(send("orders", 0));
        assertThat(status("orders")).isEqualTo(TopicRequest.Status.BLOCKED);
        assertRefused(send("orders", 0), ErrorCode.CREATION_DISABLED, "it was deleted: retired");

        apply(rule("orders", Rule.Effect.REQUIRE_APPROVAL, null));
        apply(send("orders", 0));
        assertThat(status("orders")).isEqualTo(TopicRequest.Status.PENDING);

        apply(new DeleteRule("orders", null, CONTEXT));
        apply(send("orders", 0));
        assertThat(status("orders")).isEqualTo(TopicRequest.Status.OVERTAKEN);
        assertThat(catalog.findTopic("orders")).isNotNull();
    }

    @Test
    void theRateHoldsBackFirstSendsForAMinuteAndTheCapHoldsBackEveryone() {
        apply(new ChangeLimits(4, 2, null, CONTEXT));
        apply(send("one", 1000));
        apply(send("two", 2000));

        assertRefused(send("three", 60_999), ErrorCode.LIMIT_REACHED, "maxPerMinute");
        apply(create("by-hand", 1, Placing.DEFAULT));
        apply(send("three", 61_000));

        assertRefused(send("five", 200_000), ErrorCode.CREATION_DISABLED, "maxTopics of 4");
        assertRefused(create("five", 1, Placing.DEFAULT), ErrorCode.LIMIT_REACHED, "4");
    }

    @Test
    void sendsToEndlessNamesLeaveRoomForPeoplesRequests() {
        apply(rule("*", Rule.Effect.REQUIRE_APPROVAL, null));
        IntStream.range(0, 1000).forEach(number -> apply(send("t" + number, 0)));

        assertThat(send("one-more", 0).applyTo(catalog)).isInstanceOf(Transition.Refused.class);
        assertRefused(send("one-more", 0), ErrorCode.CREATION_DISABLED, "limit of 1000 requests");
        apply(new FileRequest("refunds", Profile.OWNERS.setIn(Profile.NONE, List.of("payments")), 40_000_000, CONTEXT));
        apply(new ApproveRequest("refunds", TopicEdit.NONE, Placing.DEFAULT, null, CONTEXT));
        assertThat(spread("refunds")).isEqualTo("a=20 b=20");
    }

    @Test
    void aSnapshotAndACatchUpCarryAllOfIt() throws IOException {
        apply(rule("old", Rule.Effect.REFUSE, null));
        apply(new ChangeBaseline(List.of("gone", "kept"), List.of(), true, null, CONTEXT));
        Catalog behind = catalog;
        apply(new DeleteRule("old", null, CONTEXT));
        apply(new ChangeBaseline(List.of("new"), List.of("gone"), false, null, CONTEXT));
        apply(new PutTemplate("small", TopicEdit.NONE, null, CONTEXT));
        apply(send("orders", 5));
        apply(rule("*", Rule.Effect.REQUIRE_APPROVAL, "small"));
        apply(send("refunds", 6));
        apply(new ChangeLimits(9, 9, null, CONTEXT));
        apply(new ChangeAlerting("http://127.0.0.1:1/hook", 1, 2, 3L, 4, null, CONTEXT));

        Catalog.Snapshot stored = CatalogJson.decode(
                Unpooled.wrappedBuffer(CatalogJson.encode(catalog.snapshot())), Catalog.Snapshot.class);

        assertThat(new Catalog(stored).governance()).isEqualTo(catalog.governance());
        assertThat(new Catalog(stored).findTopic("orders")).isEqualTo(catalog.findTopic("orders"));
        assertThat(behind.governance().with(catalog.changeSince(behind).governance()))
                .isEqualTo(catalog.governance());
    }

    private TopicRequest.Status status(String name) {
        return catalog.governance().requests().get(name).status();
    }

    private static Command send(String topic, long timeMs) {
        return new CreateOnFirstSend(topic, 0, false, new RequestContext("producer", "127.0.0.1:1", timeMs, ""));
    }

    private static Command rule(String pattern, Rule.Effect effect, String template) {
        return new PutRule(pattern, effect, template, "", null, CONTEXT);
    }
}
