package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static io.sluice.store.log.LogRig.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.format.QueueKey;
import io.sluice.testing.Seeds;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IndexTest {
    private static final RetentionPolicy KEEP = new RetentionPolicy(Duration.ofDays(1), 0, Map.of());

    @Test
    void findsTheFirstMessageAtOrAfterATimeEvenIfTheClockWentBack() {
        Seeds.forEach(100, seed -> {
            Random random = new Random(seed);
            LogRig rig = new LogRig(seed).open();
            long startMs = rig.nowMs;
            List<Long> times = new ArrayList<>();
            for (int i = 0; i < 80; i++) {
                rig.nowMs += random.nextInt(10) - 2;
                boolean rare = random.nextInt(6) == 0;
                rig.send(rare ? ORDERS : PAYMENTS, "m");
                if (rare) {
                    times.add(rig.nowMs);
                }
                if (random.nextInt(30) == 0) {
                    rig.maintain(KEEP);
                }
            }
            for (long timeMs = startMs - 20; timeMs < rig.nowMs + 20; timeMs++) {
                long wanted = timeMs;
                long expected = times.stream().takeWhile(time -> time < wanted).count();
                assertThat(rig.log.reader().offsetAt(ORDERS, timeMs)).isEqualTo(expected);
            }
            rig.log.close();
        });
    }

    @Test
    void indexesOfManyPagesAreRebuiltFromTheLog() throws IOException {
        LogRig rig = new LogRig(1);
        rig.segmentBytes = 100_000;
        rig.open();
        for (int i = 0; i < 3000; i++) {
            rig.log.writer().add(LogRig.append(queue(i % 300), Sequence.NONE, List.of("m" + i)));
        }
        rig.log.writer().commit();
        rig.maintain(KEEP);
        List<Path> indexes = rig.files(".index");
        assertThat(indexes).hasSizeGreaterThan(2);
        for (Path index : indexes) {
            rig.disk.delete(index);
        }

        rig.reopen();

        for (int queue = 0; queue < 300; queue++) {
            assertThat(rig.readAll(queue(queue))).hasSize(10).containsEntry(9L, "m" + (2700 + queue));
        }
        assertThat(rig.files(".index")).isEqualTo(indexes);
    }

    @Test
    void liveReadsNeedNoDiskAndOldOnesSayThatTheyDo() throws IOException {
        LogRig rig = new LogRig(1);
        rig.segmentBytes = 100_000;
        rig.open();
        for (int i = 0; i < 50; i++) {
            rig.send(ORDERS, "m" + i);
        }
        rig.disk.crashAfter(0);

        try (Fetched live = rig.log.reader().readRecent(new Read(ORDERS, 48, 10, 1000))) {
            assertThat(live.batches()).hasSize(2);
        }
        assertThat(rig.log.reader().readRecent(new Read(ORDERS, 0, 10, 1000))).isNull();
    }

    private static QueueKey queue(int number) {
        return new QueueKey(1 + number % 7, number);
    }
}
