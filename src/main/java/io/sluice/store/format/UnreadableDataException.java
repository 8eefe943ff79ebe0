package io.sluice.store.format;

import java.io.IOException;

/** Stored data that a node must not start on, because going on would lose or misread some of it. */
public final class UnreadableDataException extends IOException {
    public UnreadableDataException(String message) {
        super(message);
    }

    public static UnreadableDataException newer(String what) {
        return new UnreadableDataException(
                what + ", which this version of Sluice does not know. Use the version that wrote it, or a later one.");
    }
}
