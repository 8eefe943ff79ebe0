package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;

/** Changes nothing but the audit log: it records what an operator did on the brokers. */
public record RecordAction(AuditEntry.Action action, String subject, String summary, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        return draft.finish(action, subject, summary);
    }
}
