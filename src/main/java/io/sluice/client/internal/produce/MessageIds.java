package io.sluice.client.internal.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.security.SecureRandom;

/** Ids of 32 upper-case hex digits: a random 64-bit prefix, and a counter with a random start. */
public final class MessageIds {
    private static final byte[] DIGITS = "0123456789ABCDEF".getBytes(ISO_8859_1);
    private static final int DIGITS_PER_LONG = 16;

    private final byte[] text = new byte[2 * DIGITS_PER_LONG];
    private long counter;

    public MessageIds(SecureRandom random) {
        write(0, random.nextLong());
        counter = random.nextLong();
    }

    public String next() {
        write(DIGITS_PER_LONG, counter++);
        return new String(text, ISO_8859_1);
    }

    private void write(int at, long value) {
        for (int i = 0; i < DIGITS_PER_LONG; i++) {
            text[at + i] = DIGITS[(int) (value >>> (60 - 4 * i)) & 0xF];
        }
    }
}
