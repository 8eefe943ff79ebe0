package io.sluice.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the jars hold. */
class ArtifactsIT {
    private static final Path SERVER = Path.of("target/sluice.jar");
    private static final String NOTICES = "META-INF/(MANIFEST.MF|[^/]*(LICENSE|NOTICE|THIRD-PARTY)[^/]*)";

    @Test
    void shadedHasNoFileThatAnotherLibraryCouldRead() throws IOException {
        assertThat(files(Jars.SHADED))
                .contains("io/sluice/shaded/io/vertx/core/Vertx.class")
                .filteredOn(
                        name -> !name.matches("io/sluice/.*|META-INF/(sluice/|services/io\\.sluice\\.).*|" + NOTICES))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jackson", "micrometer", "otel"})
    void shadedKeepsTheReferencesToTheApplicationsLibraries(String integration) throws IOException {
        List<String> classes = files(Jars.PLAIN).stream()
                .filter(name -> name.startsWith("io/sluice/client/" + integration + "/"))
                .toList();

        assertThat(classes).isNotEmpty();
        for (String name : classes) {
            assertThat(read(Jars.SHADED, name)).as(name).isEqualTo(read(Jars.PLAIN, name));
        }
    }

    @Test
    void allHasNoClientAndNoLibraryOfTheApplications() throws IOException {
        assertThat(files(Jars.ALL))
                .filteredOn(name -> !name.matches("io/sluice/(node|isolation)/.*|" + NOTICES))
                .containsExactly("META-INF/sluice/sluice.jar");
    }

    @Test
    void theServerHasNoneOfRatissTransports() throws IOException {
        assertThat(files(SERVER))
                .anyMatch(name -> name.startsWith("org/apache/ratis/thirdparty/"))
                .filteredOn(name -> name.matches(".*ratis.thirdparty.(io.grpc|io.netty.channel|netty_).*"))
                .isEmpty();
    }

    @Test
    void eachJarListsItsOwnLibrariesWithTheirLicences() throws IOException {
        for (Path jar : List.of(SERVER, Jars.ALL)) {
            assertThat(licences(jar))
                    .containsPattern("\\| com.hazelcast:hazelcast \\| [\\d.]+ \\| Apache-2.0 \\|")
                    .doesNotContain("|  |", "junit", "opentelemetry");
        }
        assertThat(licences(Jars.SHADED))
                .contains("io.netty:netty-common", "zstd-jni")
                .doesNotContain("hazelcast", "mutiny");
    }

    private static String licences(Path jar) throws IOException {
        return new String(read(jar, "META-INF/THIRD-PARTY.md"), StandardCharsets.UTF_8);
    }

    private static byte[] read(Path jar, String name) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            assertThat(zip.getEntry(name)).as("%s in %s", name, jar).isNotNull();
            return zip.getInputStream(zip.getEntry(name)).readAllBytes();
        }
    }

    private static List<String> files(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }
}
