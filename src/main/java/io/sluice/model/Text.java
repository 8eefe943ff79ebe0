package io.sluice.model;

/** Makes users' text safe to put in an error or a log line. */
public final class Text {
    private static final int MAX_QUOTED_LENGTH = 140;

    private Text() {}

    /** Puts the text in single quotes, on one line, and shortens it if it is long. */
    public static String quote(String text) {
        boolean cut = text.length() > MAX_QUOTED_LENGTH;
        return "'" + escape(cut ? text.substring(0, MAX_QUOTED_LENGTH) : text) + (cut ? "...'" : "'");
    }

    /** Spells out control and other invisible characters, which could forge a log line or control a terminal. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    escaped.append("\\u%04x".formatted((int) c));
                default -> escaped.append(c);
            }
        }
        return escaped.toString();
    }

    /** A size in the largest binary unit that it fills: {@code 512 B}, {@code 4 MiB}, {@code 1.5 GiB}. */
    public static String bytes(long count) {
        String[] units = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
        int unit = count < 1024 ? 0 : (Long.SIZE - 1 - Long.numberOfLeadingZeros(count)) / 10;
        long tenths = Math.round(count * 10.0 / (1L << (10 * unit)));
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + " " + units[unit];
    }
}
