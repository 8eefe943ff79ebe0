package io.sluice.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a broker's master should hand over, and to which replica. Every node finds the same from one catalog.
 */
public record Succession(Catalog catalog, ReplicaSet set) {
    /** Why a master hands over. */
    public enum Reason {
        CHOSEN("an operator chose another master"),
        STOPPING("its node is stopping"),
        DISK_FULL("its disk is full"),
        MOVED("its replica is being removed"),
        RETURN("the broker's own node is in sync");

        private final String text;

        Reason(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    /** {@code successors} has at least one, and the best comes first. */
    public record Handover(Reason reason, List<String> successors) {}

    /** Null if the master should stay, or there is none. */
    public @Nullable Handover handover() {
        String master = set.master();
        return master == null ? null : handover(catalog.membershipOf(master).condition());
    }

    /** For the master, which may know its condition better than the catalog does. */
    public @Nullable Handover handover(Membership.@Nullable Condition condition) {
        ReplicaSet.Replica master = set.master() == null ? null : set.find(set.master());
        List<String> candidates = master == null ? List.of() : candidates();
        if (master == null || candidates.isEmpty()) {
            return null;
        }

        String chosen = set.chosen();
        if (chosen != null && candidates.contains(chosen)) {
            return new Handover(Reason.CHOSEN, List.of(chosen));
        }
        if (condition != null) {
            return new Handover(
                    condition == Membership.Condition.STOPPING ? Reason.STOPPING : Reason.DISK_FULL, candidates);
        }
        if (!master.stays()) {
            return new Handover(Reason.MOVED, candidates);
        }
        List<String> own = candidates.stream().filter(this::isOwn).toList();
        return master.isOwn() || chosen != null || own.isEmpty() ? null : new Handover(Reason.RETURN, own);
    }

    /** The other replicas that are in sync and fit to be the master, best first. */
    public List<String> candidates() {
        return set.standing(ReplicaSet.Standing.IN_SYNC).stream()
                .filter(nodeId -> !nodeId.equals(set.master()) && isFit(nodeId))
                .sorted(preference())
                .toList();
    }

    /** Of replicas, by their nodes' ids: fit ones, then the broker's own, then those that are master of the fewest. */
    public Comparator<String> preference() {
        return Comparator.<String, Boolean>comparing(nodeId -> !isFit(nodeId))
                .thenComparing(nodeId -> !isOwn(nodeId))
                .thenComparingLong(nodeId -> catalog.brokers().stream()
                        .filter(broker -> nodeId.equals(broker.replicas().master()))
                        .count());
    }

    private boolean isFit(String nodeId) {
        return Objects.requireNonNull(set.find(nodeId)).stays()
                && catalog.membershipOf(nodeId).condition() == null;
    }

    private boolean isOwn(String nodeId) {
        return Objects.requireNonNull(set.find(nodeId)).isOwn();
    }
}
