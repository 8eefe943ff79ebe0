package io.sluice.ops.cluster;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Succession;
import io.sluice.catalog.command.ChooseMaster;
import io.sluice.catalog.command.ElectMaster;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.QuorumStatus;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.Effect;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes a broker's master on an operator's request. */
public record MasterOps(CatalogStore catalog, NodeOps nodes, BrokerOps brokers, Context context) implements CatalogOps {
    /**
     * To a replica that is in sync: the one that is named, or else the best. The master first answers what is in
     * flight.
     */
    public Action<BrokerView> handOver(String broker, @Nullable String to, RequestContext requestContext) {
        return Action.later(nodes.askLeader().map(seen -> {
            Catalog now = catalog.current();
            ReplicaSet set = Existing.broker(now, broker).replicas();
            String successor = to != null
                    ? running(broker, set, to, seen)
                    : new Succession(now, set)
                            .candidates().stream()
                                    .filter(id -> seen.find(id) != null)
                                    .findFirst()
                                    .orElseThrow(() ->
                                            refusal("No other replica of " + broker + " is running and in sync."));
            return act(new ChooseMaster(broker, successor, requestContext))
                    .then(after -> brokers.showOnceServing(
                            broker, after.replicasOf(broker).version()));
        }));
    }

    /** Whether or not it is in sync, but only while the broker has no master that runs. */
    public Action<BrokerView> force(String broker, String node, RequestContext requestContext) {
        return Action.later(nodes.askLeader().map(seen -> {
            ReplicaSet set = replicas(broker);
            String successor = running(broker, set, node, seen);
            if (set.master() != null && seen.find(set.master()) != null) {
                throw refusal("The master of " + broker + " is running. Use: sluice broker handover " + broker);
            }
            QuorumStatus.IdleLog log =
                    Objects.requireNonNull(seen.find(successor)).idleLogs().get(broker);
            ElectMaster command = new ElectMaster(
                    broker,
                    set.version(),
                    successor,
                    List.of(),
                    log == null ? 0 : log.end().epoch(),
                    true,
                    requestContext);
            return elect(command).losing(() -> Future.succeededFuture(losses(set.standingOf(successor))));
        }));
    }

    private static List<Effect> losses(Standing standing) {
        return switch (standing) {
            case IN_SYNC -> List.of();
            case RESTARTED -> List.of(Effect.Kind.REPLICA_MAY_LACK.about(null));
            case BEHIND -> List.of(Effect.Kind.REPLICA_LACKS.about(null));
        };
    }

    private Action<BrokerView> elect(ElectMaster command) {
        return act(command)
                .then(after -> brokers.showOnceServing(
                        command.broker(), after.replicasOf(command.broker()).electedAt()));
    }

    private ReplicaSet replicas(String broker) {
        return Existing.broker(catalog.current(), broker).replicas();
    }

    private String running(String broker, ReplicaSet set, String name, QuorumStatus seen) {
        String id = NodeOps.find(catalog.current().members(), name).id();
        if (set.find(id) == null || seen.find(id) == null) {
            throw refusal("The node " + Text.quote(name) + " is not a running replica of " + broker + ".");
        }
        return id;
    }

    private static SluiceException refusal(String reason) {
        return ErrorCode.IN_USE.exception(reason);
    }
}
