package io.sluice.catalog.command;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Move;
import io.sluice.catalog.ReplicaSet.Replica;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.ReplicationFactor;
import io.sluice.config.Role;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which nodes hold each broker's replicas: as many as the replication factor asks for, in as many zones as
 * there are, and evenly. A replica moves in three steps. Another is added, that one catches up, and only then is the
 * first dropped, so a move never leaves a broker with fewer copies.
 */
final class ReplicaPlacer {
    private final Catalog catalog;
    private final Predicate<String> isRunning;
    private final long index;
    private final ReplicationFactor factor;
    /** By node, the replicas that stay there. */
    private final Map<String, Integer> loads = new HashMap<>();
    /** By node, the slots that are taken, also by replicas that are being removed. */
    private final Map<String, BitSet> slots = new HashMap<>();

    private final boolean isAnyMoving;
    private final List<String> steps = new ArrayList<>();
    private ReplicaSet set = ReplicaSet.NONE;

    /** {@code index} is that of the change which is being made. */
    ReplicaPlacer(Catalog catalog, Predicate<String> isRunning, long index) {
        this.catalog = catalog;
        this.isRunning = isRunning;
        this.index = index;
        this.factor = catalog.policy().factor();

        List<Replica> all = catalog.brokers().stream()
                .flatMap(broker -> broker.replicas().replicas().stream())
                .toList();
        for (Replica replica : all) {
            loads.merge(replica.nodeId(), replica.stays() ? 1 : 0, Integer::sum);
            slotsOf(replica.nodeId()).set(replica.slot());
        }
        this.isAnyMoving = all.stream().anyMatch(replica -> replica.move() != null);
    }

    /** Those with the fewest replicas come first. One without a master has no log to copy. */
    List<Broker> brokersToPlace() {
        return catalog.brokers().stream()
                .filter(broker -> broker.replicas().master() != null)
                .sorted(Comparator.comparingInt(
                        broker -> broker.replicas().staying().size()))
                .toList();
    }

    /** The broker's replicas after the last {@link #advance}. */
    ReplicaSet result() {
        return set;
    }

    /** Whether the broker can do without that node. */
    boolean canVacate(String broker, String nodeId) {
        set = catalog.replicasOf(broker);
        return !Objects.requireNonNull(set.find(nodeId)).stays()
                || hasSurplus()
                || bestHost(broker, nodeId).isPresent();
    }

    /** Does what can be done now for one broker, and returns that in words. Stop at the first that changes. */
    List<String> advance(String broker, Set<String> lost) {
        set = catalog.replicasOf(broker);
        replaceStuck(broker, lost);
        vacate(broker);
        returnToOwnNodes(broker);
        if (factor.appliesTo(set)) {
            for (Optional<Node> host = bestHost(broker, "");
                    host.isPresent() && set.staying().size() < factor.value();
                    host = bestHost(broker, "")) {
                add(broker, host.get());
            }
        }
        while (hasSurplus() && leastUseful().isPresent()) {
            remove(leastUseful().orElseThrow());
        }
        dropRemoved();
        if (steps.isEmpty() && !isAnyMoving && isWhole()) {
            improve(broker);
        }
        return steps;
    }

    /** One that was never in sync holds nothing that is needed, and would hold up every other move. */
    private void replaceStuck(String broker, Set<String> lost) {
        for (Replica replica :
                placed().filter(each -> each.move() == Move.ADDING).toList()) {
            if (lost.contains(replica.nodeId())
                    || catalog.membershipOf(replica.nodeId()).condition() == Membership.Condition.DISK_FULL) {
                bestHost(broker, replica.nodeId()).ifPresent(host -> move(broker, replica, host));
            }
        }
    }

    private void vacate(String broker) {
        for (Replica replica : set.staying()) {
            if (catalog.membershipOf(replica.nodeId()).departure() != null) {
                if (hasSurplus()) {
                    remove(replica);
                } else {
                    bestHost(broker, replica.nodeId()).ifPresent(host -> move(broker, replica, host));
                }
            }
        }
    }

    /** For a node that is no longer being drained. */
    private void returnToOwnNodes(String broker) {
        catalog.members()
                .filter(node -> broker.equals(node.broker()) && canHost(broker, node))
                .forEach(own -> {
                    if (set.staying().size() >= factor.value()) {
                        leastUseful().ifPresent(this::remove);
                    }
                    add(broker, own);
                });
    }

    /** Makes one move that spreads the broker over more zones, or evens out the nodes. */
    private void improve(String broker) {
        for (Replica replica : placed().sorted(Comparator.comparingInt(each -> -loadOf(each.nodeId())))
                .toList()) {
            Node host = bestHost(broker, replica.nodeId()).orElse(null);
            if (host != null) {
                int zonesGained = Boolean.compare(
                        addsZone(host.id(), replica.nodeId()), addsZone(replica.nodeId(), replica.nodeId()));
                if (zonesGained > 0 || (zonesGained == 0 && loadOf(replica.nodeId()) - loadOf(host.id()) > 1)) {
                    move(broker, replica, host);
                    return;
                }
            }
        }
    }

