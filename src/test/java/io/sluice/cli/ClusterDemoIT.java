package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterDemoIT {
    @TempDir
    Path directory;

    private Path temp;

    @Test
    void itKillsAndWipesANodeAndLosesNothing() throws Exception {
        try (Launched demo = start()) {
            List<ProcessHandle> nodes = nodesOf(demo);
            demo.awaitOutput("3. Killing").exits(0);

            assertThat(demo.out())
                    .containsPattern("(?s)3\\. Killing.*broker-b +node-[ac] +node-a,node-c +\\d+\n.*4\\. Starting")
                    .containsPattern("(?s)4\\. Starting.*broker-b +node-b +node-a,node-b,node-c +\\d+\n")
                    .containsPattern(
                            "sent +(\\d+)\n +acknowledged +\\1\n +received meanwhile +\\1\n +still there +\\1\n");
            assertThat(demo.err()).isEmpty();
            assertThat(nodes).noneMatch(ProcessHandle::isAlive);
            assertThat(temp).isEmptyDirectory();
        }
    }

    @Test
    void aSignalStopsItsNodesAndDeletesTheirData() throws Exception {
        try (Launched demo = start()) {
            List<ProcessHandle> nodes = nodesOf(demo);

            demo.signal("TERM");

            assertThat(demo.exits(0).err()).hasLineCount(1).contains("Interrupted");
            assertThat(nodes).noneMatch(ProcessHandle::isAlive);
            assertThat(temp).isEmptyDirectory();
        }
    }

    private Launched start() throws IOException {
        temp = Files.createDirectory(directory.resolve("temp"));
        ProcessBuilder demo = Launched.command(directory, "demo", "--cluster");
        demo.environment().put("SLUICE_JAVA_OPTS", "-Djava.io.tmpdir=temp");
        return Launched.start(demo);
    }

    private static List<ProcessHandle> nodesOf(Launched demo) {
        demo.awaitOutput("1. Starting");
        return await().atMost(Duration.ofSeconds(60))
                .until(() -> demo.process().children().toList(), all -> all.size() == 3);
    }
}
