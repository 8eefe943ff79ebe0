package io.sluice.cli.terminal;

import java.io.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of a command that can cost messages, and the question that it stands for. */
public final class Confirmation {
    @Option(names = "--yes", description = "Do not ask first.")
    public boolean given;

    @Option(
            names = "--bounds",
            paramLabel = "TEXT",
            description = "As --dry-run gave it: destroy no more than that showed, and do not ask.")
    public @Nullable String bounds;

    /** Whether the user has agreed on the command line. */
    public boolean isSettled() {
        return given || bounds != null;
    }

    /** Returns only if the user agrees. {@code warning} is for when there is no terminal to ask on. */
    // Some later JDKs give a console without a terminal. It then reads no answer, and nothing is done.
    @SuppressWarnings("SystemConsoleNull")
    public void ask(String question, String warning, String declined) {
        if (isSettled()) {
            return;
        }
        Console console = System.console();
        if (console == null) {
            throw new CommandFailure(Exit.USAGE, warning + " Add --yes to confirm.");
        }
        String answer = console.readLine("%s [y/N] ", question);
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new CommandFailure(Exit.FAILED, declined);
        }
    }
}
