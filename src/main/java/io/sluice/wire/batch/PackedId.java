package io.sluice.wire.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An id of upper-case hex, at two digits a byte. {@code HexFormat} would check and parse it in two slower passes. */
final class PackedId {
    private static final String DIGITS = "0123456789ABCDEF";
    private static final byte[] DIGIT_OF = DIGITS.getBytes(ISO_8859_1);
    private static final int[] VALUE_OF =
            IntStream.range(0, 128).map(DIGITS::indexOf).toArray();

    private PackedId() {}

    /** Null if the id is anything else. */
    static byte @Nullable [] pack(String id) {
        if (id.length() % 2 != 0) {
            return null;
        }
        byte[] packed = new byte[id.length() / 2];
        for (int i = 0; i < packed.length; i++) {
            int value = (valueOf(id.charAt(2 * i)) << 4) | valueOf(id.charAt(2 * i + 1));
            if (value < 0) {
                return null;
            }
            packed[i] = (byte) value;
        }
        return packed;
    }

    static String unpack(byte[] from, int at, int length) {
        byte[] text = new byte[2 * length];
        for (int i = 0; i < length; i++) {
            text[2 * i] = DIGIT_OF[(from[at + i] >> 4) & 0xF];
            text[2 * i + 1] = DIGIT_OF[from[at + i] & 0xF];
        }
        return new String(text, ISO_8859_1);
    }

    private static int valueOf(char digit) {
        return digit < VALUE_OF.length ? VALUE_OF[digit] : -1;
    }
}
