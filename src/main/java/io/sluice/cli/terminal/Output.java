package io.sluice.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.admin.body.Json;
import io.sluice.model.Text;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Standard output, in UTF-8. Unlike {@code System.out}, it says when a write has failed. */
public final class Output implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int FILE_TYPE_MASK = 0xF000;
    private static final int FILE_TYPE_PIPE = 0x1000;

    /** The reader has gone, as {@code head} does when it has seen enough. That is no fault. */
    public static final class PipeClosed extends RuntimeException {}

    private final OutputStream out = new BufferedOutputStream(Terminal.current().out(), BUFFER_BYTES);

    /** For people: nothing in the text can steer a terminal. */
    public void line(String text) {
        raw(Text.escape(text).getBytes(UTF_8));
    }

    /** Sets a table off below the line that introduces it, and shows both at once. */
    public void exhibit(Table table) {
        table.printTo(this, "   ");
        line("");
        flush();
    }

    public void json(Record value) {
        raw(Json.write(value));
    }

    /** The bytes as they are, and a line feed. */
    public void raw(byte[] line) {
        try {
            out.write(line);
            out.write('\n');
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        flush();
    }

    private static RuntimeException failure(IOException cause) {
        return isPipe() || String.valueOf(cause.getMessage()).contains("pipe")
                ? new PipeClosed()
                : new CommandFailure(Exit.FAILED, "Standard output cannot be written: " + cause.getMessage());
    }

    /** The JDK gives the error only as text, in the user's language. */
    private static boolean isPipe() {
        try {
            return Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") instanceof Integer mode
                    && (mode & FILE_TYPE_MASK) == FILE_TYPE_PIPE;
        } catch (IOException | UnsupportedOperationException notUnix) {
            return false;
        }
    }
}
