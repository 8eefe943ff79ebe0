package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;

/**
 * Records the retention that a node's edited settings give its own broker, which that broker's other replicas follow.
 */
public record ReportRetention(String broker, long retentionMs, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Broker was = catalog.findBroker(broker);
        if (was == null || was.retentionMs() == retentionMs) {
            return new Transition.Unchanged();
        }
        Broker changed = new Broker(
                broker,
                draft.version(),
                was.cluster(),
                retentionMs,
                was.logPolicy(),
                was.kind(),
                was.mode(),
                was.replicas());
        draft.put(changed);
        return draft.showing(was, changed)
                .finish(
                        AuditEntry.Action.CHANGE_BROKER,
                        broker,
                        "The settings of %s now keep messages for %s."
                                .formatted(broker, Formatting.duration(retentionMs)));
    }
}
