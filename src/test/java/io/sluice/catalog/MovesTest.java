package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.command.ChangeBroker;
import io.sluice.catalog.command.ChangeTopic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.CreateSubscription;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.DrainBroker;
import io.sluice.catalog.command.FinishShrink;
import io.sluice.catalog.command.ForceRemoval;
import io.sluice.catalog.command.JoinCluster;
import io.sluice.catalog.command.PlaceTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.PutTopic;
import io.sluice.catalog.command.Rebalance;
import io.sluice.catalog.command.RebalancePlan;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.RemoveBroker;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.testing.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Shrinks, drains and rebalances, as the catalog sees them. */
class MovesTest extends CatalogTest {
    private static final int MAX_CHANGE_BYTES = 3_000_000;

    @BeforeEach
    void registerBrokers() {
        register("east", "a", "b", "c");
    }

    @Test
    void aShrinkLeavesTheWritableRouteAtOnceAndTheReadableOneWhenItsBrokerSays() {
        apply(create("orders", 4, on("a", "b")));

        apply(change("orders", 2, on("a", "c")));

        assertThat(routed("a")).isEqualTo(new Queues(4, 2, Permission.READ_WRITE));
        assertThat(routed("b")).isEqualTo(new Queues(4, 4, Permission.READ));
        assertThat(routed("c")).isEqualTo(Queues.of(2));
        apply(finish("orders", "a"));
        apply(finish("orders", "b"));
        assertThat(catalog.findTopic("orders").placement()).isEqualTo(Map.of("a", Queues.of(2), "c", Queues.of(2)));
        assertThat(catalog.findTopic("orders").shrinks()).isEmpty();
    }

    @Test
    void aQueueThatCouldOnlyBeWrittenBecomesReadableWhileItIsRemoved() {
        apply(new PutTopic("orders", "a", new Queues(1, 2, Permission.READ_WRITE), CONTEXT));

        apply(change("orders", 1, Placing.DEFAULT));

        assertThat(routed("a")).isEqualTo(new Queues(2, 1, Permission.READ_WRITE));
    }

    @Test
    void aBrokersWordIsVoidAfterAnotherResizeANewReaderOrARestart() {
        apply(create("orders", 4, on("a")));
        apply(change("orders", 2, Placing.DEFAULT));
        Command early = finish("orders", "a");
        apply(change("orders", 4, Placing.DEFAULT));
        assertThat(catalog.findTopic("orders").shrinks()).isEmpty();
        apply(change("orders", 2, Placing.DEFAULT));
        assertThat(early.applyTo(catalog)).isEqualTo(new Transition.Unchanged());

        early = finish("orders", "a");
        subscribe("billing", "orders");
        assertThat(early.applyTo(catalog)).isEqualTo(new Transition.Unchanged());

        early = finish("orders", "a");
        RegisterBroker broker =
                new RegisterBroker("node-a", "a", "east", 3_600_000, new Broker.LogPolicy(0, true), 0, 0, 0, CONTEXT);
        apply(new JoinCluster(
                "node-a",
                new Address("127.0.0.1", 1),
                List.of(),
                null,
                0,
                JoinCluster.Incarnation.NEW,
                broker,
                null,
                CONTEXT));
        assertThat(early.applyTo(catalog)).isEqualTo(new Transition.Unchanged());

        Command standing = finish("orders", "a");
        apply(new ChangeTopic("orders", TopicEdit.ofPermission(Permission.READ), Placing.DEFAULT, null, CONTEXT));
        apply(standing);
        assertThat(routed("a")).isEqualTo(new Queues(2, 2, Permission.READ));
    }

    @Test
    void aTopicCannotLeaveItsLastBroker() {
        apply(create("orders", 4, on("a", "b")));
        apply(new PlaceTopic("orders", "a", null, null, CONTEXT));

        assertRefused(new PlaceTopic("orders", "b", null, null, CONTEXT), ErrorCode.INVALID_REQUEST, "no broker");
        apply(new PlaceTopic("orders", "c", TopicEdit.NONE, null, CONTEXT));
        assertThat(spread("orders")).isEqualTo("b=4 c=4");
    }

