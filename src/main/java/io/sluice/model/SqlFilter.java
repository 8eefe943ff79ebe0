package io.sluice.model;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses messages by a SQL92 condition on their properties, in which {@code TAGS}, {@code KEYS} and {@code UNIQ_KEY}
 * stand for the tag, the key and the id. Conditions that are joined by {@code ||} are each tried on their own.
 */
public final class SqlFilter implements Filter {
    public static final int MAX_LENGTH = 8192;

    private final String expression;

    /** By their text. */
    private final Map<String, SqlTerm> alternatives;

    private SqlFilter(String expression) {
        this.expression = expression.strip();
        this.alternatives = new SqlParser(expression).alternatives();
    }

    /** Throws {@code INVALID_REQUEST}, with the position of the fault. */
    public static SqlFilter parse(String expression) {
        if (expression.length() > MAX_LENGTH) {
            throw ErrorCode.INVALID_REQUEST.exception("The SQL filter has %s characters, over the limit of %s."
                    .formatted(expression.length(), MAX_LENGTH));
        }
        return new SqlFilter(expression);
    }

    static Filter anyOf(Set<String> conditions, Set<String> tags) {
        Set<String> all = new TreeSet<>(conditions);
        if (!tags.isEmpty()) {
            all.add(tags.stream()
                    .sorted()
                    .map(tag -> "'" + tag.replace("'", "''") + "'")
                    .collect(Collectors.joining(", ", "TAGS IN (", ")")));
        }
        String expression = String.join(" || ", all);
        return expression.length() > MAX_LENGTH ? ALL : new SqlFilter(expression);
    }

    Set<String> alternatives() {
        return alternatives.keySet();
    }

    @Override
    public boolean acceptsAll() {
        return false;
    }

    @Override
    public boolean accepts(Attributes message) {
        for (SqlTerm condition : alternatives.values()) {
            if (condition.holdsFor(message)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean covers(Filter other) {
        return other instanceof SqlFilter narrow && alternatives().containsAll(narrow.alternatives());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SqlFilter same && alternatives().equals(same.alternatives());
    }

    @Override
    public int hashCode() {
        return alternatives().hashCode();
    }

    @Override
    public String toString() {
        return SQL_PREFIX + " " + expression;
    }
}
