package io.sluice.node.internal;

import io.sluice.config.Keys;
import io.sluice.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Temporary data directories. */
public final class Scratch {
    private static final Map<String, String> DEFAULTS =
            Map.of("namesrvPort", "0", "listenPort", "0", "adminPort", "0", "diskReserveBytes", "16MiB");

    public interface Starter<T> {
        T start(Settings settings) throws IOException;
    }

    private Scratch() {}

    /** Gives the starter free ports and a new directory, which is deleted again if it fails. */
    public static <T> T start(Map<String, String> given, Starter<T> starter) throws IOException {
        String directoryKey = Keys.STORE_PATH_ROOT_DIR.name();
        if (given.containsKey(directoryKey)) {
            throw new IllegalArgumentException(
                    "A temporary node deletes its data, so it takes no " + directoryKey + ". Use SluiceNode.start.");
        }
        Path directory = Files.createTempDirectory("sluice-");
        Map<String, String> settings = new HashMap<>(DEFAULTS);
        settings.putAll(given);
        settings.put(directoryKey, directory.toString());
        try {
            return starter.start(Settings.of(settings));
        } catch (IOException | RuntimeException | LinkageError e) {
            delete(directory);
            throw e;
        }
    }

    /** Does nothing if it is gone already. */
    public static void delete(Path directory) {
        if (Files.notExists(directory)) {
            return;
        }
        try {
            PathUtils.deleteDirectory(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
