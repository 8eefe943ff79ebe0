package io.sluice.ops.view;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param nextCursor asks for the next part; null after the last
 */
public record Page<T>(List<T> items, @Nullable String nextCursor) implements Paged<T> {
    /** The first {@code limit} of {@code rest}. */
    public static <T> Page<T> of(Stream<T> rest, int limit, Function<T, String> cursorAfter) {
        List<T> items = rest.limit(limit + 1L).toList();
        return items.size() <= limit
                ? new Page<>(items, null)
                : new Page<>(items.subList(0, limit), cursorAfter.apply(items.get(limit - 1)));
    }

    public <R> Page<R> map(Function<T, R> change) {
        return new Page<>(items.stream().map(change).toList(), nextCursor);
    }
}
