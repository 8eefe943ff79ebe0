package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static io.sluice.store.log.LogRig.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final long HOUR_MS = 3_600_000;
    private static final RetentionPolicy THREE_DAYS = new RetentionPolicy(Duration.ofHours(72), 0, Map.of());
    private static final GroupQueue BILLING = new GroupQueue(1, ORDERS);

    private final LogRig rig = new LogRig(1);

    @Test
    void anIdleLogsMessagesExpireAndItsOffsetsRemain() throws IOException {
        rig.open().send(ORDERS, "a", "b");
        rig.update(new Mutation.CommitOffsets(Map.of(BILLING, 1L), false));

        passHours(72, THREE_DAYS);
        assertThat(rig.bodies(ORDERS)).containsExactly("a", "b");

        passHours(1, THREE_DAYS);
        rig.reopen();
        assertThat(rig.range(ORDERS)).isEqualTo(new OffsetRange(2, 2));
        assertThat(rig.log.state().offsets().find(BILLING)).isEqualTo(1);
        assertThat(rig.files(".log")).hasSize(2).doesNotContain(rig.directory().segmentFile(0));
    }

    @Test
    void anEmptyLogIsLeftAlone() throws IOException {
        rig.open();
        List<Path> files = rig.disk.files();

        passHours(200, THREE_DAYS);

        assertThat(rig.disk.files()).isEqualTo(files);
    }

    @Test
    void theOldestSegmentsGoWhenTheLogIsTooLarge() throws IOException {
        rig.open();
        for (int i = 0; i < 200; i++) {
            rig.send(ORDERS, "m" + i);
        }

        passHours(2, new RetentionPolicy(Duration.ofHours(72), 10_000, Map.of()));

        assertThat(rig.log.sizeBytes()).isBetween(7_500L, 10_200L);
        long min = rig.range(ORDERS).min();
        assertThat(rig.readAll(ORDERS)).hasSize((int) (200 - min)).containsEntry(min, "m" + min);
    }

    @Test
    void aTopicCanKeepItsMessagesForLessAndTheyDoNotComeBack() throws IOException {
        RetentionPolicy policy =
                new RetentionPolicy(Duration.ofHours(72), 0, Map.of(ORDERS.topicId(), Duration.ofHours(2)));
        rig.open().send(ORDERS, "old");
        rig.send(PAYMENTS, "old");
        passHours(2, policy);
        rig.send(ORDERS, "new");

        passHours(1, policy);
        rig.reopen();
        rig.maintain(THREE_DAYS);

        assertThat(rig.readAll(ORDERS)).isEqualTo(Map.of(1L, "new"));
        assertThat(rig.bodies(PAYMENTS)).containsExactly("old");
    }

    @Test
    void aNearlyFullDiskRefusesSendsKeepsEverythingAndRecoversByItself() throws IOException {
        rig.reserveBytes = 10_000;
        rig.open().send(ORDERS, "kept");
        rig.disk.leaveFree(9_000);
        passHours(1, THREE_DAYS);

        SendFailure failure = rig.send(ORDERS, "refused").failure();
        assertThat(failure.code()).isEqualTo(ErrorCode.DISK_FULL);
        assertThat(failure)
                .hasMessageStartingWith("Not stored")
                .hasMessageContainingAll("KiB free", "a reserve of 9.8 KiB");
        assertThat(rig.update(new Mutation.CommitOffsets(Map.of(BILLING, 1L), false))
                        .failure())
                .isNull();
        assertThat(rig.bodies(ORDERS)).containsExactly("kept");

        rig.disk.leaveFree(20_000);
        passHours(1, THREE_DAYS);
        rig.send(ORDERS, "resumed");
        assertThat(rig.bodies(ORDERS)).containsExactly("kept", "resumed");
    }

    @Test
    void aLogOpensAndServesReadsOnADiskWithNoRoomAtAll() throws IOException {
        rig.open().send(ORDERS, "kept");
        rig.log.close();
        rig.disk.leaveFree(0);

        assertThat(rig.open().bodies(ORDERS)).containsExactly("kept");
    }

    @Test
    void expiredSegmentsAreDeletedFromADiskWithNoRoomAtAll() throws IOException {
        rig.open();
        for (int i = 0; i < 200; i++) {
            rig.send(ORDERS, "m" + i);
        }
        passHours(1, THREE_DAYS);
        rig.disk.leaveFree(0);
        rig.nowMs += 72 * HOUR_MS;

        passHours(3, THREE_DAYS);

        assertThat(rig.range(ORDERS)).isEqualTo(new OffsetRange(200, 200));
        assertThat(rig.send(ORDERS, "room again").failure()).isNull();
    }

    private void passHours(int hours, RetentionPolicy policy) throws IOException {
        rig.log.writer().mark();
        for (int hour = 0; hour < hours; hour++) {
            rig.nowMs += HOUR_MS;
            rig.maintain(policy);
        }
    }
}
