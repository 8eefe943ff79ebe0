package io.sluice.broker.lease;

import io.sluice.model.Attributes;
import io.sluice.model.SubscriptionSettings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The lite topics of one {@link SharedQueue} whose next message waits for a member that subscribes to them. Their later
 * messages wait behind that one, in the {@link KeyOrder}.
 */
final class LiteBacklog {
    /** Those that have waited longest come first. */
    private final Map<String, Long> nextOffsets = new LinkedHashMap<>();

    /** It is the key by which the message is ordered, so each name has one next message. */
    static String nameOf(Attributes message) {
        return Objects.requireNonNull(SubscriptionSettings.Order.FIFO.keyOf(message));
    }

    void add(Attributes message, long offset) {
        nextOffsets.put(nameOf(message), offset);
    }

    /** Null {@code names} are all. */
    boolean hasAnyOf(@Nullable Set<String> names) {
        if (names == null || names.size() > nextOffsets.size()) {
            return find(names).isPresent();
        }
        return !Collections.disjoint(nextOffsets.keySet(), names);
    }

    Optional<Long> takeOneOf(@Nullable Set<String> names) {
        return hasAnyOf(names) ? find(names).map(nextOffsets::remove) : Optional.empty();
    }

    List<String> names() {
        return List.copyOf(nextOffsets.keySet());
    }

    long take(String name) {
        return Objects.requireNonNull(nextOffsets.remove(name));
    }

    private Optional<String> find(@Nullable Set<String> names) {
        return nextOffsets.keySet().stream()
                .filter(name -> names == null || names.contains(name))
                .findFirst();
    }
}
