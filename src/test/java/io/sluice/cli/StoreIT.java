package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Damages;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreIT {
    @TempDir
    Path directory;

    private Path data;

    @BeforeEach
    void storeMessages() {
        data = directory.resolve("data");
        try (TestNode node = TestNode.start(data)) {
            Http http = Http.to(node);
            http.post("topics/orders/messages", "{'body':'first order','queue':0}");
            http.post("topics/orders/messages", "{'body':'second\\norder','queue':0}");
            http.post("topics/mail/messages", "{'body':'a letter'}");
        }
    }

    @Test
    void cleanDataVerifiesAndDumpsByTopic() throws Exception {
        assertThat(store("verify").exits(0).out())
                .containsPattern("Messages +3")
                .contains("Nothing is lost.");
        assertThat(store("dump", "--topic", "orders").exits(0).out())
                .hasLineCount(2)
                .contains("orders queue=0 offset=0 'first order'");
    }

    @Test
    void aFlippedBitIsReportedAndNothingIsChanged() throws Exception {
        Damages.flipBitIn(data, "first order");
        Map<Path, String> before = files();

        assertThat(store("verify").exits(1).out()).contains("LOST", "offsets 0 to 0", "Data is lost.");
        assertThat(store("dump").exits(1).out()).hasLineCount(2).doesNotContain("irst order");
        assertThat(files()).isEqualTo(before);
    }

    private Launched store(String... words) throws IOException {
        return Launched.start(
                directory, Stream.concat(Stream.of("store"), Stream.of(words)).toArray(String[]::new));
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(data)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(file, Files.getLastModifiedTime(file) + " " + Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return files;
    }
}
