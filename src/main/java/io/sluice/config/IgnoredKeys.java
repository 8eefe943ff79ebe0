package io.sluice.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** RocketMQ's keys that mean nothing to Sluice. The list is read when a key that is not ours is first met. */
final class IgnoredKeys {
    private static final String RESOURCE = "ignored-keys.txt";
    private static final String HINT_MARK = ">";
    private static final Map<String, String> HINTS = load();

    private IgnoredKeys() {}

    static Set<String> names() {
        return HINTS.keySet();
    }

    static String warning(String key) {
        return (key + " has no meaning in Sluice, and is ignored. " + HINTS.getOrDefault(key, "")).strip();
    }

    private static Map<String, String> load() {
        Map<String, String> hints = new LinkedHashMap<>();
        String hint = "";
        for (String line : readResource().lines().toList()) {
            if (line.isEmpty()) {
                hint = "";
            } else if (line.startsWith(HINT_MARK)) {
                hint = line.substring(HINT_MARK.length()).strip();
            } else if (!line.startsWith("#")) {
                hints.put(line, hint);
            }
        }
        return hints;
    }

    private static String readResource() {
        try (InputStream in = Objects.requireNonNull(IgnoredKeys.class.getResourceAsStream(RESOURCE), RESOURCE)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
