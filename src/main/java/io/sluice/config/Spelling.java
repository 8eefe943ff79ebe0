package io.sluice.config;

import static io.sluice.config.Nearest.fold;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the setting that a mistyped key was meant to be, ignoring case and punctuation. */
final class Spelling {
    private static final int MAX_KEY_LENGTH = 100;
    private static final int MIN_FRAGMENT_LENGTH = 5;

    /** A shorter key is a slip for another only by one edit, or by the order of its letters. */
    private static final int MIN_LENGTH_FOR_TWO_EDITS = 7;

    private Spelling() {}

    /** The key that differs from the text in letter case at most. */
    static Optional<String> inAnyCase(String text) {
        return Keys.named(text).isPresent()
                ? Optional.of(text)
                : allKeys().stream().filter(text::equalsIgnoreCase).findFirst();
    }

    /**
     * The key that the text is so close to that it was surely meant: a slip of an edit or two, its words in another
     * order, its end cut off, or a prefix such as {@code broker.} or {@code SLUICE_} before it. Keys that Sluice
     * ignores are found only by a slip, which keeps a slip for one of them from being taken for one of ours.
     */
    static Optional<String> nearMiss(String text) {
        if (text.length() > MAX_KEY_LENGTH) {
            return Optional.empty();
        }
        String typed = fold(text.replace(String.valueOf(FileText.REPLACEMENT), ""));
        return Nearest.to(typed, allKeys(), length -> length < MIN_LENGTH_FOR_TWO_EDITS ? 1 : 2)
                .or(() -> keysThatMatter().stream()
                        .filter(key -> isReordered(typed, fold(key))
                                || isCutShort(typed, fold(key))
                                || isPrefixed(text, fold(key)))
                        .findFirst());
    }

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

    private static boolean isReordered(String typed, String key) {
        return typed.length() == key.length()
                && Arrays.equals(
                        typed.chars().sorted().toArray(), key.chars().sorted().toArray());
    }

    private static boolean isCutShort(String typed, String key) {
        return key.startsWith(typed) && typed.length() * 3 >= key.length() * 2;
    }

    private static boolean isPrefixed(String text, String key) {
        return IntStream.range(0, text.length())
                .filter(at -> "._".indexOf(text.charAt(at)) >= 0 || (at == 1 && text.startsWith("-D")))
                .anyMatch(at -> fold(text.substring(at + 1)).equals(key));
    }

    private static List<String> keysThatMatter() {
        List<String> keys = new ArrayList<>(ownKeys());
        keys.add(Keys.OLD_SEGMENT_SIZE_KEY);
        keys.addAll(UnsupportedKeys.names());
        return keys;
    }

    private static List<String> allKeys() {
        List<String> keys = keysThatMatter();
        keys.addAll(IgnoredKeys.names());
        return keys;
    }
}
