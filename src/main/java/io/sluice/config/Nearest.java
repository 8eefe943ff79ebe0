package io.sluice.config;

import java.util.Locale;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a typo was meant to be, ignoring case and punctuation. */
public final class Nearest {
    private Nearest() {}

    /**
     * The first of the names that are fewest edits away. One that keeps nothing of the text is never near.
     *
     * @param maxEdits how many a text of a given length may be away
     */
    public static Optional<String> to(String typed, Iterable<String> names, IntUnaryOperator maxEdits) {
        String wanted = fold(typed);
        int allowed = Math.min(maxEdits.applyAsInt(wanted.length()), wanted.length() - 1);
        Optional<String> nearest = Optional.empty();
        for (String name : names) {
            if (allowed < 0) {
                break;
            }
            int edits = new LevenshteinDistance(allowed).apply(wanted, fold(name));
            if (edits >= 0) {
                nearest = Optional.of(name);
                allowed = edits - 1;
            }
        }
        return nearest;
    }

    static String fold(String text) {
        return text.replace("_", "").replace("-", "").replace(".", "").toLowerCase(Locale.ROOT);
    }
}