    @Test
    void aSubscriptionKnowsItsFirstQueuesAndGoesWithItsTopic() {
        apply(create("orders", 2, on("a")));
        subscribe("billing", "orders");
        apply(change("orders", 3, on("a", "b")));

        assertThat(catalog.subscriptions().all())
                .singleElement()
                .extracting(Subscription::firstQueues)
                .isEqualTo(Map.of("a", 2));
        apply(new DeleteTopic("orders", true, null, CONTEXT));
        assertThat(catalog.subscriptions().size()).isZero();
    }

    @Test
    void aDrainKeepsEachTopicsQueuesAndEndsInABrokerThatCanBeRemoved() {
        register("east", "s", "t");
        List.of("s", "t").forEach(broker -> set(broker, Broker.Kind.SPECIAL, null));
        apply(create("wide", 4, Placing.DEFAULT));
        apply(create("lone", 3, on("c")));
        apply(create("apart", 2, on("c", "s")));
        assertRefused(new RemoveBroker("c", CONTEXT), ErrorCode.IN_USE, "sluice broker drain c");

        apply(new DrainBroker("c", List.of(), CONTEXT));

        assertThat(List.of(spread("wide"), spread("lone"), spread("apart")))
                .containsExactly("a=6 b=6", "a=2 b=1", "s=4");
        assertThat(catalog.findBroker("c").isEligible()).isFalse();
        assertThat(new DrainBroker("c", List.of(), CONTEXT).applyTo(catalog)).isEqualTo(new Transition.Unchanged());
        assertRefused(new RemoveBroker("c", CONTEXT), ErrorCode.IN_USE, "9 queues waiting to be read");
        apply(finish("wide", "c"));
        assertThat(apply(new ForceRemoval(null, "c", CONTEXT)).audit().summary())
                .contains("5 queues of 2 topics", "force");
        apply(new RemoveBroker("c", CONTEXT));
        assertThat(catalog.topics()).noneMatch(topic -> topic.placement().containsKey("c"));
    }

    @Test
    void aDrainWithNowhereToGoIsRefusedUnlessItNamesBrokers() {
        register("west", "w");
        apply(create("orders", 2, on("w")));

        assertRefused(
                new DrainBroker("w", List.of(), CONTEXT),
                ErrorCode.NO_ELIGIBLE_BROKER,
                "in west for the topic 'orders'");
        assertRefused(new DrainBroker("w", List.of("w"), CONTEXT), ErrorCode.INVALID_REQUEST, "itself");
        apply(new DrainBroker("w", List.of("b"), CONTEXT));
        assertThat(spread("orders")).isEqualTo("b=2");
    }

    @Test
    void aRebalanceAppliesOnlyThePlanThatWasSeen() {
        apply(create("orders", 3, on("a", "b")));
        RebalancePlan seen = RebalancePlan.of(catalog, null, null);
        assertThat(seen.moves())
                .containsExactly(
                        new RebalancePlan.Move("orders", "a", "c", 1), new RebalancePlan.Move("orders", "b", "c", 1));
        apply(create("late", 1, on("a")));
        assertRefused(new Rebalance(seen.id(), null, null, CONTEXT), ErrorCode.STALE_VERSION, "Look at the plan again");

        seen = RebalancePlan.of(catalog, null, null);
        subscribe("billing", "orders");
        apply(new Rebalance(seen.id(), null, null, CONTEXT));

        assertThat(spread("orders")).isEqualTo("a=2 b=2 c=2");
        assertThat(catalog.findTopic("orders").shrinks()).containsOnlyKeys("a", "b");
    }

    @Test
    void manyTopicsMoveInChangesOfBoundedSize() {
        for (int i = 0; i < 4000; i++) {
            catalog = catalog.apply(((Transition.Applied)
                            create("t".repeat(120) + i, 3, on("a")).applyTo(catalog))
                    .change());
        }
        List<Change> changes = new ArrayList<>();

        for (RebalancePlan plan = plan(); !plan.moves().isEmpty(); plan = plan()) {
            changes.add(apply(new Rebalance(plan.id(), null, null, CONTEXT)));
        }
        assertThat(catalog.loads().of("c").queues()).isEqualTo(4000);
        while (catalog.loads().of("a").queues() > 0) {
            changes.add(apply(new DrainBroker("a", List.of(), CONTEXT)));
        }
        while (catalog.loads().of("a").leaving() > 0) {
            changes.add(apply(new ForceRemoval(null, "a", CONTEXT)));
        }

        assertThat(changes.stream()
                        .collect(Collectors.groupingBy(change -> change.audit().action()))
                        .values())
                .hasSize(3)
                .allMatch(ofOneKind -> ofOneKind.size() > 1);
        assertThat(changes).allMatch(change -> CatalogJson.encode(change).length < MAX_CHANGE_BYTES);
        assertThat(catalog.loads().of("b").queues()).isEqualTo(6000);
    }

