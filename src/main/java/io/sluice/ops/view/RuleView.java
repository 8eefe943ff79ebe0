package io.sluice.ops.view;

import io.sluice.catalog.common.Versioned;
import io.sluice.catalog.policy.Rule;
import org.jspecify.annotations.Nullable;

/** A rule for first sends, as in {@link Rule}. */
public record RuleView(
        String pattern,
        long version,
        Rule.Effect effect,
        @Nullable String template,
        @Nullable String note) implements Versioned {

    public static RuleView of(Rule rule) {
        return new RuleView(
                rule.pattern(),
                rule.version(),
                rule.effect(),
                rule.template(),
                rule.note().isEmpty() ? null : rule.note());
    }
}
