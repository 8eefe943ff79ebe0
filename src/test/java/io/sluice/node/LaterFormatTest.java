package io.sluice.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.Stamp;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.sluice.testing.TestPorts;
import io.sluice.wire.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes each stored format in turn look like a later version's, with checksums that match. */
class LaterFormatTest {
    private static final int LATER = 99;
    private static final int CONTENT_AT = LogRecord.HEADER_BYTES + Integer.BYTES;

    @TempDir
    Path root;

    @BeforeEach
    void unpack() throws IOException {
        Fixtures.unpack("0.1.0", root);
    }

    @ParameterizedTest
    @ValueSource(strings = {".", "catalog", "commitlog"})
    void anIdentity(String directory) throws IOException {
        raiseIdentity(root.resolve(directory));

        assertRefusedBy(directory, "has format 99");
    }

    @Test
    void aClusteredNodesIdentity() throws IOException {
        Path raft = Files.createDirectory(root.resolve("raft"));
        Stamp.write(new LocalDisk(), raft, new byte[Long.BYTES]);
        raiseIdentity(raft);
        int port = TestPorts.pick();

        assertRefusedUntouched(root, "raft has format 99", "clusterPort=" + port, "clusterMembers=127.0.0.1:" + port);
    }

    @ParameterizedTest
    @CsvSource({
        "commitlog, OFFSETS,  4,   and format 99",
        "commitlog, OFFSETS,  5,   has type 99",
        "commitlog, SNAPSHOT, 116, A snapshot has format 99",
        "commitlog, BATCH,    116, has a batch of format 99",
        "commitlog, TIMER,    116, has a batch of format 99",
        "catalog,   CHANGE,   4,   and format 99",
        "catalog,   CHANGE,   5,   has type 99",
        "catalog,   CHANGE,   116, The catalog has format 99",
        "catalog,   SNAPSHOT, 116, The catalog has format 99"
    })
    void aRecord(String log, RecordType type, int formatAt, String reason) throws IOException {
        rewrite(log, type, record -> record.setByte(formatAt, LATER));

        assertRefusedBy(log, reason);
    }

    @ParameterizedTest
    @CsvSource({"\"owners\", \"owned2\", a record with 'owned2'", "\"MANUAL\", \"FUTURE\", the value 'FUTURE'"})
    void aFieldOrAConstantInTheCatalog(String known, String unknown, String reason) throws IOException {
        rewrite("catalog", RecordType.SNAPSHOT, record -> {
            int at = record.toString(StandardCharsets.ISO_8859_1).indexOf(known);
            record.setCharSequence(at, unknown, StandardCharsets.ISO_8859_1);
        });

        assertRefusedUntouched(root, reason);
    }

    @Test
    void anAuditFileFailsTheSearchesThatReachItAndStays() throws IOException {
        Path file = Fixtures.filesIn(root.resolve("audit")).get(0);
        String later = Files.readString(file).replaceFirst("\"format\":1", "\"format\":" + LATER);
        Files.writeString(file, later);

        try (TestNode node = TestNode.start(root, Fixtures.FOR_EVER)) {
            assertThat(Http.to(node).get("audit?subject=old-gone").text("/detail"))
                    .contains(file.toString());
        }
        assertThat(Files.readString(file)).isEqualTo(later);
    }

    @Test
    void anIndexIsBuiltAgainFromTheLog() throws IOException {
        Path file = root.resolve("commitlog/00000000000000000000.index");
        ByteBuf index = Unpooled.wrappedBuffer(Files.readAllBytes(file));
        // The checksum is salted, and linear: it changes by as much as an unsalted one does.
        int checksumAt = 4096 - Integer.BYTES;
        int salt = index.getInt(checksumAt) ^ Bytes.crc32c(index, 0, checksumAt);
        index.setInt(0, LATER).setInt(checksumAt, salt ^ Bytes.crc32c(index, 0, checksumAt));
        Files.write(file, index.array());

        try (TestNode node = TestNode.start(root, Fixtures.FOR_EVER)) {
            assertThat(Http.to(node)
                            .get("topics/old-orders/messages?queue=0")
                            .json()
                            .get("items"))
                    .hasSize(5);
        }
        assertThat(Unpooled.wrappedBuffer(Files.readAllBytes(file)).getInt(0)).isLessThan(LATER);
    }

    /** The commit log is read last, and by then the catalog has recorded the node's heap. */
    private void assertRefusedBy(String directory, String reason) throws IOException {
        assertRefusedUntouched(directory.equals("commitlog") ? root.resolve(directory) : root, reason);
    }

    private void assertRefusedUntouched(Path untouched, String reason, String... more) throws IOException {
        Map<Path, Integer> before = checksums(untouched);
        String[] settings =
                Stream.concat(Stream.of(Fixtures.FOR_EVER), Stream.of(more)).toArray(String[]::new);

        assertThatThrownBy(() -> TestNode.start(root, settings).close())
                .hasMessageContainingAll(reason, "Use the version that wrote it");

        assertThat(checksums(untouched)).isEqualTo(before);
    }

    private Map<Path, Integer> checksums(Path directory) throws IOException {
        Map<Path, Integer> checksums = new HashMap<>();
        for (Path file : Fixtures.filesIn(directory)) {
            checksums.put(root.relativize(file), Arrays.hashCode(Files.readAllBytes(file)));
        }
        return checksums;
    }

    private static void raiseIdentity(Path directory) throws IOException {
        Path file = directory.resolve(Stamp.FILE_NAME);
        ByteBuf blocks = Unpooled.wrappedBuffer(Files.readAllBytes(file));
        for (int at : List.of(0, 4096)) {
            blocks.setInt(at + 8, LATER).setInt(at, Bytes.crc32c(blocks, at + 4, 4092));
        }
        Files.write(file, blocks.array());
    }

    /** Changes every record of this type in the last segment, without changing its length. */
    private void rewrite(String name, RecordType type, Consumer<ByteBuf> change) throws IOException {
        LogDirectory log = LogDirectory.open(new LocalDisk(), root.resolve(name), damage -> {});
        Path file = log.segmentFile(log.bases().get(log.bases().size() - 1));
        ByteBuf segment = Unpooled.wrappedBuffer(Files.readAllBytes(file));
        while (segment.isReadable()) {
            ByteBuf bytes = segment.readSlice(new LogRecord(segment, segment.readerIndex()).length());
            LogRecord record = new LogRecord(bytes, 0);
            if (record.type() == type) {
                change.accept(bytes);
                bytes.setInt(LogRecord.HEADER_BYTES, Bytes.crc32c(bytes, CONTENT_AT, record.length() - CONTENT_AT));
                record.seal(log.salt());
            }
        }
        Files.write(file, segment.array());
    }
}
