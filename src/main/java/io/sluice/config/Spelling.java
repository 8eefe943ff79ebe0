package io.sluice.config;

import static io.sluice.config.Nearest.fold;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the real key that some text was meant to be. Case and punctuation count for nothing here. */
final class Spelling {
    private static final int MAX_KEY_LENGTH = 100;
    private static final int MIN_FRAGMENT_LENGTH = 5;

    private Spelling() {}

    /** The key that has the same letters and digits. RocketMQ's keys are loaded only if none of ours does. */
    static Optional<String> resolve(String text) {
        String wanted = fold(text);
        return sameLetters(ownKeys(), wanted).or(() -> sameLetters(allKeys(), wanted));
    }

    /** The key that is fewest edits away, ours before RocketMQ's, or else one of ours that contains the text. */
    static Optional<String> nearest(String text) {
        if (text.length() > MAX_KEY_LENGTH) {
            return Optional.empty();
        }
        String wanted = fold(text);
        Optional<String> nearest = Nearest.to(text, allKeys(), length -> Math.max(2, length / 3));
        if (nearest.isPresent() || wanted.length() < MIN_FRAGMENT_LENGTH) {
            return nearest;
        }
        return ownKeys().stream().filter(key -> fold(key).contains(wanted)).findFirst();
    }

    private static Optional<String> sameLetters(List<String> keys, String folded) {
        return keys.stream().filter(key -> fold(key).equals(folded)).findFirst();
    }

    private static List<String> ownKeys() {
        return Keys.all().stream().map(Setting::name).toList();
    }

    private static List<String> allKeys() {
        List<String> keys = new ArrayList<>(ownKeys());
        keys.addAll(UnsupportedKeys.names());
        keys.addAll(IgnoredKeys.names());
        return keys;
    }
}
