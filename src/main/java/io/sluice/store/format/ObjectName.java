package io.sluice.store.format;

import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of an object of the archive. No name is ever written with two contents, so an upload that lands late, or
 * comes from a deposed master, harms nothing.
 *
 * @param number consecutive within its topic
 */
public record ObjectName(long topicId, long number, Uploader uploader) {
    private static final Pattern KEY = Pattern.compile("([0-9a-f]{16})/(\\d{1,19})/(\\d{20})-(\\d{1,9})-(\\d{1,9})");

    /**
     * @param lineage random, and new for a log that was restored from a backup. It tells brokers apart in a bucket.
     * @param attempt rises with each failure in an epoch
     */
    public record Uploader(long lineage, int epoch, int attempt) {}

    /** Null if that is not the key of an object. */
    public static @Nullable ObjectName parse(String key) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            return null;
        }
        return new ObjectName(
                Long.parseUnsignedLong(parts.group(2)),
                Long.parseUnsignedLong(parts.group(3)),
                new Uploader(
                        Long.parseUnsignedLong(parts.group(1), 16),
                        Integer.parseInt(parts.group(4)),
                        Integer.parseInt(parts.group(5))));
    }

    public static String prefixOf(long lineage) {
        return HexFormat.of().toHexDigits(lineage) + "/";
    }

    public String key() {
        return prefixOf(uploader.lineage)
                + String.format(Locale.ROOT, "%d/%020d-%d-%d", topicId, number, uploader.epoch, uploader.attempt);
    }
}
