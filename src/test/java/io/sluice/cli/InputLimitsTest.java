package io.sluice.cli;

import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.text;

import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.TextFile;
import io.sluice.testing.TestNode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputLimitsTest {
    @Test
    void aFile(@TempDir Path directory) {
        assertMost(
                16 << 20,
                "16 MiB",
                bytes -> TextFile.read(Files.writeString(directory.resolve("topics.yaml"), "#".repeat(bytes))
                        .toString()));
    }

    @Test
    void aLine(@TempDir Path directory) {
        try (TestNode node = TestNode.start(directory, "maxMessageSize=15MiB")) {
            assertMost(15 << 20, "15 MiB", bytes -> {
                Cli.Result sent = Cli.execute(text(bytes) + "\n", "send", "orders", "--namesrv", node.namesrvAddress());
                if (sent.exit() != Exit.OK) {
                    throw new IllegalArgumentException(sent.err());
                }
            });
        }
    }
}
