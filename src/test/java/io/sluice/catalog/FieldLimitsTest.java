package io.sluice.catalog;

import static io.sluice.testing.Bounds.assertLongRange;
import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.assertRange;
import static io.sluice.testing.Bounds.many;
import static io.sluice.testing.Bounds.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.admin.body.Json;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.command.ChangeAlerting;
import io.sluice.catalog.command.ChangeLimits;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.IssueToken;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.PutQuota;
import io.sluice.catalog.command.PutRule;
import io.sluice.catalog.command.PutSendToken;
import io.sluice.catalog.command.PutUser;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.command.UserEdit;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.catalog.policy.Rule;
import io.sluice.model.Domain;
import io.sluice.model.Names;
import io.sluice.model.SqlFilter;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.TagFilter;
import io.sluice.testing.Bounds;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the fields of the catalog's commands take. */
class FieldLimitsTest extends CatalogTest {
    private static final long DAY_MS = 86_400_000;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Secret SECRET = new Secret("a secret");

    @Test
    void names() {
        assertRange(1, 127, length -> Names.checkTopic(text(length)));
        assertRange(1, 255, length -> Names.checkGroup(text(length)));
        assertRange(1, 255, length -> Names.checkClientId(text(length)));
    }

    @Test
    void queues() {
        assertRange(1, 10_000, count -> new TopicEdit(count, 1, null, TopicSettings.UNCHANGED));
        assertRange(1, 10_000, count -> new TopicEdit(1, count, null, TopicSettings.UNCHANGED));
        assertRange(1, 10_000, CatalogTest::total);
        assertLongRange(0, 10_000_000_000L, perDay -> new Placing(List.of(), null, null, perDay));
    }

    @Test
    void retention() throws Exception {
        register("main", "a");
        Bounds.LongUse keep = ms -> {
            Command command = new CreateTopic(
                    "t",
                    TopicEdit.ofQueues(1).with(TopicSettings.UNCHANGED.set(TopicSettings.RETENTION, ms)),
                    Placing.DEFAULT,
                    false,
                    CONTEXT);
            if (command.applyTo(catalog) instanceof Transition.Refused refused) {
                throw refused.toException();
            }
        };

        assertLongRange(1000, 36_500 * DAY_MS, keep);
        keep.with(Domain.UNLIMITED);
        assertLongRange(1 << 20, 1L << 52, bytes -> TopicSettings.UNCHANGED.set(Profile.RETENTION_BYTES, bytes));
    }

    @Test
    void profiles() {
        assertMost(32, count -> TopicSettings.UNCHANGED.set(Profile.OWNERS, many(count, number -> "o" + number)));
        assertMost(
                32,
                count -> TopicSettings.UNCHANGED.set(
                        Profile.LABELS,
                        many(count, number -> "l" + number).stream()
                                .collect(Collectors.toMap(key -> key, key -> "v"))));
        assertMost(128, length -> TopicSettings.UNCHANGED.set(Profile.OWNERS, List.of(text(length))));
        assertMost(128, length -> TopicSettings.UNCHANGED.set(Profile.LABELS, Map.of(text(length), "v")));
        assertMost(128, length -> TopicSettings.UNCHANGED.set(Profile.LABELS, Map.of("l", text(length))));
        assertMost(1024, length -> TopicSettings.UNCHANGED.set(Profile.DESCRIPTION, text(length)));
    }

    @Test
    void governance() {
        assertMost(256, length -> new PutRule("r", Rule.Effect.CREATE, null, text(length), null, CONTEXT));
        assertRange(1, 100_000, count -> new ChangeLimits(count, null, null, CONTEXT));
        assertRange(1, 100_000, count -> new ChangeLimits(null, count, null, CONTEXT));
    }

    @Test
    void aRequestContextIsCut() {
        for (int more : List.of(0, 1)) {
            RequestContext context = new RequestContext(text(512 + more), "", 0, text(1024 + more));

            assertThat(context.actor()).hasSize(512);
            assertThat(context.reason()).hasSize(1024);
        }
    }

