package io.sluice.node.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * What the logs on a node's disk have set aside, each to finish what it has accepted. A replica will copy what its
 * master writes then, so it needs that room too, and no other broker may fill it. Thread-safe.
 */
final class SharedDisk {
    private final Map<String, LongSupplier> commitments = new ConcurrentHashMap<>();

    /** It counts until the result is closed. */
    AutoCloseable add(String broker, LongSupplier committedBytes) {
        commitments.put(broker, committedBytes);
        return () -> commitments.remove(broker, committedBytes);
    }

    long committedBytes() {
        return commitments.values().stream().mapToLong(LongSupplier::getAsLong).sum();
    }

    long committedBytesWithout(String broker) {
        return commitments.entrySet().stream()
                .filter(each -> !each.getKey().equals(broker))
                .mapToLong(each -> each.getValue().getAsLong())
                .sum();
    }
}
