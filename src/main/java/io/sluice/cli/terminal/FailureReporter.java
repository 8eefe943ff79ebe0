package io.sluice.cli.terminal;

import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Says what went wrong in one line, and with which exit code. */
public final class FailureReporter {
    private FailureReporter() {}

    /** Returns the exit code. Only a fault in Sluice itself gets a stack trace. */
    public static int report(Throwable failure) {
        if (failure instanceof Output.PipeClosed) {
            return Exit.OK;
        }
        Terminal.current().err().println("sluice: " + describe(failure));
        if (!isExpected(failure)) {
            failure.printStackTrace(Terminal.current().err());
        }
        return exitCode(failure);
    }

    public static int exitCode(Throwable failure) {
        if (failure instanceof CommandFailure command) {
            return command.exitCode();
        }
        if (failure instanceof SendFailure send && send.outcome() == SendFailure.Outcome.UNKNOWN) {
            return Exit.OUTCOME_UNKNOWN;
        }
        if (failure instanceof SluiceException refusal) {
            return switch (refusal.code()) {
                case UNAVAILABLE, TIMED_OUT -> Exit.UNREACHABLE;
                case NO_SUCH_TOPIC, CREATION_DISABLED -> Exit.NOT_FOUND;
                default -> Exit.FAILED;
            };
        }
        return failure instanceof IllegalArgumentException ? Exit.USAGE : Exit.FAILED;
    }

    /** The JDK's file exceptions carry only a path, and leave the reason to their class. */
    public static String describe(Throwable failure) {
        Throwable cause = failure instanceof UncheckedIOException io ? io.getCause() : failure;
        if (cause == null || cause.getMessage() == null) {
            return failure.toString();
        }
        String message = Text.escape(cause.getMessage());
        if (cause instanceof AccessDeniedException) {
            return "Permission is denied for " + message + ".";
        }
        if (cause instanceof NoSuchFileException) {
            return message + " does not exist.";
        }
        if (cause instanceof FileAlreadyExistsException || cause instanceof NotDirectoryException) {
            return message + " is not a directory.";
        }
        return message;
    }

    private static boolean isExpected(Throwable failure) {
        return failure instanceof CommandFailure
                || failure instanceof SluiceException
                || failure instanceof IllegalArgumentException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException;
    }
}
