package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.command.ApplySettings;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.PutTopic;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.journal.AuditArchive;
import io.sluice.config.QueueRule;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest extends CatalogTest {

    @BeforeEach
    void registerTwoBrokers() {
        apply(new RegisterBroker(
                "node-a", "broker-a", "DefaultCluster", 3_600_000, new Broker.LogPolicy(0, true), 0, 0, 0, CONTEXT));
        apply(new RegisterBroker(
                "node-b", "broker-b", "DefaultCluster", 3_600_000, new Broker.LogPolicy(0, true), 0, 0, 0, CONTEXT));
    }

    @ParameterizedTest(name = "template {1}/{2} under {0}, {3} asked: {5}/{6}")
    @CsvSource({
        ",          ,   , 4,  true,  4,  4",
        ",          ,   , 16, true,  8,  8",
        ",          ,   , 0,  false, 8,  8",
        ",         16, 16, 4, true,  16, 16",
        ",          2,  2, 4, true,  2,  2",
        "CLIENT,   16, 16, 4, true,  4,  4",
        "TEMPLATE,   ,   , 4, true,  8,  8",
        "TEMPLATE, 16,  2, 4, true,  16, 4",
        "TEMPLATE, 16,  2, 4, false, 16, 2",
        "TEMPLATE,  2,  8, 4, true,  8,  8"
    })
    void aFirstSendSizesItsTopicByTheRuleOnEveryBroker(
            QueueRule rule, Integer read, Integer write, int asked, boolean remoting, int gotRead, int gotWrite) {
        applyIfChanged(
                new ApplySettings("node-a", new Node.Settings(null, rule, read, write, null, null, null), CONTEXT));

        apply(new CreateOnFirstSend("orders", asked, remoting, CONTEXT));

        Queues expected = new Queues(gotRead, gotWrite, Permission.READ_WRITE);
        assertThat(catalog.findTopic("orders").placement())
                .isEqualTo(Map.of("broker-a", expected, "broker-b", expected));
    }

    @Test
    void theAuditEntrySaysWhoCreatedATopicAndHowItGotItsSize() {
        AuditEntry entry =
                apply(new CreateOnFirstSend("orders", 4, true, CONTEXT)).audit();

        assertThat(entry.context()).isEqualTo(CONTEXT);
        assertThat(entry.summary())
                .contains("first send", "template has 8", "asked for 4", "autoCreateQueueRule=client");
        assertThat(new CreateOnFirstSend("orders", 8, true, CONTEXT).applyTo(catalog))
                .isEqualTo(new Transition.Unchanged());
    }

    @Test
    void theTemplateCanChangeWhileCreationIsOffAndStaysTheTemplateWithoutItsInheritBit() {
        apply(settings(false, null));
        assertRefused(
                new CreateOnFirstSend("orders", 4, true, CONTEXT),
                ErrorCode.CREATION_DISABLED,
                "autoCreateTopicEnable");

        apply(new PutTopic(Names.TEMPLATE, "broker-a", new Queues(16, 16, Permission.ofBits(2)), CONTEXT));
        apply(settings(true, null));
        apply(new CreateOnFirstSend("orders", 4, true, CONTEXT));

        assertThat(catalog.findTopic("orders").placement().values()).containsOnly(new Queues(16, 16, Permission.WRITE));
        assertThat(catalog.findTopic(Names.TEMPLATE).placement())
                .isEqualTo(catalog.findTopic("orders").placement());
    }

    @Test
    void changingOnlyTheTemplatesPermissionDoesNotCountAsSizingIt() {
        apply(new PutTopic(Names.TEMPLATE, "broker-a", new Queues(8, 8, Permission.WRITE), CONTEXT));

        assertThat(catalog.policy().rule()).isEqualTo(QueueRule.CLIENT);
    }

    @Test
    void aSettingIsAppliedOnlyWhenItDiffersFromTheLastStart() {
        apply(settings(null, 12));
        apply(new PutTopic(Names.TEMPLATE, "broker-a", Queues.of(32), CONTEXT));

        assertThat(settings(null, 12).applyTo(catalog)).isEqualTo(new Transition.Unchanged());
        apply(settings(false, 12));
        assertThat(catalog.policy().template()).isEqualTo(Queues.of(32));

        apply(settings(null, null));
        assertThat(catalog.policy()).isEqualTo(CreationPolicy.DEFAULT);
    }

    @Test
    void aTopicMadeAgainHasANewIdAndAVersionThatTheOldOneNeverHad() {
        apply(new CreateTopic("orders", TopicEdit.NONE, Placing.DEFAULT, false, CONTEXT));
        Topic first = catalog.findTopic("orders");
        apply(new DeleteTopic("orders", true, first.version(), CONTEXT));
        apply(new CreateTopic("orders", TopicEdit.NONE, Placing.DEFAULT, false, CONTEXT));

        assertThat(catalog.findTopic("orders").id()).isGreaterThan(first.id());
        assertRefused(
                new DeleteTopic("orders", true, first.version(), CONTEXT), ErrorCode.STALE_VERSION, "has changed it");
        assertRefused(
                new CreateTopic("orders", TopicEdit.NONE, Placing.DEFAULT, false, CONTEXT),
                ErrorCode.TOPIC_EXISTS,
                "orders");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TBW102", "SCHEDULE_TOPIC_XXXX", "RMQ_SYS_TRACE_TOPIC", "DefaultCluster", "broker-b"})
    void systemTopicsExistAndCannotBeCreatedOrDeleted(String name) {
        assertThat(catalog.findTopic(name).origin()).isEqualTo(Topic.Origin.SYSTEM);
        assertRefused(new DeleteTopic(name, true, null, CONTEXT), ErrorCode.RESERVED_NAME, "system topic");
        assertRefused(
                new CreateTopic(name, TopicEdit.NONE, Placing.DEFAULT, true, CONTEXT),
                ErrorCode.RESERVED_NAME,
                "system topic");
    }

    @Test
    void badNamesAndValuesAreRefusedWithTheirLimit() {
        assertRefused(firstSend("a b"), ErrorCode.INVALID_NAME, "contains ' '");
        assertRefused(firstSend("a\nb"), ErrorCode.INVALID_NAME, "'a\\u000ab'");
        assertRefused(firstSend("a".repeat(128)), ErrorCode.INVALID_NAME, "1 to 127");
        assertRefused(firstSend("%DLQ%billing"), ErrorCode.RESERVED_NAME, "reserved");
        assertRefused(
                new PutTopic("SELF_TEST_TOPIC", "broker-a", Queues.of(2), CONTEXT), ErrorCode.RESERVED_NAME, "changed");
        apply(firstSend("a".repeat(127)));
    }

    @Test
    void theNumberOfQueuesIsBounded() {
        for (int i = 0; i < 99; i++) {
            apply(new PutTopic("wide-" + i, "broker-a", Queues.of(10_000), CONTEXT));
        }

        assertRefused(
                new PutTopic("one-more", "broker-a", Queues.of(10_000), CONTEXT),
                ErrorCode.LIMIT_REACHED,
                "1000000 queues on broker-a");
        apply(new DeleteTopic("wide-0", true, null, CONTEXT));
        apply(new PutTopic("one-more", "broker-a", Queues.of(10_000), CONTEXT));
    }

    @Test
    void aDataDirectoryKeepsItsBrokersName() {
        assertRefused(
                new RegisterBroker(
                        "node-a", "broker-c", "DefaultCluster", 1, new Broker.LogPolicy(0, true), 0, 0, 0, CONTEXT),
                ErrorCode.INVALID_REQUEST,
                "Set brokerName=broker-a");
    }

    @Test
    void olderAuditEntriesRollToFilesThatExpire(@TempDir Path directory) throws IOException {
        LocalDisk disk = new LocalDisk();
        for (int day : List.of(0, 80, 100, 101)) {
            AuditArchive archive = new AuditArchive(disk, directory);
            RequestContext context =
                    new RequestContext("test", "", Duration.ofDays(day).toMillis(), "");
            for (int i = 0; i < 500; i++) {
                Change change = apply(new CreateOnFirstSend("t" + day + "-" + i, 1, true, context));
                archive.onChange(catalog, change);
            }
        }

        assertThat(disk.list(directory)).hasSize(3);
        List<String> lines =
                Files.readAllLines(directory.resolve(disk.list(directory).get(0)));
        assertThat(lines).hasSize(501).first().isEqualTo("{\"format\":1}");
        assertThat(lines.get(1)).startsWith("{\"index\":501,");
    }

    private static Command firstSend(String name) {
        return new CreateOnFirstSend(name, 4, true, CONTEXT);
    }

    private static Command settings(Boolean autoCreate, Integer queues) {
        return new ApplySettings(
                "node-a", new Node.Settings(autoCreate, null, queues, queues, null, null, null), CONTEXT);
    }
}
