package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.policy.Rule;
import org.jspecify.annotations.Nullable;

/** Deletes a rule, and so also lifts the block that deleting a topic may have left. */
public record DeleteRule(String pattern, @Nullable Long expectedVersion, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Rule rule = Records.find("rule", pattern, catalog.governance().rules(), expectedVersion);
        draft.governance().rules.delete(pattern);
        return draft.showing(rule, null)
                .finish(AuditEntry.Action.DELETE_RULE, pattern, "Deleted the rule '" + pattern + "'.");
    }
}
