package io.sluice.admin.body;

import io.sluice.catalog.policy.Rule;
import org.jspecify.annotations.Nullable;

/** All of a rule but its pattern, as in {@link Rule}. */
public record RuleChange(
        Rule.Effect effect,
        @Nullable String template,
        @Nullable String note,
        @Nullable String reason) {}
