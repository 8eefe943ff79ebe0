package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static io.sluice.store.log.LogRig.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.Inspection;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.testing.Batches;
import io.sluice.testing.Seeds;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class DamageTest {
    private static final RetentionPolicy KEEP = new RetentionPolicy(Duration.ofDays(1), 0, Map.of());

    private final LogRig rig = new LogRig(1);

    @Test
    void aFlippedBitCostsOnlyItsOwnBatchWhichIsReportedAndNeverDelivered() {
        Set<String> hit = new TreeSet<>();
        Seeds.forEach(3000, seed -> hit.add(flipOneBit(new LogRig(seed), new Random(seed))));

        assertThat(hit).containsExactly("batch", "identity", "index", "other record");
    }

    private static String flipOneBit(LogRig rig, Random random) throws IOException {
        List<Write.Append> sent = fill(rig.open(), random);
        rig.log.close();
        List<Path> files = rig.files(random.nextInt(4) == 0 ? "" : ".log");
        Path file = files.get(random.nextInt(files.size()));
        long bit = random.nextInt(8 * rig.disk.sizeOf(file));
        rig.disk.flipBit(file, bit);
        String name = file.getFileName().toString();
        long position = name.endsWith(".log") ? Long.parseLong(name.replace(".log", "")) + bit / 8 : -1;

        Inspection.walk(rig.directory(), record -> {});
        assertThat(rig.damage)
                .as("an inspection finds it")
                .extracting(Damage::file)
                .contains(file);
        rig.damage.clear();

        rig.open();
        Write.Append victim = sent.stream()
                .filter(append -> covers(append, position))
                .findAny()
                .orElse(null);
        for (QueueKey queue : LogRig.QUEUES) {
            Map<Long, String> expected = new TreeMap<>();
            long end = 0;
            for (Write.Append append :
                    sent.stream().filter(each -> each.queue().equals(queue)).toList()) {
                end = append.firstOffset();
                for (String body : Batches.bodies(append.batch())) {
                    expected.put(end++, append == victim ? null : body);
                }
            }
            expected.values().removeIf(body -> body == null);
            assertThat(rig.readAll(queue)).isEqualTo(expected);
            assertThat(rig.send(queue, "later").firstOffset())
                    .as("offsets are never reused")
                    .isGreaterThanOrEqualTo(end);
        }
        if (victim != null) {
            assertThat(rig.damage)
                    .anyMatch(damage ->
                            damage.kind() == Damage.Kind.LOST && damage.file().equals(file));
        }
        checkStable(rig);
        return victim != null ? "batch" : position >= 0 ? "other record" : name.replaceAll(".*\\.", "");
    }

    private static List<Write.Append> fill(LogRig rig, Random random) throws IOException {
        List<Write.Append> sent = new ArrayList<>();
        for (int i = 0, count = 1 + random.nextInt(30); i < count; i++) {
            QueueKey queue = LogRig.QUEUES.get(random.nextInt(LogRig.QUEUES.size()));
            sent.add(random.nextBoolean() ? rig.send(queue, "m" + i) : rig.send(queue, "a" + i, "b".repeat(i)));
            if (random.nextInt(5) == 0) {
                rig.update(new Mutation.CommitOffsets(Map.of(new GroupQueue(1, queue), (long) i), false));
                rig.maintain(KEEP);
            }
        }
        return sent;
    }

    private static boolean covers(Write.Append append, long position) {
        long into = position - append.position();
        return into >= 0 && into < LogRecord.HEADER_BYTES + append.batch().sizeBytes();
    }

    private static void checkStable(LogRig rig) throws IOException {
        Map<QueueKey, Map<Long, String>> before = new HashMap<>();
        for (QueueKey queue : LogRig.QUEUES) {
            before.put(queue, rig.readAll(queue));
        }
        rig.reopen();
        for (QueueKey queue : LogRig.QUEUES) {
            assertThat(rig.readAll(queue)).isEqualTo(before.get(queue)).containsValue("later");
        }
        rig.log.close();
    }

    @Test
    void aWipedRangeLosesOnlyTheBatchesInItAndTheirOffsetsAreNotReused() throws IOException {
        rig.segmentBytes = 100_000;
        rig.open().send(ORDERS, "before");
        Write.Append first = rig.send(PAYMENTS, "p0", "p1", "p2");
        rig.send(ORDERS, "wiped");
        Write.Append after = rig.send(ORDERS, "after");
        rig.log.close();
        overwrite(first.position(), ByteBuffer.allocate((int) (after.position() - first.position())));

        rig.open();

        assertThat(rig.readAll(ORDERS)).isEqualTo(Map.of(0L, "before", 2L, "after"));
        assertThat(rig.send(ORDERS, "next").firstOffset()).isEqualTo(3);
        assertThat(rig.send(PAYMENTS, "next").firstOffset()).isGreaterThanOrEqualTo(3);
        assertThat(rig.bodies(PAYMENTS)).containsExactly("next");
    }

    @Test
    void anIdleWritersMarkerKeepsDamageToTheLastGroupFromPassingForATornTail() throws IOException {
        Write.Append damaged = LogRig.append(ORDERS, Sequence.NONE, List.of("damaged"));
        rig.open().log.writer().add(damaged);
        rig.send(ORDERS, "same group");
        rig.log.writer().mark();
        rig.kill();
        rig.disk.flipBit(rig.files(".log").get(0), 8 * (damaged.position() + LogRecord.HEADER_BYTES + 20));

        assertThat(rig.open().readAll(ORDERS)).isEqualTo(Map.of(1L, "same group"));
        assertThat(rig.damage).singleElement().asString().contains("offsets 0 to 0 in queue 0 of topic 1");
    }

    @Test
    void aTornTailIsKeptInAFileOfItsOwn() throws IOException {
        rig.open().send(ORDERS, "whole");
        rig.log.close();
        overwrite(rig.disk.sizeOf(rig.files(".log").get(0)), ByteBuffer.wrap(new byte[] {1, 2, 3}));

        assertThat(rig.open().bodies(ORDERS)).containsExactly("whole");
        assertThat(rig.damage).extracting(Damage::kind).containsExactly(Damage.Kind.TORN_TAIL);
        assertThat(rig.files(".torn"))
                .singleElement()
                .extracting(rig.disk::sizeOf)
                .isEqualTo(3);
    }

    @Test
    void aMissingSegmentCostsOnlyItsOwnMessages() throws IOException {
        rig.indexBytes = 1;
        rig.open();
        List.of("a", "b", "c", "d").forEach(body -> rig.send(ORDERS, body));
        rig.maintain(KEEP);
        rig.log.close();
        rig.disk.delete(rig.files(".log").get(1));

        assertThat(rig.open().readAll(ORDERS)).isEqualTo(Map.of(0L, "a", 2L, "c", 3L, "d"));
        assertThat(rig.damage).anyMatch(damage -> damage.kind() == Damage.Kind.LOST);
    }

    @Test
    void aRecordOfAnUnknownTypeStopsRecoveryAndChangesNothing() throws IOException {
        rig.open().send(ORDERS, "known");
        rig.log.close();
        Path segment = rig.files(".log").get(0);
        int end = rig.disk.sizeOf(segment);
        ByteBuf future = Unpooled.buffer();
        LogRecord.begin(future, RecordType.MARKER, end).seal(0);
        future.setByte(5, 200)
                .setInt(
                        0,
                        Bytes.crc32c(future, 4, LogRecord.HEADER_BYTES - 4)
                                ^ rig.directory().salt());
        overwrite(end, future.nioBuffer());

        assertThatThrownBy(rig::open)
                .isInstanceOf(UnreadableDataException.class)
                .hasMessageContaining("type 200");
        assertThat(rig.disk.sizeOf(segment)).isEqualTo(end + LogRecord.HEADER_BYTES);
    }

    private void overwrite(long position, ByteBuffer bytes) throws IOException {
        try (DiskFile file = rig.disk.openToWrite(rig.files(".log").get(0))) {
            file.write(bytes, position);
        }
    }
}
