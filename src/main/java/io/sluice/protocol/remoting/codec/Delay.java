package io.sluice.protocol.remoting.codec;

import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The properties that ask for a delay. They stay in the message, because consumers read them. */
public final class Delay {
    private static final String LEVEL = "DELAY";
    private static final String SECONDS = "TIMER_DELAY_SEC";
    private static final String MILLIS = "TIMER_DELAY_MS";
    private static final String INSTANT = "TIMER_DELIVER_MS";
    private static final String DUE_AT = "TIMER_OUT_MS";
    private static final String SET_AT = "TIMER_ENQUEUE_MS";
    static final String FIRED_AT = "TIMER_DEQUEUE_MS";

    private Delay() {}

    /** Returns when the message is due, or 0, and notes that in it. Several count in RocketMQ's order. */
    static long noteDueMs(Map<String, String> properties, DelayLevels levels, long nowMs) {
        if (properties.isEmpty()) {
            return 0;
        }
        Long level = number(LEVEL, properties.get(LEVEL));
        Long seconds = number(SECONDS, properties.get(SECONDS));
        Long millis = number(MILLIS, properties.get(MILLIS));
        Long instant = number(INSTANT, properties.get(INSTANT));
        if (level != null && level > 0) {
            properties.put(LEVEL, Integer.toString(levels.effective(level)));
            return nowMs + levels.millis(level);
        }
        long dueMs = seconds != null
                ? nowMs + seconds * 1000
                : millis != null ? nowMs + millis : Objects.requireNonNullElse(instant, 0L);
        if (dueMs > nowMs) {
            properties.put(DUE_AT, Long.toString(dueMs));
            properties.put(SET_AT, Long.toString(nowMs));
        }
        return dueMs;
    }

    public static void setInstant(Map<String, String> properties, long dueMs) {
        properties.put(INSTANT, Long.toString(dueMs));
    }

    /** When its producer wanted it delivered; null if it does not say. */
    public static @Nullable Long instantOf(Map<String, String> properties) {
        String text = properties.getOrDefault(INSTANT, properties.get(DUE_AT));
        return text != null && text.matches("\\d{1,15}") ? Long.valueOf(text) : null;
    }

    /** What a retry at that level changes, or a dead letter at level 0. An empty value removes its property. */
    public static Map<String, String> ofRetry(int level) {
        return Map.of(LEVEL, Integer.toString(level), SECONDS, "", MILLIS, "", INSTANT, "");
    }

    static boolean hasLevel(Map<String, String> properties) {
        String level = properties.get(LEVEL);
        return level != null && !level.equals("0") && !level.startsWith("-");
    }

    static boolean hasTimer(Map<String, String> properties) {
        return properties.containsKey(DUE_AT);
    }

    static @Nullable Long number(String name, @Nullable String value) {
        if (value != null && !value.matches("-?\\d{1,15}")) {
            throw ErrorCode.INVALID_MESSAGE.exception(
                    "The property %s is %s, which is not a whole number of up to 15 digits."
                            .formatted(name, Text.quote(value)));
        }
        return value == null ? null : Long.valueOf(value);
    }
}
