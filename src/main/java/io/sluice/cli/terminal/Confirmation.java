package io.sluice.cli.terminal;

import java.io.Console;
import picocli.CommandLine.Option;

/** The option of a command that can cost messages, and the question that it stands for. */
public final class Confirmation {
    @Option(names = "--yes", description = "Do not ask first.")
    public boolean given;

    /** Returns only if the user agrees. {@code warning} is for when there is no terminal to ask on. */
    // Some later JDKs give a console without a terminal. It then reads no answer, and nothing is done.
    @SuppressWarnings("SystemConsoleNull")
    public void ask(String question, String warning, String declined) {
        if (given) {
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
