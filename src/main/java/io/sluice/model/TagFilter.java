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
public record TagFilter(Set<String> tags) {
    public static final TagFilter ALL = new TagFilter(Set.of());

    private static final int MAX_EXPRESSION_LENGTH = 65_536;

    public TagFilter {
        tags = Set.copyOf(tags);
    }

    /** Reads {@code paid || refunded}. {@code *} and an empty expression accept everything. */
    public static TagFilter parse(String expression) {
        if (expression.length() > MAX_EXPRESSION_LENGTH) {
            throw new SluiceException(
                    ErrorCode.INVALID_REQUEST,
                    "The tag expression has %s characters, over the limit of %s."
                            .formatted(expression.length(), MAX_EXPRESSION_LENGTH));
        }
        if (expression.isBlank() || expression.trim().equals("*")) {
            return ALL;
        }
        Set<String> tags = Arrays.stream(expression.split("\\|\\|"))
                .map(String::trim)
                .filter(tag -> !tag.isEmpty())
                .collect(Collectors.toSet());
        if (tags.isEmpty()) {
            throw new SluiceException(
                    ErrorCode.INVALID_REQUEST,
                    "The tag expression " + Text.quote(expression) + " names no tag. Write 'a || b', or '*' for all.");
        }
        return new TagFilter(tags);
    }

    public boolean acceptsAll() {
        return tags.isEmpty();
    }

    public boolean accepts(@Nullable String tag) {
        return tags.isEmpty() || (tag != null && tags.contains(tag));
    }

    /** The expression that {@link #parse} reads back. */
    @Override
    public String toString() {
        // The trailing separator keeps a lone tag "*" from being read as "everything".
        return tags.isEmpty() ? "*" : String.join(" || ", new TreeSet<>(tags)) + (tags.contains("*") ? " ||" : "");
    }
}
