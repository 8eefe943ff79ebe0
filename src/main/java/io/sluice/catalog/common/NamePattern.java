package io.sluice.catalog.common;

/** A name in which {@code *} stands for any text. */
public final class NamePattern {
    private NamePattern() {}

    /** It never backtracks, as a regular expression with many stars could, and allocates nothing. */
    public static boolean fits(String pattern, String name) {
        int star = pattern.indexOf('*');
        if (star < 0) {
            return name.equals(pattern);
        }
        if (!name.regionMatches(0, pattern, 0, star)) {
            return false;
        }
        int at = star;
        for (int next = pattern.indexOf('*', star + 1); next >= 0; next = pattern.indexOf('*', star + 1)) {
            int length = next - star - 1;
            while (at <= name.length() && !name.regionMatches(at, pattern, star + 1, length)) {
                at++;
            }
            at += length;
            star = next;
        }
        int lastLength = pattern.length() - star - 1;
        int lastAt = name.length() - lastLength;
        return lastAt >= at && name.regionMatches(lastAt, pattern, star + 1, lastLength);
    }
}
