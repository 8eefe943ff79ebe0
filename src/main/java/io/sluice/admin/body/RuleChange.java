package io.sluice.admin.body;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.PutRule;
import io.sluice.catalog.policy.Rule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All of a rule but its pattern, as in {@link Rule}. */
public record RuleChange(
        Rule.Effect effect,
        @Nullable String template,
        @Nullable String note,
        @Nullable String reason) {
    public PutRule toCommand(String pattern, @Nullable Long expectedVersion, RequestContext requestContext) {
        return new PutRule(
                pattern, effect, template, Objects.requireNonNullElse(note, ""), expectedVersion, requestContext);
    }
}
