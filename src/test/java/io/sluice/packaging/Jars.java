package io.sluice.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The build's artifacts, and the libraries that an application may have beside them. */
final class Jars {
    static final Path PLAIN = artifact("");
    static final Path SHADED = artifact("-shaded");
    static final Path ALL = artifact("-all");

    private Jars() {}

    /** Those on this test's class path whose names begin with the pattern. */
    static List<Path> current(String pattern) {
        return matching(
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(Path::of),
                pattern);
    }

    /** Those that cannot be on this test's class path, which the build has copied. */
    static List<Path> other(String pattern) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("target/other-libraries").toAbsolutePath())) {
            return matching(files.sorted(), pattern);
        }
    }

    private static List<Path> matching(Stream<Path> jars, String pattern) {
        List<Path> found = jars.filter(jar -> jar.toFile().getName().matches("(" + pattern + ").*\\.jar"))
                .toList();
        assertThat(found).as(pattern).isNotEmpty();
        return found;
    }

    private static Path artifact(String suffix) {
        return Path.of("target", "sluice-" + System.getProperty("sluice.version") + suffix + ".jar")
                .toAbsolutePath();
    }
}
