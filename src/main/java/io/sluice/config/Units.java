package io.sluice.config;

import io.sluice.model.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and durations as people write them. Bad text gets an {@link IllegalArgumentException} with examples. */
public final class Units {
    private static final String NUMBER = "(\\d{1,30}(?:\\.\\d{1,9})?)";
    private static final Pattern BARE_NUMBER = Pattern.compile(NUMBER);
    private static final Pattern SIZE = Pattern.compile(NUMBER + " *(?:([kmgt])(?:i?b|i)?|b|bytes?)?");
    private static final Pattern DURATION_PART = Pattern.compile(NUMBER + " *([a-z]+) *");

    /** Largest first. The first name of each is the one that is printed. */
    private static final List<Unit> TIME_UNITS = List.of(
            new Unit(86_400_000, List.of("d", "day", "days")),
            new Unit(3_600_000, List.of("h", "hr", "hrs", "hour", "hours")),
            new Unit(60_000, List.of("m", "min", "mins", "minute", "minutes")),
            new Unit(1_000, List.of("s", "sec", "secs", "second", "seconds")),
            new Unit(1, List.of("ms")));

    private record Unit(long millis, List<String> names) {}

    private Units() {}

    /** Reads {@code 4096}, {@code 256MiB}, {@code 1g} or {@code 1.5 GB}. Every unit is a power of 1,024. */
    public static long parseBytes(String text) {
        Matcher size = SIZE.matcher(plain(text));
        if (!size.matches()) {
            throw new IllegalArgumentException(
                    Text.quote(text) + " is not a size. Write bytes, or a number with a unit: 64KiB, 256MiB, 1g.");
        }
        String unit = size.group(2);
        long unitBytes = unit == null ? 1 : 1L << (10 * ("kmgt".indexOf(unit) + 1));
        if (unit == null && size.group(1).contains(".")) {
            throw new IllegalArgumentException(Text.quote(text) + " is not a whole number of bytes. Add a unit.");
        }
        return whole(times(size.group(1), unitBytes), text, "bytes");
    }

    /** Reads {@code 500ms}, {@code 10s}, {@code 1h30m} or {@code 7 days}. Only 0 needs no unit. */
    public static Duration parseDuration(String text) {
        String plain = plain(text);
        if (plain.equals("0")) {
            return Duration.ZERO;
        }
        Matcher part = DURATION_PART.matcher(plain);
        BigDecimal millis = BigDecimal.ZERO;
        int at = 0;
        do {
            if (!part.region(at, plain.length()).lookingAt()) {
                throw notADuration(text);
            }
            millis = millis.add(times(part.group(1), unitMillis(part.group(2), text)));
            at = part.end();
        } while (at < plain.length());
        return Duration.ofMillis(whole(millis, text, "milliseconds"));
    }

    /** As {@link #parseDuration(String)}, but a number without a unit counts {@code bareUnit}s. */
    public static Duration parseDuration(String text, ChronoUnit bareUnit) {
        String plain = plain(text);
        if (!BARE_NUMBER.matcher(plain).matches()) {
            return parseDuration(text);
        }
        return Duration.ofMillis(whole(times(plain, bareUnit.getDuration().toMillis()), text, "milliseconds"));
    }

    /** Writes {@code 3d}, {@code 1h30m} or {@code 0s}, to the millisecond, as {@link #parseDuration} reads them. */
    public static String formatDuration(Duration duration) {
        StringBuilder text = new StringBuilder();
        long leftMs = duration.abs().toMillis();
        for (Unit unit : TIME_UNITS) {
            if (leftMs >= unit.millis()) {
                text.append(leftMs / unit.millis()).append(unit.names().get(0));
                leftMs %= unit.millis();
            }
        }
        if (text.isEmpty()) {
            return "0s";
        }
        return (duration.isNegative() ? "-" : "") + text;
    }

    private static String plain(String text) {
        return Typography.toAscii(text).toLowerCase(Locale.ROOT);
    }

    private static long unitMillis(String name, String text) {
        for (Unit unit : TIME_UNITS) {
            if (unit.names().contains(name)) {
                return unit.millis();
            }
        }
        throw notADuration(text);
    }

    private static BigDecimal times(String number, long unit) {
        return new BigDecimal(number).multiply(BigDecimal.valueOf(unit));
    }

    private static long whole(BigDecimal amount, String text, String unit) {
        if (amount.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException(Text.quote(text) + " is more than " + Long.MAX_VALUE + " " + unit + ".");
        }
        // Rounding 0.5 down would turn a limit into 0, which often means that there is none.
        if (amount.signum() > 0 && amount.compareTo(BigDecimal.ONE) < 0) {
            throw new IllegalArgumentException(
                    Text.quote(text) + " is between 0 and 1 " + unit + ". Add a larger unit.");
        }
        return amount.longValue();
    }

    private static IllegalArgumentException notADuration(String text) {
        return new IllegalArgumentException(
                Text.quote(text) + " is not a duration. Write a number with a unit: 500ms, 10s, 30m, 72h, 7d.");
    }
}
