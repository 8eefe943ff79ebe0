package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Governance;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.policy.Rule;
import io.sluice.model.BadSetting;
import io.sluice.model.Names;
import org.jspecify.annotations.Nullable;

/** Sets the rule for a pattern. The fields are those of a {@link Rule}. */
public record PutRule(
        String pattern,
        Rule.Effect effect,
        @Nullable String template,
        String note,
        @Nullable Long expectedVersion,
        RequestContext context)
        implements Command {

    static final int MAX_RULES = 2000;
    static final int MAX_NOTE_LENGTH = 256;

    public PutRule {
        BadSetting.parse("pattern", pattern.replace('*', 'x'), Names::checkTopic);
        BadSetting.checkLength("note", note, MAX_NOTE_LENGTH);
        if (template != null && effect == Rule.Effect.REFUSE) {
            throw new BadSetting("template", "cannot be given for a rule whose effect is refuse.");
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Rule was = catalog.governance().rules().get(pattern);
        Rule rule = putInto(draft, catalog);
        if (was != null && was.equals(new Rule(pattern, was.version(), effect, template, note))) {
            return new Transition.Unchanged();
        }
        String summary = "Set the rule '%s' to %s%s."
                .formatted(
                        pattern,
                        Formatting.of(effect),
                        template == null ? "" : ", with the template '" + template + "'");
        return draft.showing(was, rule).finish(AuditEntry.Action.CHANGE_RULE, pattern, summary);
    }

    Rule putInto(Draft draft, Catalog catalog) {
        Governance now = catalog.governance();
        if (Records.findToPut("rule", pattern, now.rules(), expectedVersion) == null) {
            Records.checkRoom("rules", now.rules().size(), MAX_RULES);
        }
        if (template != null) {
            Records.find("template", template, now.templates(), null);
        }
        Rule rule = new Rule(pattern, draft.version(), effect, template, note);
        draft.governance().rules.put(rule);
        return rule;
    }
}
