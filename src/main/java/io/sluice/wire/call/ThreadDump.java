package io.sluice.wire.call;

/** The stack traces of a consumer's process, which an operator has asked for. {@code id} pairs answer and request. */
public record ThreadDump(int id, String text) implements RecordBody {
    /** Threads beyond this many characters are left out. */
    public static final int MAX_LENGTH = 1 << 20;
}
