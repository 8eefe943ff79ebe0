package io.sluice.catalog;

import static io.sluice.catalog.Broker.Kind.NORMAL;
import static io.sluice.catalog.Broker.Kind.SPECIAL;
import static io.sluice.catalog.Broker.Mode.DISABLED;
import static io.sluice.catalog.Broker.Mode.READ_ONLY;
import static io.sluice.catalog.Broker.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.command.ChangeBroker;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.PutTopic;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.RemoveBroker;
import io.sluice.catalog.command.Transition;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Queues;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where new topics go, and the brokers' kinds and modes. */
class PlacementTest extends CatalogTest {
    @BeforeEach
    void registerBrokers() {
        register("east", "a", "b", "c");
        register("west", "w");
    }

    @Test
    void aFirstSendUsesExactlyTheEligibleBrokers() {
        set("b", SPECIAL, null);
        set("c", null, READ_ONLY);

        apply(new CreateOnFirstSend("orders", 4, true, CONTEXT));

        assertThat(spread("orders")).isEqualTo("a=4 w=4");
        register("east", "d");
        apply(new RegisterBroker("node-b", "b", "east", 7_200_000, new Broker.LogPolicy(0, true), 0, 0, 0, CONTEXT));
        set("c", null, READ_WRITE);
        apply(new CreateOnFirstSend("later", 4, true, CONTEXT));
        assertThat(spread("later")).isEqualTo("a=4 c=4 d=4 w=4");
    }

    @Test
    void withNoEligibleBrokerCreationIsRefused() {
        set("w", null, DISABLED);
        assertRefused(
                create("orders", 1, new Placing(List.of(), "west", null, null)),
                ErrorCode.NO_ELIGIBLE_BROKER,
                "in the cluster 'west'");
        List.of("a", "b", "c").forEach(broker -> set(broker, SPECIAL, null));

        assertRefused(new CreateOnFirstSend("orders", 4, true, CONTEXT), ErrorCode.NO_ELIGIBLE_BROKER, "no eligible");
    }

    @Test
    void namedBrokersMayBeSpecialButMustTakeWrites() {
        set("b", SPECIAL, null);
        set("c", null, READ_ONLY);

        apply(create("audit", 2, on("b", "w")));

        assertThat(spread("audit")).isEqualTo("b=2 w=2");
        assertRefused(create("t", 2, on("c")), ErrorCode.NO_ELIGIBLE_BROKER, "which is read-only");
        assertRefused(create("t", 2, on("a", "x")), ErrorCode.NO_SUCH_BROKER, "'x'");
        assertRefused(
                create("t", 2, new Placing(List.of("w"), "east", null, null)), ErrorCode.INVALID_REQUEST, "is in west");
        assertRefused(create("t", 2, total(3)), ErrorCode.INVALID_REQUEST, "not both");
    }

    @Test
    void aTotalIsSpreadEvenlyAndItsOddQueuesGoToTheLeastLoaded() {
        apply(create("heavy", 10, on("a", "w")));
        apply(create("light", 1, on("b")));

        apply(create("one", null, total(1)));
        apply(create("six", null, total(6)));
        apply(create("eastern", null, new Placing(List.of(), "east", 4, null)));

        assertThat(spread("one")).isEqualTo("c=1");
        assertThat(spread("six")).isEqualTo("a=1 b=2 c=2 w=1");
        assertThat(spread("eastern")).isEqualTo("a=1 b=2 c=1");
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "999999, 1", "2000000, 2", "5900000, 5"})
    void aDailyVolumeGivesAQueueForEachMillion(long messages, long queues) {
        Change change = apply(create("orders", null, new Placing(List.of(), null, null, messages)));

        assertThat(catalog.findTopic("orders").placement().values().stream()
                        .mapToLong(Queues::count)
                        .sum())
                .isEqualTo(queues);
        assertThat(change.audit().summary()).contains(messages + " messages a day");
    }

    @Test
    void aRemotingRequestPlacesOrResizesATopicOnItsOwnBrokerOnly() {
        apply(new PutTopic("orders", "b", Queues.of(3), CONTEXT));
        assertThat(spread("orders")).isEqualTo("b=3");

        apply(new PutTopic("orders", "a", Queues.of(3), CONTEXT));
        apply(new PutTopic("orders", "b", Queues.of(1), CONTEXT));

        assertThat(spread("orders")).isEqualTo("a=3 b=1");
        assertThat(catalog.findTopic("orders").placement().get("b").readQueues())
                .isEqualTo(3);
        assertThat(new PutTopic("orders", "b", Queues.of(1), CONTEXT).applyTo(catalog))
                .isEqualTo(new Transition.Unchanged());
    }

    @Test
    void aBrokersChangeIsAuditedAndCanNameItsVersion() {
        long version = catalog.findBroker("a").version();

        AuditEntry entry = apply(new ChangeBroker("a", SPECIAL, READ_ONLY, version, CONTEXT))
                .audit();

        assertThat(entry.summary()).contains("from normal and read-write to special and read-only");
        assertRefused(new ChangeBroker("a", NORMAL, null, version, CONTEXT), ErrorCode.STALE_VERSION, "broker 'a'");
        assertRefused(new ChangeBroker("x", NORMAL, null, null, CONTEXT), ErrorCode.NO_SUCH_BROKER, "'x'");
    }

    @Test
    void aBrokerThatIsRemovedTakesItsShareOfTheSystemTopicsWithIt() {

        apply(new RemoveBroker("w", CONTEXT));

        assertThat(spread(Names.TEMPLATE)).isEqualTo("a=8 b=8 c=8");
        assertThat(catalog.findTopic("west")).isNull();
        assertThat(catalog.loads().of("w").held()).isZero();
    }
}
