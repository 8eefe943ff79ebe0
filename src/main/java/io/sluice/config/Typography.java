package io.sluice.config;

import java.text.Normalizer;

/** Undoes what word processors, web pages and Chinese input methods do to typed text. */
final class Typography {
    private static final char END_OF_DOS_FILE = 0x1A;

    private Typography() {}

    /** Spaces of every width, and characters that take no room, such as a byte-order mark. */
    static boolean isBlank(char c) {
        return Character.isWhitespace(c)
                || Character.isSpaceChar(c)
                || Character.getType(c) == Character.FORMAT
                || c == END_OF_DOS_FILE;
    }

    static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (end > start && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Strips the text, and replaces full-width letters, digits and punctuation with the ASCII that they stand for. */
    static String toAscii(String text) {
        String stripped = strip(text);
        if (isAscii(stripped)) {
            return stripped;
        }
        return Normalizer.normalize(stripped, Normalizer.Form.NFKC)
                .replace('。', '.')
                .replace('、', ',');
    }

    static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c <= 0x7F);
    }
}
