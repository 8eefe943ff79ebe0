package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.cli.start.Server;
import io.sluice.testing.Http;
import io.sluice.testing.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tarball, unpacked at a path with spaces, and run from elsewhere through a link to a link. */
class TarballIT {
    private static final String NAME = "sluice-" + System.getProperty("sluice.version");
    private static final Path TARBALL = Path.of("target", NAME + ".tar.gz").toAbsolutePath();

    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\(([^:#)]+)[#)]");

    private static Path home;
    private static Path link;

    @TempDir
    Path elsewhere;

    @BeforeAll
    static void unpack(@TempDir Path directory) throws Exception {
        Path programs = Files.createDirectory(directory.resolve("my programs"));
        Launched.start(Launched.command(programs).command("tar", "xzf", TARBALL.toString()))
                .exits(0);
        home = programs.resolve(NAME);
        Files.createSymbolicLink(programs.resolve("current"), Path.of(NAME));
        link = Files.createSymbolicLink(directory.resolve("sluice"), Path.of("my programs/current/bin/sluice"));
    }

    @Test
    void aNodeStartsFromTheShippedSettingsLogsJsonAndStopsCleanly() throws Exception {
        ProcessBuilder start = Launched.command(elsewhere, "start", "namesrvPort=0", "listenPort=0", "adminPort=0");
        start.command().set(0, link.toString());
        start.command()
                .addAll(List.of("-c", home.resolve("conf/development.conf").toString()));
        start.environment().put("SLUICE_LOG_FORMAT", "json");

        try (Launched node = Launched.start(start).awaitOutput(Server.READY)) {
            int port = Integer.parseInt(node.err().replaceFirst("(?s).*HTTP API [^;]+:(\\d+).*", "$1"));
            new Http(port).post("topics/orders/messages", "{'body':'hello'}").expect(200);
            node.process().destroy();

            assertThat(node.exits(0).out()).isEmpty();
            assertThat(node.err().lines().map(Http::parse))
                    .allMatch(event -> event.get("level").asText().equals("INFO"))
                    .map(event -> event.get("formattedMessage").asText())
                    .endsWith("Sluice has stopped");
        }
        assertThat(elsewhere.resolve("data/commitlog")).isNotEmptyDirectory();
        assertThat(home.resolve("data")).doesNotExist();
    }

    @Test
    void theManualsLinksLeadToFilesInIt() throws IOException {
        List<Path> targets = new ArrayList<>();
        try (Stream<Path> files = Files.walk(home)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                RELATIVE_LINK
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(found -> targets.add(page.resolveSibling(found.group(1))));
            }
        }

        assertThat(targets).isNotEmpty().allMatch(Files::exists);
    }

    @Test
    void theManualsStepsRunTheDemoAndRecordAClassArchiveThatIsUsed() throws Exception {
        // Not where the others are, since Java 17 uses no archive for a path with spaces.
        Files.copy(TARBALL, elsewhere.resolve(TARBALL.getFileName()));
        List<Listing> steps = Listing.in("sh").stream()
                .filter(listing -> listing.isOn("install.md"))
                .toList();
        assertThat(steps).hasSize(2);

        inShell(elsewhere, steps.get(0));
        inShell(elsewhere.resolve(NAME), steps.get(1));

        ProcessBuilder use = Launched.command(elsewhere).command(NAME + "/bin/sluice", "--version");
        use.environment().put("SLUICE_JAVA_OPTS", "-Xlog:class+load");

        assertThat(Launched.start(use).exits(0).out()).contains("io.sluice.cli.Main source: shared objects file");
    }

    @Test
    void itsListOfLicencesHasEveryLibraryInItsBillOfMaterials() throws IOException {
        JsonNode bill =
                new ObjectMapper().readTree(home.resolve("sluice.cdx.json").toFile());
        String licences = Files.readString(home.resolve("THIRD-PARTY.md"));

        assertThat(bill.get("bomFormat").asText()).isEqualTo("CycloneDX");
        assertThat(bill.get("components"))
                .allMatch(library -> library.get("scope").asText().equals("required"))
                .map(library -> library.get("name").asText() + " | "
                        + library.get("version").asText())
                .anyMatch(library -> library.startsWith("ratis-server |"))
                .allMatch(licences::contains);
    }

    @Test
    void theJarImposesNoLoggingOrStandardProviderOnAnApplication() throws Exception {
        try (JarFile jar = new JarFile(home.resolve("lib/sluice.jar").toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .contains("io/sluice/node/SluiceNode.class")
                    .filteredOn(
                            name -> name.matches("META-INF/services/(org\\.slf4j|java|jakarta).*|(logback|log4j).*"))
                    .isEmpty();
        }
    }

    private static void inShell(Path directory, Listing listing) throws Exception {
        ProcessBuilder bash = Launched.command(directory).command("bash", "-e", "-c", listing.text());

        assertThat(Launched.start(bash).exits(0).out()).contains("The node has stopped");
    }
}
