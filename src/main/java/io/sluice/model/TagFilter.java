package io.sluice.model;

import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses messages by their tag.
 *
 * @param tags the tags to accept, compared exactly; none means every message, tagged or not
 */
public record TagFilter(Set<String> tags) implements Filter {
    private static final int MAX_EXPRESSION_LENGTH = 65_536;

    public TagFilter {
        tags = Set.copyOf(tags);
    }

    /** Reads {@code paid || refunded}. {@code *} and an empty expression accept everything. */
    public static TagFilter parse(String expression) {
        if (expression.length() > MAX_EXPRESSION_LENGTH) {
            throw ErrorCode.INVALID_REQUEST.exception("The tag expression has %s characters, over the limit of %s."
                    .formatted(expression.length(), MAX_EXPRESSION_LENGTH));
        }
        if (expression.isBlank() || expression.trim().equals("*")) {
            return new TagFilter(Set.of());
        }
        Set<String> tags = Arrays.stream(expression.split("\\|\\|"))
                .map(String::trim)
                .filter(tag -> !tag.isEmpty())
                .collect(Collectors.toSet());
        if (tags.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "The tag expression " + Text.quote(expression) + " names no tag. Write 'a || b', or '*' for all.");
        }
        return new TagFilter(tags);
    }

    @Override
    public boolean acceptsAll() {
        return tags.isEmpty();
    }

    public boolean acceptsTag(@Nullable String tag) {
        return tags.isEmpty() || (tag != null && tags.contains(tag));
    }

    @Override
    public boolean accepts(Attributes message) {
        return acceptsTag(message.tag());
    }

    @Override
    public boolean covers(Filter other) {
        return acceptsAll()
                || (other instanceof TagFilter narrow && !narrow.acceptsAll() && tags.containsAll(narrow.tags));
    }

    /** The expression that {@link #parse} reads back. */
    @Override
    public String toString() {
        // A spare separator keeps a lone tag "*" from being read as everything, and a tag "sql:" as a condition.
        String text = String.join(" || ", new TreeSet<>(tags));
        return tags.isEmpty() ? "*" : (Filter.isSql(text) ? "|| " : "") + text + (tags.contains("*") ? " ||" : "");
    }
}
