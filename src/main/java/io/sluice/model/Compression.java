package io.sluice.model;

/** How bodies are compressed. The numbers are stored, and never change. */
public enum Compression {
    NONE(0),
    /** The LZ4 frame format. */
    LZ4(1),
    ZSTD(2),
    /** What RocketMQ's clients use by default. */
    ZLIB(3);

    private static final Compression[] BY_NUMBER = values();

    private final int number;

    Compression(int number) {
        this.number = number;
    }

    public static Compression ofNumber(int number) {
        if (number < 0 || number >= BY_NUMBER.length) {
            throw ErrorCode.INVALID_MESSAGE.exception("There is no compression number " + number + ".");
        }
        return BY_NUMBER[number];
    }

    public int number() {
        return number;
    }
}
