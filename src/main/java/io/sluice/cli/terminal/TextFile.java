package io.sluice.cli.terminal;

import io.sluice.config.FileText;
import java.io.IOException;
import java.nio.file.Path;

/** A file that a user names, as {@link FileText} reads it. */
public record TextFile(String name, String text) {
    private static final int MAX_BYTES = 16 << 20;

    /** {@code -} is standard input. */
    public static TextFile read(String name) {
        try {
            return name.equals("-")
                    ? new TextFile(
                            "Standard input", FileText.read(Terminal.current().in(), MAX_BYTES))
                    : new TextFile(name, FileText.read(Path.of(name), MAX_BYTES));
        } catch (IOException e) {
            throw new CommandFailure(Exit.USAGE, name + " cannot be read. " + e.getMessage() + ".");
        }
    }

    /** Returns the value, unless some of its bytes did not decode. */
    public String decoded(String value, int line) {
        if (FileText.isUndecoded(value)) {
            throw fault("Line " + line + " " + FileText.UNDECODED);
        }
        return value;
    }

    public CommandFailure fault(String sentence) {
        return new CommandFailure(Exit.USAGE, name + ": " + sentence);
    }

    /** The text may hold secrets. */
    @Override
    public String toString() {
        return name;
    }
}
