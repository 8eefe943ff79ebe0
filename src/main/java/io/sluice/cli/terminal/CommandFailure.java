package io.sluice.cli.terminal;

/** Ends a command with one line and an exit code. */
public final class CommandFailure extends RuntimeException {
    private final int exitCode;

    public CommandFailure(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    public static void checkUsage(boolean fine, String otherwise) {
        if (!fine) {
            throw new CommandFailure(Exit.USAGE, otherwise);
        }
    }

    public int exitCode() {
        return exitCode;
    }
}
