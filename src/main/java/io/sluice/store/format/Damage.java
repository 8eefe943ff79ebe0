package io.sluice.store.format;

import java.nio.file.Path;

/**
 * Stored bytes that are not what was written.
 *
 * @param fileOffset where they begin in the file
 * @param consequence what they held and what became of it, as a sentence
 */
public record Damage(Kind kind, Path file, long fileOffset, long lengthBytes, String consequence) {
    public enum Kind {
        /** Data that had been synced is gone. */
        LOST,
        /** The bytes had a second copy, or could be worked out again. */
        REDUNDANT,
        /** The end of a write that a crash cut short, which had not been synced. */
        TORN_TAIL
    }

    @Override
    public String toString() {
        return "%s bytes at %s in %s are %s. %s"
                .formatted(
                        lengthBytes, fileOffset, file, kind == Kind.TORN_TAIL ? "a torn tail" : "damaged", consequence);
    }
}