    @Test
    void groups() {
        assertRange(0, 10_000, count -> group("maxMembers", count));
        assertMost(1000, count -> group("retries", count));
        assertThatThrownBy(() -> group("retries", -2)).hasMessageContaining("from 0 to 1000");
        assertLongRange(1000, 366 * DAY_MS, ms -> group("broadcastExpiryMs", ms));
        assertMost(256, count -> group("allow", many(count, number -> "127.0.0.1")));
        assertMost(256, count -> group("deny", many(count, number -> "127.0.0.1")));
        assertMost(2048, length -> group("proxyUrl", "http://127.0.0.1/" + text(length - 17)));
    }

    @ParameterizedTest
    @CsvSource({
        "retries, 0, 1000",
        "backoffMs, 1, 86400000",
        "maxBackoffMs, 1, 604800000",
        "concurrency, 1, 1024",
        "pullBatch, 1, 4096",
        "consumeBatch, 1, 4096",
        "timeoutMs, 0, 86400000",
        "delayMs, 0, 31622400000",
        "lagAlarm, 0, 1000000000000"
    })
    void subscriptions(String field, long least, long most) {
        assertLongRange(least, most, value -> subscription(field, value));
    }

    @Test
    void filters() {
        assertMost(1024, length -> subscription("tags", text(length)));
        assertMost(65_536, length -> TagFilter.parse(text(length)));
        assertMost(8192, length -> SqlFilter.parse("a = '" + text(length - 6) + "'"));
        assertMost(32, depth -> SqlFilter.parse("(".repeat(depth) + "TRUE" + ")".repeat(depth)));
    }

    @Test
    void users() {
        assertRange(
                1,
                128,
                length -> new PutUser(
                        text(length),
                        PutUser.Mode.CREATE,
                        new UserEdit(null, null, null, SECRET, null),
                        null,
                        CONTEXT));
        assertRange(7, 256, length -> new UserEdit(null, null, null, new Secret(text(length)), null));
        assertMost(1000, count -> new UserEdit(null, many(count, number -> grant(0)), null, null, null));
        assertMost(64, count -> new UserEdit(null, List.of(grant(count)), null, null, null));
        assertMost(64, count -> new UserEdit(null, null, networks(count), null, null));
    }

    @Test
    void tokensAndQuotas() {
        assertMost(128, length -> new IssueToken("u", text(length), SECRET, 1, CONTEXT));
        assertLongRange(1, 3660 * DAY_MS, ms -> new IssueToken("u", "", SECRET, ms, CONTEXT));
        assertLongRange(0, 30 * DAY_MS, ms -> new PutSendToken("t", SECRET, ms, null, CONTEXT));
        assertLongRange(0, 1L << 40, rate -> new PutQuota("user:u", rate, 0, null, CONTEXT));
        assertLongRange(0, 1L << 40, rate -> new PutQuota("user:u", 0, rate, null, CONTEXT));
    }

    @Test
    void alerting() {
        assertMost(2048, length -> new ChangeAlerting(text(length), null, null, null, null, null, CONTEXT));
        assertRange(0, 10_000, ratio -> new ChangeAlerting(null, null, ratio, null, null, null, CONTEXT));
        assertRange(0, 100, percent -> new ChangeAlerting(null, null, null, null, percent, null, CONTEXT));
    }

    private static void group(String field, Object value) {
        GroupSettings.DEFAULT.patched(
                Json.bindPatch(JSON.valueToTree(Map.of(field, value)), GroupSettings.class), CatalogTest.CONTEXT);
    }

    private static void subscription(String field, Object value) {
        Json.bindPatch(JSON.valueToTree(Map.of(field, value)), SubscriptionSettings.class)
                .applyToDefaults()
                .checked();
    }

    private static Grant grant(int networks) {
        return new Grant(Grant.Kind.TOPIC, "*", List.of(Right.PUBLISH), networks(networks), false);
    }

    private static List<AddressRange> networks(int count) {
        return many(count, number -> AddressRange.parse("127.0.0." + number));
    }
}