    @Test
    void noCommandButAFinishTakesAQueueAwayAndARebalanceEvensWhateverItFinds() {
        Catalog empty = catalog;
        Seeds.forEach(40, seed -> {
            catalog = empty;
            Random random = new Random(seed);
            for (int step = 0; step < 60; step++) {
                applyAndCheck(randomCommand(random));
            }
            List.of("a", "b", "c")
                    .forEach(on -> applyIfChanged(new ChangeBroker(on, Broker.Kind.NORMAL, null, null, CONTEXT)));
            RebalancePlan plan = plan();

            applyAndCheck(new Rebalance(plan.id(), null, null, CONTEXT));

            assertThat(plan.brokers())
                    .allMatch(on -> catalog.loads().of(on.broker()).queues() == on.queuesAfter());
            LongSummaryStatistics after = plan.brokers().stream()
                    .mapToLong(RebalancePlan.Share::queuesAfter)
                    .summaryStatistics();
            assertThat(after.getMax() - after.getMin()).isLessThanOrEqualTo(1);
            assertThat(after.getSum())
                    .isEqualTo(plan.brokers().stream()
                            .mapToLong(RebalancePlan.Share::queues)
                            .sum());
            assertThat(plan().moves()).isEmpty();
        });
    }

    private Command randomCommand(Random random) {
        String topic = "t" + random.nextInt(6);
        String broker = List.of("a", "b", "c").get(random.nextInt(3));
        int count = 1 + random.nextInt(7);
        return switch (random.nextInt(8)) {
            case 0 -> create(topic, null, total(count));
            case 1 -> change(topic, null, total(count));
            case 2 -> change(topic, count, on(broker));
            case 3 ->
                new PutTopic(topic, broker, new Queues(1 + random.nextInt(7), count, Permission.READ_WRITE), CONTEXT);
            case 4 -> new PlaceTopic(topic, broker, null, null, CONTEXT);
            case 5 -> new DrainBroker(broker, List.of(), CONTEXT);
            case 6 -> new ChangeBroker(broker, Broker.Kind.NORMAL, null, null, CONTEXT);
            default -> new ForceRemoval(topic, broker, CONTEXT);
        };
    }

    private void applyAndCheck(Command command) {
        Catalog before = catalog;
        if (!(command.applyTo(catalog) instanceof Transition.Applied)) {
            return;
        }
        for (Topic topic : apply(command).topics()) {
            Topic was = before.findTopic(topic.name());
            assertThat(topic.intended()).isNotEmpty();
            if (was != null && was.origin() != Topic.Origin.SYSTEM && !(command instanceof ForceRemoval)) {
                was.placement()
                        .forEach((broker, queues) ->
                                assertThat(topic.offeredOn(broker).count()).isGreaterThanOrEqualTo(queues.count()));
            }
        }
        Loads counted = new Catalog(catalog.snapshot()).loads();
        assertThat(catalog.brokers())
                .allMatch(on -> catalog.loads().of(on.name()).equals(counted.of(on.name())));
    }

    private RebalancePlan plan() {
        return RebalancePlan.of(catalog, null, null);
    }

    private Queues routed(String broker) {
        return catalog.findTopic("orders").routedOn(catalog.findBroker(broker));
    }

    private Command finish(String topic, String broker) {
        return new FinishShrink(
                topic, broker, catalog.findTopic(topic).shrinks().get(broker).index(), catalog.index(), CONTEXT);
    }

    private void subscribe(String group, String topic) {
        apply(new CreateGroup(group, CONTEXT));
        apply(new CreateSubscription(
                catalog.findGroup(group).id(), topic, catalog.findTopic(topic).id(), null, CONTEXT));
    }
}
