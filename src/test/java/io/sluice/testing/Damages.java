package io.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Spoils the data of a stopped node. */
public final class Damages {
    private Damages() {}

    /** Flips a bit where this text is in the first segment of the commit log. */
    public static void flipBitIn(Path dataDirectory, String text) throws IOException {
        Path segment = dataDirectory.resolve("commitlog").resolve("0".repeat(20) + ".log");
        byte[] bytes = Files.readAllBytes(segment);
        bytes[new String(bytes, ISO_8859_1).indexOf(text)] ^= 1;
        Files.write(segment, bytes);
    }
}
