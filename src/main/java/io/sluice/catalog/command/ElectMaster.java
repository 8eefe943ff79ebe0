package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import java.util.List;

/**
 * Gives a broker a new master, in a new epoch.
 *
 * @param basis the version of the {@link ReplicaSet} that the choice was made from
 * @param others the replicas that are to stay in sync
 * @param logEpoch the highest that any replica is known to have in its log
 * @param force even a replica that may lack acknowledged messages
 */
public record ElectMaster(
        String broker,
        long basis,
        String nodeId,
        List<String> others,
        int logEpoch,
        boolean force,
        RequestContext context)
        implements Command {

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Broker was = Existing.broker(catalog, broker);
        ReplicaSet replicas = was.replicas();
        Records.checkVersion("broker", broker, replicas.version(), basis);
        Node node = catalog.findNode(nodeId);
        if (node == null || replicas.find(nodeId) == null) {
            throw Existing.noSuchNode(nodeId);
        }
        boolean inSync = replicas.standingOf(nodeId) == Standing.IN_SYNC;
        if (!inSync && !force && !replicas.haveAllRestarted()) {
            throw ErrorCode.IN_USE.exception("The replica at " + node.member().address() + " is not in sync.");
        }
        List<String> staying = inSync
                ? others.stream()
                        .filter(replicas.standing(Standing.IN_SYNC)::contains)
                        .toList()
                : List.of();
        Broker next = was.with(replicas.elected(draft.version(), nodeId, staying, logEpoch));
        draft.put(next);
        String summary = "Made the node at %s the master of %s, in epoch %s%s."
                .formatted(
                        node.member().address(),
                        broker,
                        next.replicas().epoch(),
                        force && !inSync ? ", though it was not in sync" : "");
        return draft.showing(was, next).finish(AuditEntry.Action.ELECT_MASTER, broker, summary);
    }
}
