package io.sluice.config;

import io.sluice.model.Limits;
import io.sluice.model.Permission;
import io.sluice.model.Text;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads values. Each failure is an {@link IllegalArgumentException} that quotes the value and says what to write. */
final class Parsers {
    private static final int MAX_NAME_LENGTH = 100;
    private static final int MAX_DELAY_LEVELS = 1000;
    private static final int MAX_PERMISSION_BITS = 7;

    /** The most that RocketMQ takes, and so what some files say for "never delete". */
    private static final Duration MAX_RETENTION = Duration.ofHours(Integer.MAX_VALUE);

    private Parsers() {}

    /** RocketMQ reads {@code yes}, {@code on} and {@code 1} as false, so no reading of those is safe. */
    static boolean bool(String text) {
        return switch (Typography.toAscii(text).toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw bad(text, "is neither true nor false.");
        };
    }

    static Function<String, Integer> integer(int min, int max) {
        return text -> integer(text, min, max);
    }

    static int integer(String text, int min, int max) {
        String plain = Typography.toAscii(text);
        if (plain.matches("[+-]?\\d{1,18}")) {
            long value = Long.parseLong(plain);
            if (value >= min && value <= max) {
                return (int) value;
            }
        }
        throw bad(text, "is not a whole number from " + min + " to " + max + ".");
    }

    static Function<String, Integer> bytes(int min, int max) {
        return text -> {
            long value = Units.parseBytes(text);
            if (value < min || value > max) {
                throw outOfRange(text, Text.bytes(min), Text.bytes(max));
            }
            return (int) value;
        };
    }

    static Function<String, Integer> millis(int maxMs) {
        return text -> Math.toIntExact(duration(text, ChronoUnit.MILLIS, Duration.ofMillis(1), Duration.ofMillis(maxMs))
                .toMillis());
    }

    /** A bare number is milliseconds. */
    static Function<String, Duration> duration(Duration min, Duration max) {
        return text -> duration(text, ChronoUnit.MILLIS, min, max);
    }

    /** Each needs its unit, as in RocketMQ. */
    static List<Duration> delayLevels(String text) {
        List<Duration> levels = words(text).map(Units::parseDuration).toList();
        if (levels.isEmpty() || levels.size() > MAX_DELAY_LEVELS) {
            throw bad(text, "must have 1 to " + MAX_DELAY_LEVELS + " delays, such as 1s 30s 5m.");
        }
        if (Collections.max(levels).toMillis() > Limits.MAX_DELAY_MS) {
            throw bad(text, "has a delay of over 366 days.");
        }
        return levels;
    }

    static Duration retention(String text) {
        return duration(text, ChronoUnit.HOURS, Duration.ofSeconds(1), MAX_RETENTION);
    }

    static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
        return text -> constant(type, text);
    }

    static Set<Role> roles(String text) {
        Set<Role> roles = EnumSet.noneOf(Role.class);
        words(text).forEach(word -> roles.add(constant(Role.class, word)));
        if (roles.isEmpty()) {
            throw bad(text, "names no role.");
        }
        return Collections.unmodifiableSet(roles);
    }

    static String name(String text) {
        String name = Typography.toAscii(text);
        if (name.length() > MAX_NAME_LENGTH || !name.matches("[A-Za-z0-9_.|%-]+")) {
            throw bad(text, "is not a name. Use 1 to " + MAX_NAME_LENGTH + " of A-Z, a-z, 0-9, _, -, ., | and %.");
        }
        return name;
    }

    static Permission permission(String text) {
        String plain = Typography.toAscii(text);
        if (!plain.matches("0*[2-7]")) {
            throw bad(text, "is not a permission. Write 2 (write), 4 (read) or 6 (both).");
        }
        return Permission.ofBits(integer(plain, 0, MAX_PERMISSION_BITS));
    }

    /** The items of a list that is separated by commas or blanks. */
    static Stream<String> words(String text) {
        return Arrays.stream(Typography.toAscii(text).split("[,\\s]+", -1)).filter(word -> !word.isEmpty());
    }

    static IllegalArgumentException bad(String text, String complaint) {
        return new IllegalArgumentException(Text.quote(text) + " " + complaint);
    }

    private static <E extends Enum<E>> E constant(Class<E> type, String text) {
        String wanted = Typography.toAscii(text).replace('-', '_');
        for (E constant : type.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(wanted)) {
                return constant;
            }
        }
        throw bad(text, "is not one of " + Arrays.toString(type.getEnumConstants()) + ", in either case.");
    }

    private static Duration duration(String text, ChronoUnit bareUnit, Duration min, Duration max) {
        Duration value = Units.parseDuration(text, bareUnit);
        if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw outOfRange(text, Units.formatDuration(min), Units.formatDuration(max));
        }
        return value;
    }

    private static IllegalArgumentException outOfRange(String text, String min, String max) {
        return bad(text, "is out of range. It must be from " + min + " to " + max + ".");
    }
}
