package io.sluice.store.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.store.disk.LocalDisk;
import io.sluice.testing.Seeds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies of one segment, in which every record has its own position as its content. */
class RepairerTest {
    private static final int SALT = 7;
    private static final int RECORDS = 12;

    @TempDir
    Path root;

    private final List<Damage> reported = new ArrayList<>();

    @Test
    void anyDamageBeforeTheLastHeaderIsRepairedFromCopiesThatAreDamagedElsewhere() {
        Seeds.forEach(200, seed -> {
            Random random = new Random(seed);
            byte[] whole = segment(RECORDS, 1, 100);
            int recordBytes = whole.length / RECORDS;
            int from = random.nextInt(recordBytes * (RECORDS - 2));
            int to = from + 1 + random.nextInt(recordBytes * (RECORDS - 2) - from);
            int lost = random.nextInt(RECORDS - 1) * recordBytes + LogRecord.HEADER_BYTES + 10;

            LogDirectory log = log("own-" + seed, flipped(whole, from, to));
            List<OtherCopy> copies = List.of(
                    (base, position, length) -> {
                        throw new IOException("away");
                    },
                    log("hurt-" + seed, flipped(whole, lost, lost + 1))::read,
                    log("whole-" + seed, whole)::read);

            assertThat(intactRecords(log.repairedFrom(() -> copies), whole.length))
                    .isEqualTo(RECORDS);
            assertThat(log.segmentFile(0)).hasBinaryContent(whole);
        });
        assertThat(reported).hasSizeGreaterThanOrEqualTo(200).allMatch(each -> each.kind() == Damage.Kind.REDUNDANT);
    }

    @Test
    void aClosedSegmentThatWasCutShortIsRepairedWithRecordsOfAnySize() throws IOException {
        byte[] whole = segment(3, 1, 1_500_000);
        for (int kept : List.of(0, 50, 5000)) {
            LogDirectory log = log("own-" + kept, Arrays.copyOf(whole, kept));
            LogDirectory other = log("other-" + kept, whole);
            for (LogDirectory each : List.of(log, other)) {
                Files.write(each.segmentFile(whole.length), record(whole.length, 1, 10));
            }

            assertThat(intactRecords(log.repairedFrom(() -> List.of(other::read)), whole.length))
                    .isEqualTo(3);
            assertThat(log.segmentFile(0)).hasBinaryContent(whole);
        }
    }

    @Test
    void wholeRecordsOfAnotherHistoryAreNotTaken() throws IOException {
        byte[] whole = segment(RECORDS, 2, 100);
        LogDirectory deposed = log("deposed", segment(RECORDS, 1, 100));
        for (int at : List.of(5, LogRecord.HEADER_BYTES + 10)) {
            byte[] damaged = flipped(whole, at, at + 1);
            LogDirectory log = log("own-" + at, damaged);

            assertThat(intactRecords(log.repairedFrom(() -> List.of(deposed::read)), whole.length))
                    .isEqualTo(RECORDS - 1);
            assertThat(log.segmentFile(0)).hasBinaryContent(damaged);
        }
        assertThat(reported).isEmpty();
    }

    private LogDirectory log(String name, byte[] segment) throws IOException {
        LogDirectory log = new LogDirectory(
                new LocalDisk(), Files.createDirectory(root.resolve(name)), SALT, reported::add, List::of);
        Files.write(log.segmentFile(0), segment);
        return log;
    }

    private static int intactRecords(LogDirectory log, long end) throws IOException {
        int count = 0;
        try (SegmentScanner scanner = new SegmentScanner(log, 0, end)) {
            for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                count += next.intact() ? 1 : 0;
            }
        }
        return count;
    }

    private static byte[] segment(int records, int epoch, int contentBytes) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int i = 0; i < records; i++) {
            out.writeBytes(record(out.size(), epoch, contentBytes));
        }
        return out.toByteArray();
    }

    private static byte[] record(long position, int epoch, int contentBytes) {
        ByteBuf out = Unpooled.buffer();
        LogRecord.begin(out, RecordType.SNAPSHOT, position)
                .stamp(0, epoch, 0)
                .content(content -> content.writeLong(position).writeZero(contentBytes))
                .seal(SALT);
        return ByteBufUtil.getBytes(out);
    }

    private static byte[] flipped(byte[] bytes, int from, int to) {
        byte[] copy = bytes.clone();
        for (int at = from; at < to; at++) {
            copy[at] ^= 0x55;
        }
        return copy;
    }
}
