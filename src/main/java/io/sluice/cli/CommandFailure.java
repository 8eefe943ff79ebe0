package io.sluice.cli;

/** Ends a command with one line and an exit code. */
final class CommandFailure extends RuntimeException {
    private final int exitCode;

    CommandFailure(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    static void checkUsage(boolean fine, String otherwise) {
        if (!fine) {
            throw new CommandFailure(Exit.USAGE, otherwise);
        }
    }

    int exitCode() {
        return exitCode;
    }
}
