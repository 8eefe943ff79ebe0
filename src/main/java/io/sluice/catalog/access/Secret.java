package io.sluice.catalog.access;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.SecureRandom;
import java.util.HexFormat;

/** A key or a password. Its {@code toString} gives stars, so a record that has one can be logged. */
public record Secret(@JsonValue String text) {
    public static final Secret HIDDEN = new Secret("***");

    private static final SecureRandom RANDOM = new SecureRandom();

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Secret {}

    /** 192 bits, in hex. */
    public static Secret random() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    @Override
    public String toString() {
        return HIDDEN.text;
    }
}
