package io.sluice.broker.lease;

import io.sluice.model.Filter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The offsets of a {@link SharedQueue}'s messages that are to go out again: they have failed in place, were given back,
 * or were read for a client whose filter refused them.
 */
final class Redeliveries {
    private final NavigableSet<Long> offsets = new TreeSet<>();
    /** Each is a subset of the offsets. */
    private final Map<Filter, Set<Long>> refused = new HashMap<>();

    void add(long offset) {
        offsets.add(offset);
    }

    void addRefused(long offset, Filter by) {
        offsets.add(offset);
        refused.computeIfAbsent(by, first -> new HashSet<>()).add(offset);
    }

    void remove(long offset) {
        offsets.remove(offset);
        refused.values().removeIf(each -> each.remove(offset) && each.isEmpty());
    }

    void forgetRefusals() {
        refused.clear();
    }

    boolean hasAnyFor(Filter filter) {
        return offsets.size() > refused.getOrDefault(filter, Set.of()).size();
    }

    @Nullable
    Long firstFor(Filter filter) {
        Set<Long> passed = refused.getOrDefault(filter, Set.of());
        return hasAnyFor(filter)
                ? offsets.stream()
                        .filter(offset -> !passed.contains(offset))
                        .findFirst()
                        .orElse(null)
                : null;
    }
}
