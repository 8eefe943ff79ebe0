package io.sluice.catalog.policy;

import io.sluice.catalog.common.NamePattern;
import io.sluice.catalog.common.Versioned;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What a first send does to the names that fit a pattern.
 *
 * @param pattern a topic's name, in which {@code *} stands for any text
 * @param template null is {@code TBW102}
 * @param note is told to the senders that it refuses; may be empty
 */
public record Rule(
        String pattern,
        long version,
        Effect effect,
        @Nullable String template,
        String note) implements Versioned {
    /** An exact name wins, and then the pattern that spells out most. Of two that tie, the stricter does. */
    public static final Comparator<Rule> PRECEDENCE = Comparator.comparing((Rule rule) -> !rule.pattern.contains("*"))
            .thenComparingInt(rule -> rule.pattern.replace("*", "").length())
            .thenComparing(Rule::effect)
            .thenComparing(Rule::pattern);

    /** The strictest is last. */
    public enum Effect {
        CREATE,
        REQUIRE_APPROVAL,
        REFUSE
    }

    public boolean fits(String name) {
        return NamePattern.fits(pattern, name);
    }
}
