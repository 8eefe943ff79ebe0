package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Governance;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.policy.Rule;
import io.sluice.catalog.policy.Template;
import io.sluice.model.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Deletes a template that no rule names. */
public record DeleteTemplate(String name, @Nullable Long expectedVersion, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Governance now = catalog.governance();
        Template template = Records.find("template", name, now.templates(), expectedVersion);
        for (Rule rule : now.rules().values()) {
            if (name.equals(rule.template())) {
                throw ErrorCode.IN_USE.exception(
                        "The rule '%s' names the template '%s'. Change that first.".formatted(rule.pattern(), name));
            }
        }
        draft.governance().templates.delete(name);
        return draft.showing(template, null)
                .finish(AuditEntry.Action.DELETE_TEMPLATE, name, "Deleted the template '" + name + "'.");
    }
}
