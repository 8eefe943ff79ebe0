package io.sluice.broker.lease;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The offsets of a queue's messages that are not done, by key. Only the first of each key may be out. */
final class KeyOrder {
    /** Stands for the key of a message that has none, and so waits for no other. */
    private record NoKey(long offset) {}

    private final Map<Long, Object> keys = new HashMap<>();
    private final Map<Object, Queue<Long>> offsets = new HashMap<>();

    /** Returns whether it is the first of its key. Keys are kept as digests, so that a long one costs no more. */
    boolean add(long offset, @Nullable String key) {
        Object kept = key == null ? new NoKey(offset) : UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8));
        Queue<Long> ofKey = offsets.computeIfAbsent(kept, first -> new ArrayDeque<>(1));
        keys.put(offset, kept);
        ofKey.add(offset);
        return ofKey.size() == 1;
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
        return Optional.ofNullable(ofKey.peek());
    }

    boolean has(long offset) {
        return keys.containsKey(offset);
    }

    int size() {
        return keys.size();
    }
}
