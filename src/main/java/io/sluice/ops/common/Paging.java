package io.sluice.ops.common;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.ops.view.Page;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of a list.
 *
 * @param cursor from the page before; null for the first
 * @param search what a name must have in it, in either case; null matches everything
 */
public record Paging(
        @Nullable String cursor, int limit, @Nullable String search) {
    /** For lists in the order of their names. */
    public boolean includes(String name) {
        return (cursor == null || name.compareTo(cursor) > 0) && matches(name);
    }

    public boolean matches(String name) {
        return search == null || has(name, search);
    }

    /** A null part matches everything, even an empty list. */
    public static boolean anyHas(List<String> texts, @Nullable String part) {
        return part == null || texts.stream().anyMatch(text -> has(text, part));
    }

    public static boolean has(String text, String part) {
        return text.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT));
    }

    public <T> Page<T> byName(Stream<T> sorted, Function<T, String> name) {
        return Page.of(sorted.filter(item -> includes(name.apply(item))), limit, name);
    }

    /** For lists that are ranked anew for each page, so that the cursor can only be a position. */
    public <T> Page<T> slice(Stream<T> all) {
        long first = numberOr(0);
        return Page.of(all.skip(first), limit, last -> Long.toString(first + limit));
    }

    /** For lists whose cursor is a number. */
    public long numberOr(long first) {
        if (cursor == null) {
            return first;
        }
        if (!cursor.matches("[0-9]{1,18}")) {
            throw foreignCursor();
        }
        return Long.parseLong(cursor);
    }

    public SluiceException foreignCursor() {
        return ErrorCode.INVALID_REQUEST.exception(
                "The cursor " + Text.quote(String.valueOf(cursor)) + " did not come from this list.");
    }
}
