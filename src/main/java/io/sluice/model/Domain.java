package io.sluice.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * The values that a {@link Descriptor} allows.
 *
 * @param min of a number or a duration, or of each in a list; likewise {@code max}
 * @param check is given the setting's name and a value, and returns it as it is stored or throws a {@link BadSetting}
 */
public record Domain<T>(Kind kind, long min, long max, BiFunction<String, T, T> check) {
    /** As in Kafka. People write it as {@code unlimited}. */
    public static final long UNLIMITED = -1;

    /** How people write and read a value. */
    public enum Kind {
        TEXT,
        NUMBER,
        /** In milliseconds. */
        DURATION,
        /** A duration, or {@link #UNLIMITED}. */
        RETENTION,
        /** In bytes. */
        SIZE,
        FLAG,
        CHOICE,
        LIST,
        DURATIONS,
        PAIRS
    }

    public static Domain<String> text(int maxLength) {
        return Domain.<String>any(Kind.TEXT).and((name, text) -> BadSetting.checkLength(name, text, maxLength));
    }

    public static <N extends Number> Domain<N> number(long min, long max) {
        return range(Kind.NUMBER, min, max);
    }

    public static Domain<Long> duration(long minMs, long maxMs) {
        return range(Kind.DURATION, minMs, maxMs);
    }

    public static Domain<Long> retention(long minMs, long maxMs) {
        return new Domain<>(
                Kind.RETENTION,
                UNLIMITED,
                maxMs,
                (name, ms) ->
                        ms == UNLIMITED ? ms : duration(minMs, maxMs).check.apply(name, ms));
    }

    public static Domain<Long> size(long minBytes, long maxBytes) {
        return range(Kind.SIZE, minBytes, maxBytes);
    }

    public static Domain<Boolean> flag() {
        return any(Kind.FLAG);
    }

    public static <E extends Enum<E>> Domain<E> choice() {
        return any(Kind.CHOICE);
    }

    /** Each entry counts once, and has up to {@code maxLength} characters as text. */
    public static <E> Domain<List<E>> list(int maxCount, int maxLength) {
        return new Domain<>(Kind.LIST, 0, 0, (name, entries) -> {
            List<String> texts =
                    entries.stream().map(entry -> Objects.toString(entry, "")).toList();
            BadSetting.checkTexts(name, texts, maxCount, maxLength);
            return entries.stream().distinct().toList();
        });
    }

    public static Domain<List<Long>> durations(int maxCount, long maxMs) {
        return new Domain<>(Kind.DURATIONS, 0, maxMs, (name, times) -> {
            if (times.size() > maxCount || times.stream().anyMatch(Objects::isNull)) {
                throw new BadSetting(name, "must be a list of up to " + maxCount + " numbers.");
            }
            times.forEach(ms -> BadSetting.checkRange(name, ms, 0, maxMs));
            return List.copyOf(times);
        });
    }

    public static Domain<Map<String, String>> pairs(int maxCount, int maxLength) {
        return new Domain<>(Kind.PAIRS, 0, 0, (name, pairs) -> {
            BadSetting.checkTexts(name, pairs.keySet(), maxCount, maxLength);
            BadSetting.checkTexts(name, pairs.values(), maxCount, maxLength);
            return Collections.unmodifiableMap(new TreeMap<>(pairs));
        });
    }

    /** With a further check. */
    public Domain<T> and(BiConsumer<String, T> more) {
        return new Domain<>(kind, min, max, (name, given) -> {
            T value = check.apply(name, given);
            more.accept(name, value);
            return value;
        });
    }

    private static <T> Domain<T> any(Kind kind) {
        return new Domain<>(kind, 0, 0, (name, value) -> value);
    }

    private static <N extends Number> Domain<N> range(Kind kind, long min, long max) {
        return new Domain<>(kind, min, max, (name, number) -> {
            BadSetting.checkRange(name, number, min, max);
            return number;
        });
    }
}
