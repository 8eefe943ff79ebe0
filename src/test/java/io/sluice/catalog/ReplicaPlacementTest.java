package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.command.ChangeInSync;
import io.sluice.catalog.command.ChangeSettings;
import io.sluice.catalog.command.ChooseMaster;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.DrainNode;
import io.sluice.catalog.command.ElectMaster;
import io.sluice.catalog.command.JoinCluster;
import io.sluice.catalog.command.PlaceReplicas;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.RemoveNode;
import io.sluice.catalog.command.ReportCondition;
import io.sluice.config.LiveEdit;
import io.sluice.config.Role;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Node "a" has the broker "a", and so on. A replica that is added is in sync one step later. */
class ReplicaPlacementTest extends CatalogTest {
    @Test
    void threeFoundersEachHoldEveryBrokerAndAreMasterOfTheirOwn() {
        found(3, "a", "b", "c");

        assertThat(layout()).isEqualTo("a:abc b:abc c:abc");
        assertThat(catalog.brokers())
                .allMatch(broker -> broker.name().equals(broker.replicas().master()));
        assertThat(catalog.brokersOn("b")
                        .map(broker -> broker.replicas().find("b").slot()))
                .containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aClusterThatWasFoundedSmallerOrEarlierKeepsItsLayoutUntilTheFactorIsSet() {
        found(2, "a", "b");
        join("c", "c", 0, null);
        settle();
        assertThat(layout()).isEqualTo("a:a b:b c:c");

        setFactor(3);
        apply(place());
        // The master goes on alone: a majority of three would refuse sends until the copies had caught up.
        assertThat(catalog.replicasOf("a").replicas()).hasSize(3);
        assertThat(catalog.replicasOf("a").established()).isEqualTo(1);
        assertThat(catalog.policy().factor().isShortIn(catalog.replicasOf("a"))).isTrue();
        settle();
        assertThat(layout()).isEqualTo("a:abc b:abc c:abc");

        setFactor(1);
        settle();
        assertThat(layout()).isEqualTo("a:a b:b c:c");
    }

    @Test
    void aBrokerThatWasLaidOutByIdKeepsItsLayoutUntilTheFactorIsSet() {
        found(3, "a", "b", "c");
        join("x", "x", 0, null);
        join("y", "x", 1, null);
        settle();
        assertThat(layout()).isEqualTo("a:abc b:abc c:abc x:xy");

        setFactor(3);
        settle();
        assertThat(catalog.replicasOf("x").replicas()).hasSize(3);
    }

    @Test
    void replicasAreSpreadOverZonesEvenIfThatIsUneven() {
        join("a", "a", 0, "east", ReplicationFactor.foundedWith(3, 2));
        join("b", "b", 0, "east");
        join("c", "c", 0, "east");
        settle();
        join("d", "d", 0, "west");
        settle();

        assertThat(layout()).startsWith("a:ad b:bd c:cd d:");
        assertThat(catalog.replicasOf("d").replicas()).hasSize(2);
    }

    @Test
    void aNodeThatComesBackEmptyTakesOverTheSameReplicasAndPorts() {
        found(3, "a", "b", "c");
        int slot = catalog.replicasOf("a").find("b").slot();

        apply(joining("empty", addressOf("b"), "b", 0, null, null));

        assertThat(catalog.findNode("b")).isNull();
        assertThat(catalog.brokersOn("empty")).hasSize(3).allSatisfy(broker -> {
            assertThat(broker.replicas().standingOf("empty")).isEqualTo(Standing.BEHIND);
            assertThat(broker.replicas().established()).isEqualTo(3);
        });
        assertThat(catalog.replicasOf("a").find("empty").slot()).isEqualTo(slot);
        assertThat(catalog.replicasOf("b").master()).isNull();
    }

    @Test
    void aNewReplicaOnANodeThatIsLostGoesElsewhereAndAnOnlyReplicaKeepsItsNodeABroker() {
        found(2, "a", "b", "c");
        apply(drain("a", Membership.Departure.DRAINING));
        apply(place());
        assertThat(layout()).startsWith("a:ab ");

        apply(new PlaceReplicas(Set.of("a", "c"), Set.of("b"), CONTEXT));
        assertThat(layout()).startsWith("a:ac ");
        settle();

        JoinCluster withoutRole = new JoinCluster(
                "c", addressOf("c"), List.of(Role.NAMESRV), null, 0, JoinCluster.Incarnation.KEEP, null, null, CONTEXT);
        assertRefused(withoutRole, ErrorCode.IN_USE, "the only complete replica of a");
    }

    @Test
    void aDrainNeedsAnotherNodeAndCanBeUndone() {
        found(3, "a", "b", "c");
        assertRefused(
                drain("a", Membership.Departure.DRAINING), ErrorCode.IN_USE, "Add a node, or lower replicationFactor");

        join("d", "d", 0, null);
        apply(drain("a", Membership.Departure.DRAINING));
        settle();
        join("a", "a", 0, null); // a restart does not end it
        settle();
        assertThat(layout()).isEqualTo("a:bcd b:bcd c:bcd d:bcd");

        apply(drain("a", null));
        settle();
        assertThat(catalog.replicasOf("a").master()).isEqualTo("a");
        assertEven(3);
    }

    @Test
    void aMasterHandsOverOnlyToAFitReplicaAndAnOperatorsChoiceHoldsUntilItsOwnNodeRestarts() {
        found(3, "a", "b", "c");
        report("b", Membership.Condition.DISK_FULL);
        report("a", Membership.Condition.STOPPING);
        assertThat(handover("a")).isEqualTo(new Succession.Handover(Succession.Reason.STOPPING, List.of("c")));
        report("c", Membership.Condition.DISK_FULL);
        assertThat(handover("a")).isNull();
        assertRefused(new ChooseMaster("a", "b", CONTEXT), ErrorCode.IN_USE, "full disk");

        report("b", null);
        report("c", null);
        apply(new ChooseMaster("c", "b", CONTEXT));
        settle();
        assertThat(catalog.replicasOf("c").master()).isEqualTo("b");

        join("c", "c", 0, null);
        settle();
        assertThat(catalog.replicasOf("c").master()).isEqualTo("c");
    }

    @Test
    void aNodeHoldsAtMost15OtherBrokersReplicas() {
        join("a", "a", 0, "west", ReplicationFactor.foundedWith(3, 2));
        "bcdefghijklmnopqr".chars().mapToObj(Character::toString).forEach(name -> join(name, name, 0, "east"));
        settle();

        assertThat(catalog.brokersOn("a")).hasSize(1 + ReplicaSet.MAX_SLOT);
        assertThat(catalog.brokers())
                .allMatch(broker -> broker.replicas().replicas().size() == 2);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void whateverNodesComeAndGoEachBrokerEndsWithItsReplicasSpreadEvenly(long seed) {
        Random random = new Random(seed);
        found(3, "a", "b", "c");
        for (char name = 'd'; name < 'n'; name++) {
            List<String> nodes = catalog.members().map(Node::id).toList();
            String some = nodes.get(random.nextInt(nodes.size()));
            int choice = nodes.size() == 3 || some.equals("a") ? 0 : random.nextInt(4);
            if (choice < 2) {
                join(String.valueOf(name), String.valueOf(name), 0, null);
            } else {
                if (choice == 2) {
                    apply(drain(some, Membership.Departure.REMOVING));
                    settle();
                    assertThat(catalog.brokersOn(some)).isEmpty();
                }
                apply(new RemoveNode(some, CONTEXT));
            }
            settle();
            assertEven(3);
        }
    }

    private void assertEven(int factor) {
        assertThat(catalog.brokers())
                .allSatisfy(broker ->
                        assertThat(broker.replicas().replicas()).hasSize(factor).allMatch(each -> each.move() == null));
        LongSummaryStatistics loads = catalog.members()
                .mapToLong(node -> catalog.brokersOn(node.id()).count())
                .summaryStatistics();
        assertThat(loads.getMax() - loads.getMin()).as(layout()).isLessThanOrEqualTo(1);
    }

    private void found(int founders, String... names) {
        for (String name : names) {
            join(name, name, 0, null, ReplicationFactor.foundedWith(founders, null));
        }
        settle();
    }

    private void join(String node, String broker, int brokerId, String zone) {
        join(node, broker, brokerId, zone, null);
    }

    private void join(String node, String broker, int brokerId, String zone, ReplicationFactor factor) {
        apply(joining(node, addressOf(node), broker, brokerId, zone, factor));
    }

    private Command joining(
            String node, Address address, String broker, int brokerId, String zone, ReplicationFactor factor) {
        RegisterBroker registration = new RegisterBroker(
                node, broker, "main", 3_600_000, new Broker.LogPolicy(0, true), brokerId, 0, 0, CONTEXT);
        JoinCluster.Incarnation vote =
                catalog.index() == 0 ? JoinCluster.Incarnation.ONLY : JoinCluster.Incarnation.KEEP;
        return new JoinCluster(node, address, List.of(Role.BROKER), zone, 0, vote, registration, factor, CONTEXT);
    }

    /**
     * Does what the leader and the masters would, until nothing changes. No step may cost a broker a copy that it
     * needs.
     */
    private void settle() {
        for (long index = -1, rounds = 0; index != catalog.index(); rounds++) {
            assertThat(rounds).as("rounds").isLessThan(500);
            index = catalog.index();
            Catalog before = catalog;
            applyIfChanged(place());
            for (Broker broker : catalog.brokers()) {
                int had = before.replicasOf(broker.name())
                        .standing(Standing.IN_SYNC)
                        .size();
                assertThat(broker.replicas().standing(Standing.IN_SYNC))
                        .hasSizeGreaterThanOrEqualTo(
                                Math.min(had, catalog.policy().factor().value()));
                advance(broker.name(), broker.replicas());
            }
            catalog.members()
                    .forEach(node -> assertThat(catalog.brokersOn(node.id())
                                    .map(each -> each.replicas().find(node.id()).slot()))
                            .doesNotHaveDuplicates());
        }
    }

    private void advance(String broker, ReplicaSet set) {
        List<String> inSync = set.standing(Standing.IN_SYNC);
        Succession.Handover handover = handover(broker);
        if (set.master() == null || handover != null) {
            String next =
                    handover == null ? inSync.get(0) : handover.successors().get(0);
            apply(new ElectMaster(broker, set.version(), next, inSync, 0, false, CONTEXT));
        } else {
            set.replicas().stream()
                    .filter(each -> each.standing() != Standing.IN_SYNC)
                    .findFirst()
                    .ifPresent(late -> apply(
                            new ChangeInSync(broker, set.version(), Map.of(late.nodeId(), Standing.IN_SYNC), CONTEXT)));
        }
    }

    private Command place() {
        return new PlaceReplicas(catalog.members().map(Node::id).collect(Collectors.toSet()), Set.of(), CONTEXT);
    }

    private Succession.Handover handover(String broker) {
        return new Succession(catalog, catalog.replicasOf(broker)).handover();
    }

    private void report(String node, Membership.Condition condition) {
        apply(new ReportCondition(node, catalog.membershipOf(node).run(), condition, CONTEXT));
    }

    private void setFactor(int factor) {
        apply(new ChangeSettings(
                "a", new LiveEdit(Map.of("replicationFactor", Integer.toString(factor)), List.of()), null, CONTEXT));
    }

    /** Each broker, with the nodes that hold it. */
    private String layout() {
        return catalog.brokers().stream()
                .map(broker -> broker.name() + ":"
                        + broker.replicas().replicas().stream()
                                .map(ReplicaSet.Replica::nodeId)
                                .sorted()
                                .collect(Collectors.joining()))
                .collect(Collectors.joining(" "));
    }

    private static Command drain(String node, Membership.Departure departure) {
        return new DrainNode(node, departure, null, CONTEXT);
    }

    private static Address addressOf(String node) {
        return new Address("127.0.0.1", 100 * node.charAt(0));
    }
}
