package io.sluice.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the value in the rest of a line: without its quotes, its comment or the escapes of a properties file. */
final class FileValue {
    private static final String OPENING_QUOTES = "\"'“‘＂";
    private static final String CLOSING_QUOTES = "\"'”’＂";
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([\\\\:=#! ])|u(\\p{XDigit}{4}))");

    private FileValue() {}

    /**
     * @param isPath whether {@code #} could be part of the value
     * @throws IllegalArgumentException with the end of a sentence that begins "The value of KEY"
     */
    static String read(String rest, boolean isPath) {
        String text = Typography.strip(rest);
        int quote = text.isEmpty() ? -1 : OPENING_QUOTES.indexOf(text.charAt(0));
        return unescape(quote < 0 ? beforeComment(text, isPath) : insideQuotes(text, CLOSING_QUOTES.charAt(quote)));
    }

    private static String insideQuotes(String text, char closingQuote) {
        int end = text.indexOf(closingQuote, 1);
        if (end < 0) {
            throw new IllegalArgumentException("has no closing quote.");
        }
        if (!beforeComment(text.substring(end + 1), false).isEmpty()) {
            throw new IllegalArgumentException("goes on after its closing quote. Begin a comment with #.");
        }
        return text.substring(1, end);
    }

    private static String beforeComment(String text, boolean isPath) {
        int end = 0;
        while (end < text.length() && !startsComment(text, end, isPath)) {
            end++;
        }
        String value = Typography.strip(text.substring(0, end));
        boolean terminated = value.endsWith(";") || value.endsWith("；");
        return terminated ? Typography.strip(value.substring(0, value.length() - 1)) : value;
    }

    private static boolean startsComment(String text, int at, boolean isPath) {
        char c = text.charAt(at);
        boolean afterBlank = at > 0 && Typography.isBlank(text.charAt(at - 1));
        if (c != '#' && c != '＃') {
            return afterBlank && (c == ';' || text.startsWith("//", at));
        }
        if (at == 0 || afterBlank) {
            return true;
        }
        if (text.charAt(at - 1) == '\\') {
            return false;
        }
        if (isPath) {
            throw new IllegalArgumentException(
                    "has a # in it. If that begins a comment, put a space before it. If not, put the path in quotes.");
        }
        return true;
    }

    /** A value is escaped throughout or not at all: one backslash that escapes nothing marks a plain path. */
    private static String unescape(String value) {
        if (!value.contains("\\") || ESCAPE.matcher(value).replaceAll("").contains("\\")) {
            return value;
        }
        return ESCAPE.matcher(value)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? escape.group(1)
                                : Character.toString(Integer.parseInt(escape.group(2), 16))));
    }
}
