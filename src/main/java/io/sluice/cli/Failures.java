package io.sluice.cli;

import io.sluice.model.Text;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Says what went wrong in one line. */
final class Failures {
    private Failures() {}

    /** The JDK's file exceptions carry only a path, and leave the reason to their class. */
    static String describe(Throwable failure) {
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
}
