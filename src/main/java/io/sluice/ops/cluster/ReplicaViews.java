package io.sluice.ops.cluster;

import io.sluice.broker.operate.BrokerStatus;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.ReplicationView;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says how a broker's replicas are doing. {@code status} is its master's; null if that did not answer. */
record ReplicaViews(
        Catalog catalog, Broker broker, @Nullable BrokerStatus status) {
    @Nullable
    ReplicationView view() {
        ReplicaSet set = broker.replicas();
        List<ReplicationView.Replica> replicas = set.replicas().stream()
                .map(each -> new ReplicationView.Replica(
                        addressOf(each.nodeId()),
                        each.brokerId(),
                        each.isOwn(),
                        catalog.membershipOf(each.nodeId()).zone(),
                        each.standing(),
                        each.move(),
                        lagOf(each.nodeId())))
                .toList();
        return replicas.isEmpty()
                ? null
                : new ReplicationView(
                        set.master() == null ? null : addressOf(set.master()),
                        set.epoch(),
                        catalog.policy().factor().wantedOf(set),
                        replicas,
                        trouble());
    }

    List<Alert> alerts() {
        String trouble = trouble();
        if (trouble != null) {
            Alert.Kind kind = status == null ? Alert.Kind.NO_MASTER : Alert.Kind.TOO_FEW_REPLICAS;
            return List.of(new Alert(kind, Alert.Severity.CRITICAL, broker.name(), trouble));
        }
        ReplicaSet set = broker.replicas();
        int inSync = set.standing(Standing.IN_SYNC).size();
        int wanted = catalog.policy().factor().wantedOf(set);
        if (!catalog.policy().factor().isShortIn(set) || wanted == 1) {
            return List.of();
        }

        String message = "%s of the %s replicas of %s are in sync.".formatted(inSync, wanted, broker.name());
        if (set.staying().size() < wanted) {
            message += " No node can take another. Add one, or lower replicationFactor.";
        } else if (set.staying().stream().anyMatch(each -> each.move() == ReplicaSet.Move.ADDING)) {
            message += " New ones are being copied.";
        }
        // A broker that has never had a second copy is no worse off than it was.
        boolean isDownToOne = inSync <= 1 && set.established() > 1;
        return List.of(
                isDownToOne
                        ? new Alert(
                                Alert.Kind.REPLICA_BEHIND,
                                Alert.Severity.CRITICAL,
                                broker.name(),
                                message + " New messages are on one disk only. Bring another replica back.")
                        : new Alert(Alert.Kind.REPLICA_BEHIND, Alert.Severity.WARNING, broker.name(), message));
    }

    private @Nullable String trouble() {
        ReplicaSet set = broker.replicas();
        if (status != null) {
            return status.shortage();
        }
        if (set.epoch() == 0) {
            return set.replicas().isEmpty() ? null : "It waits for its first master, the node with brokerId 0.";
        }
        boolean isAloneOrHasSuccessor =
                set.replicas().size() == 1 || set.standing(Standing.IN_SYNC).size() > 1;
        if (set.replicas().isEmpty() || (set.master() != null && isAloneOrHasSuccessor)) {
            return null;
        }
        String members = set.replicas().stream()
                .filter(ReplicaSet.Replica::isMember)
                .map(each -> addressOf(each.nodeId()))
                .collect(Collectors.joining(", "));
        return "Its queues are down, since no replica that is running is certain to have every acknowledged message. "
                + (members.isEmpty() ? "" : "They return when these run: " + members + ". ")
                + "To continue, and perhaps lose messages: sluice broker elect " + broker.name() + " NODE";
    }

    private @Nullable Long lagOf(String nodeId) {
        if (status == null) {
            return null;
        }
        return nodeId.equals(broker.replicas().master())
                ? Long.valueOf(0)
                : status.replicaLagBytes().get(nodeId);
    }

    private String addressOf(String nodeId) {
        return catalog.addressOf(nodeId).toString();
    }
}
