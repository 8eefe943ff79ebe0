package io.sluice.broker.lease;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The offsets of a queue's messages that are not done, by key. Only the first of each key may be out. */
final class KeyOrder {
    /** Stands for the key of a message that has none, and so waits for no other. */
    private record NoKey(long offset) {}

    /** Those that have been held back, and are neither out nor due to go out. */
    private final Set<Long> parked = new HashSet<>();

    private final Map<Long, Object> keys = new HashMap<>();
    private final Map<Object, Queue<Long>> offsets = new HashMap<>();

    /** Keys are kept as digests, so that a long one costs no more. */
    void add(long offset, @Nullable String key) {
        keys.computeIfAbsent(offset, unknown -> {
            Object kept =
                    key == null ? new NoKey(offset) : UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8));
            offsets.computeIfAbsent(kept, first -> new ArrayDeque<>(1)).add(offset);
            return kept;
        });
    }

    /** Returns whether it is the first of its key. If not, {@link #finish} will return it in its turn. */
    boolean admit(long offset, @Nullable String key) {
        add(offset, key);
        boolean isFirst = Objects.requireNonNull(offsets.get(keys.get(offset))).element() == offset;
        if (!isFirst) {
            parked.add(offset);
        }
        return isFirst;
    }

    /** Returns the message that has waited for this one, if any. */
    Optional<Long> finish(long offset) {
        Object key = keys.remove(offset);
        Queue<Long> ofKey = key == null ? null : offsets.get(key);
        if (ofKey == null) {
            return Optional.empty();
        }
        ofKey.remove(offset);
        if (ofKey.isEmpty()) {
            offsets.remove(key);
        }
        return Optional.ofNullable(ofKey.peek()).filter(parked::remove);
    }

    /** Forgets the first of a key and all that wait behind it, and returns them. */
    List<Long> removeKeyOf(long offset) {
        Queue<Long> ofKey = offsets.remove(keys.get(offset));
        List<Long> all = ofKey == null ? List.of(offset) : List.copyOf(ofKey);
        all.forEach(keys::remove);
        all.forEach(parked::remove);
        return all;
    }

    boolean has(long offset) {
        return keys.containsKey(offset);
    }

    int size() {
        return keys.size();
    }
}
