package io.sluice.catalog.common;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** Records to put into a map, and the keys to take out of it. */
public record Edits<T>(List<T> put, List<String> deleted) {
    public static <T> Edits<T> between(Map<String, T> was, Map<String, T> now) {
        return new Edits<>(changed(was, now), missing(was, now));
    }

    /** Null leaves the map as it is. */
    public static <T> PSortedMap<String, T> applied(
            PSortedMap<String, T> map, @Nullable Edits<T> edits, Function<T, String> key) {
        return edits == null ? map : withAll(map.minusAll(edits.deleted), edits.put, key);
    }

    /** The records that are new or different. */
    public static <T> List<T> changed(Map<String, T> was, Map<String, T> now) {
        return now.entrySet().stream()
                .filter(entry -> !entry.getValue().equals(was.get(entry.getKey())))
                .map(Map.Entry::getValue)
                .toList();
    }

    public static <K, T> List<K> missing(Map<K, T> was, Map<K, T> now) {
        return was.keySet().stream().filter(key -> !now.containsKey(key)).toList();
    }

    public static <K, T> PSortedMap<K, T> withAll(PSortedMap<K, T> map, List<T> records, Function<T, K> key) {
        PSortedMap<K, T> result = map;
        for (T record : records) {
            result = result.plus(key.apply(record), record);
        }
        return result;
    }
}
