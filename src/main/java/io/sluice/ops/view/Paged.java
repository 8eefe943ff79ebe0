package io.sluice.ops.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a list. */
public interface Paged<T> {
    List<T> items();

    /** Asks for the next page; null after the last. */
    @Nullable
    String nextCursor();

    /** The items of several pages, in order. */
    static <T> List<T> itemsOf(List<? extends Paged<T>> pages) {
        return pages.stream().flatMap(page -> page.items().stream()).toList();
    }
}
