package io.sluice.cluster.share;

import io.sluice.cluster.OpenQueues;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** This node's entries in a shared map. Any thread changes them without waiting, and one thread writes them out. */
final class OwnEntries<T extends Record> {
    private static final int MAX_PER_WRITE = 1000;

    private final Map<String, T> entries = new HashMap<>();
    private final Map<String, T> removed = new HashMap<>();
    private final Set<String> unwritten = new LinkedHashSet<>();

    synchronized void put(String key, T value) {
        entries.put(key, value);
        removed.remove(key);
        unwritten.add(key);
    }

    synchronized void remove(String key) {
        T was = entries.remove(key);
        if (was != null) {
            removed.put(key, was);
        }
    }

    /** Leaves those entries in the map to their broker's next master, and never writes them again. */
    synchronized void abandon(Predicate<T> which) {
        entries.values().removeIf(which);
    }

    synchronized @Nullable T find(String key) {
        return entries.get(key);
    }

    synchronized List<T> values() {
        return List.copyOf(entries.values());
    }

    synchronized void rewriteAll() {
        unwritten.addAll(entries.keySet());
    }

    /**
     * If it throws, call {@link #rewriteAll}. A removal that was lost is harmless: see {@link OpenQueues#isObsoleteIn}.
     */
    void writeTo(SharedMap<T> map) {
        for (Map<String, T> batch = takeUnwritten(); !batch.isEmpty(); batch = takeUnwritten()) {
            map.putAll(batch);
        }
        takeRemoved().forEach(map::remove);
    }

    private synchronized Map<String, T> takeUnwritten() {
        Map<String, T> batch = new HashMap<>();
        for (Iterator<String> keys = unwritten.iterator(); keys.hasNext() && batch.size() < MAX_PER_WRITE; ) {
            String key = keys.next();
            keys.remove();
            T value = entries.get(key);
            if (value != null) {
                batch.put(key, value);
            }
        }
        return batch;
    }

    private synchronized Map<String, T> takeRemoved() {
        Map<String, T> taken = Map.copyOf(removed);
        removed.clear();
        return taken;
    }
}