    private void dropRemoved() {
        for (Replica replica : set.replicas()) {
            if (!replica.stays() && !replica.nodeId().equals(set.master()) && isWhole()) {
                set = set.without(index, replica.nodeId());
                note("dropped the one at", replica.nodeId());
            }
        }
    }

    private boolean isWhole() {
        return !set.staying().isEmpty() && set.staying().stream().allMatch(each -> each.standing() == Standing.IN_SYNC);
    }

    /** A cluster that was founded without replication keeps whatever replicas it has, until an operator says. */
    private boolean hasSurplus() {
        return !factor.equals(ReplicationFactor.NONE) && set.staying().size() > factor.value();
    }

    private Stream<Replica> placed() {
        return set.staying().stream().filter(replica -> !replica.isOwn());
    }

    private Optional<Replica> leastUseful() {
        return placed().min(Comparator.<Replica, Boolean>comparing(Replica::isMember)
                .thenComparing(replica -> addsZone(replica.nodeId(), replica.nodeId()))
                .thenComparingInt(replica -> -loadOf(replica.nodeId())));
    }

    /** For one more replica, or one in place of that on the node {@code instead}. */
    private Optional<Node> bestHost(String broker, String instead) {
        return catalog.members()
                .filter(node -> canHost(broker, node))
                .min(Comparator.<Node, Boolean>comparing(node -> !addsZone(node.id(), instead))
                        .thenComparingInt(node -> loadOf(node.id()))
                        // Each broker starts looking at the name after its own, so that they do not all pick the same.
                        .thenComparing(node -> node.name().compareTo(broker) < 0)
                        .thenComparing(Node::name));
    }

    private boolean canHost(String broker, Node node) {
        Membership member = node.member();
        Replica held = set.find(node.id());
        if (!member.roles().contains(Role.BROKER)
                || member.departure() != null
                || member.condition() != null
                || !isRunning.test(node.id())
                || (held != null && held.stays())) {
            return false;
        }
        if (held != null || broker.equals(node.broker())) {
            return true;
        }
        boolean isSetAside = !set.isLaidOutById() && !factor.appliesTo(catalog.replicasOf(node.name()));
        return !isSetAside
                && freeSlot(node.id()) <= ReplicaSet.MAX_SLOT
                && set.replicas().size() < ReplicaSet.MAX_REPLICAS;
    }

    /** Whether no replica that stays is in that node's zone, leaving aside the one on {@code ignored}. */
    private boolean addsZone(String nodeId, String ignored) {
        String zone = catalog.membershipOf(nodeId).zone();
        return zone == null
                || set.staying().stream()
                        .filter(replica -> !replica.nodeId().equals(ignored))
                        .noneMatch(replica -> zone.equals(
                                catalog.membershipOf(replica.nodeId()).zone()));
    }

    private void move(String broker, Replica from, Node to) {
        add(broker, to);
        remove(from);
    }

    private void add(String broker, Node node) {
        Replica held = set.find(node.id());
        boolean isOwn = broker.equals(node.broker());
        boolean takesFirstId = isOwn && set.replicas().stream().noneMatch(replica -> replica.brokerId() == 0);
        Replica added = held != null
                ? held.moving(held.isMember() ? null : Move.ADDING)
                : new Replica(
                        node.id(),
                        takesFirstId ? 0 : set.freeBrokerId(),
                        node.member().run(),
                        Standing.BEHIND,
                        isOwn ? 0 : freeSlot(node.id()),
                        Move.ADDING);
        set = set.with(index, added);
        loads.merge(node.id(), 1, Integer::sum);
        note("adding one at", node.id());
    }

    /** One that was never in sync goes at once. */
    private void remove(Replica replica) {
        set = replica.move() == Move.ADDING
                ? set.without(index, replica.nodeId())
                : set.with(index, replica.moving(Move.REMOVING));
        loads.merge(replica.nodeId(), -1, Integer::sum);
        note("removing the one at", replica.nodeId());
    }

    private void note(String step, String nodeId) {
        steps.add(step + " " + catalog.addressOf(nodeId));
    }

    private int loadOf(String nodeId) {
        return loads.getOrDefault(nodeId, 0);
    }

    private int freeSlot(String nodeId) {
        return slotsOf(nodeId).nextClearBit(1);
    }

    private BitSet slotsOf(String nodeId) {
        return slots.computeIfAbsent(nodeId, first -> new BitSet());
    }
}
