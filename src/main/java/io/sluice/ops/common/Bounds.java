package io.sluice.ops.common;

import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.ops.view.Effect;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a dry run saw. The caller gets it as text, and gives it back with the real call, which then stays within it.
 * No node keeps it, so any node can take the real call.
 *
 * @param digest of the request and of the records that it names, so that it cannot confirm another change
 * @param limits by broker, or by kind of loss
 */
public record Bounds(String digest, Map<String, Limit> limits) {
    private static final int DIGEST_BYTES = 8;
    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{16}");
    private static final Pattern LIMIT = Pattern.compile("([^:]+):([0-9]{1,18}):([0-9]{1,18})");

    /**
     * @param mark how far the dry run looked: an offset, a log position, a time or a number of records
     * @param count how many messages it found up to there
     */
    public record Limit(long mark, long count) {
        public static final Limit NONE = new Limit(0, 0);

        Limit plus(Limit other) {
            return new Limit(mark + other.mark, count + other.count);
        }
    }

    /** The parts count by their text. */
    public static String digestOf(@Nullable Object... parts) {
        try {
            byte[] text = Arrays.toString(parts).getBytes(StandardCharsets.UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text), 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Bounds parse(String text) {
        List<String> parts = List.of(text.split(",", -1));
        Map<String, Limit> limits = new TreeMap<>();
        for (String part : parts.subList(1, parts.size())) {
            Matcher limit = LIMIT.matcher(part);
            if (limit.matches()) {
                limits.put(limit.group(1), new Limit(Long.parseLong(limit.group(2)), Long.parseLong(limit.group(3))));
            }
        }
        if (!DIGEST.matcher(parts.get(0)).matches() || limits.size() != parts.size() - 1) {
            throw new BadSetting("bounds", "must be given exactly as a dry run answered it.");
        }
        return new Bounds(parts.get(0), limits);
    }

    /** For a change that cannot be cut short: how many losses of each kind it has, and their total. */
    static Bounds around(String digest, List<Effect> effects) {
        Map<String, Limit> limits = new TreeMap<>();
        effects.forEach(effect -> limits.merge(effect.kind().name(), new Limit(1, effect.count()), Limit::plus));
        return new Bounds(digest, limits);
    }

    public static SluiceException exceeded() {
        return ErrorCode.STALE_PREVIEW.exception(
                "Nothing was changed: more would be lost now than the preview showed. Preview it again.");
    }

    public void checkIsFor(String expectedDigest) {
        if (!digest.equals(expectedDigest)) {
            throw ErrorCode.STALE_PREVIEW.exception(
                    "Nothing was changed: the preview was of another change, or of a record that has changed since. "
                            + "Preview it again.");
        }
    }

    void checkCovers(Bounds now) {
        checkIsFor(now.digest);
        now.limits.forEach((kind, found) -> {
            Limit shown = limits.getOrDefault(kind, Limit.NONE);
            if (found.mark() > shown.mark() || found.count() > shown.count()) {
                throw exceeded();
            }
        });
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(digest);
        new TreeMap<>(limits)
                .forEach((name, limit) -> text.append("," + name + ":" + limit.mark() + ":" + limit.count()));
        return text.toString();
    }
}
