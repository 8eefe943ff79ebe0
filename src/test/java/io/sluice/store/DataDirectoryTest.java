package io.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Directories that a node must refuse, and leave as they are. */
class DataDirectoryTest {
    @TempDir
    private Path root;

    @Test
    void oneThatIsInUse() {
        try (TestNode first = TestNode.start(root)) {
            assertThatThrownBy(() -> TestNode.start(root)).hasMessageContaining("in use by another node");

            first.restart();
        }
    }

    @Test
    void oneThatHoldsRocketMqsFiles() throws IOException {
        Files.createFile(Files.createDirectory(root.resolve("commitlog")).resolve("00000000000000000000"));

        assertThatThrownBy(() -> TestNode.start(root)).hasMessageContaining("RocketMQ");
        assertThat(root.toFile().list()).containsExactly("commitlog");
    }

    @Test
    void oneWhoseCatalogIsGone() throws IOException {
        TestNode.start(root).close();
        Files.move(root.resolve("catalog"), root.resolve("elsewhere"));

        assertThatThrownBy(() -> TestNode.start(root)).hasMessageContaining("has a commit log but no catalog");
    }

    @Test
    void oneWhoseCatalogHasLostItsEnd() throws IOException {
        Path journal = root.resolve("catalog/00000000000000000000.log");
        byte[] earlier;
        try (TestNode node = TestNode.start(root);
                RawClient client = new RawClient(node.brokerPort())) {
            earlier = Files.readAllBytes(journal);
            client.send("orders", 0, "kept");
        }
        byte[] whole = Files.readAllBytes(journal);
        Files.write(journal, earlier);

        assertThatThrownBy(() -> TestNode.start(root)).hasMessageContaining("older than the log or has lost its end");

        Files.write(journal, whole);
        try (TestNode node = TestNode.start(root);
                RawClient client = new RawClient(node.brokerPort())) {
            assertThat(client.maxOffset("orders", 0)).isEqualTo(1);
        }
    }

    @Test
    void oneOfAnotherBroker() {
        TestNode.start(root).close();

        assertThatThrownBy(() -> TestNode.start(root, "brokerName=broker-b"))
                .hasMessageContaining("messages of broker-a");
        TestNode.start(root).close();
    }

    @Test
    void oneOfALaterFormat() throws IOException {
        TestNode.start(root).close();
        Path identity = root.resolve("identity");
        ByteBuf later = Unpooled.wrappedBuffer(Files.readAllBytes(identity));
        later.setInt(8, 2).setInt(0, Bytes.crc32c(later, 4, 4092));
        Files.write(identity, later.array());

        assertThatThrownBy(() -> TestNode.start(root)).hasMessageContainingAll("has format 2", "later");
        assertThat(identity).hasBinaryContent(later.array());
    }
}
