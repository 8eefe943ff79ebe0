package io.sluice.config;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Notices edits to a settings file. It compares content, which also works where the file is a link that is swapped, as
 * in Kubernetes, or on a mount that sends no events. It is for one thread.
 */
public final class FileWatch {
    /** No readable file has a NUL. */
    private static final String UNREADABLE = "\0";

    private final Path file;
    private @Nullable String previous;
    private @Nullable String reported;

    public FileWatch(Path file) {
        this.file = file;
    }

    /**
     * Reads the file, and returns whether it should be loaded: once at the start, and once for each edit. It must be
     * the same at two calls in a row, because a file that is half written can be valid, and mean something else.
     */
    public boolean hasChanged() {
        String now = read();
        boolean changed = now.equals(previous) && !now.equals(reported);
        previous = now;
        if (changed) {
            reported = now;
        }
        return changed;
    }

    private String read() {
        try {
            return FileText.read(file, SettingsFile.MAX_BYTES);
        } catch (IOException reportedWhenLoaded) {
            return UNREADABLE;
        }
    }
}
