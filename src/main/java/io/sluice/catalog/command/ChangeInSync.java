package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Changes a broker's set of in-sync replicas. The master submits it, and so does a replica that is stopping. It is
 * always a change, so a master that has seen one knows that none of its earlier proposals can still be applied.
 *
 * @param basis the version of the {@link ReplicaSet}. An election changes it, so a deposed master is refused.
 * @param standings by the nodes' ids; the others stay as they are
 */
public record ChangeInSync(String broker, long basis, Map<String, Standing> standings, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Broker was = Existing.broker(catalog, broker);
        ReplicaSet replicas = was.replicas();
        Records.checkVersion("broker", broker, replicas.version(), basis);
        if (replicas.master() == null || standings.containsKey(replicas.master())) {
            throw ErrorCode.INVALID_REQUEST.exception("Only an election can leave " + broker + " without its master.");
        }
        Broker next = was.with(replicas.with(draft.version(), standings));
        draft.put(next);
        String inSync = next.replicas().standing(Standing.IN_SYNC).stream()
                .map(id -> catalog.addressOf(id).toString())
                .collect(Collectors.joining(", "));
        return draft.showing(was, next)
                .finish(
                        AuditEntry.Action.CHANGE_IN_SYNC,
                        broker,
                        "The replicas of %s that are in sync: %s.".formatted(broker, inSync));
    }
}
