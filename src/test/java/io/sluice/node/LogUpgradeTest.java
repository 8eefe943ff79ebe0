package io.sluice.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.Inspection;
import io.sluice.store.archive.ArchiveOptions;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.format.Damage;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.log.CommitLog;
import io.sluice.store.log.HeldMessages;
import io.sluice.store.log.LogOptions;
import io.sluice.store.log.Replication;
import io.sluice.store.log.RetentionPolicy;
import io.sluice.store.log.Write;
import io.sluice.store.state.RecallMutation;
import io.sluice.testing.Batches;
import io.sluice.thread.BrokerClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Goes on with the commit log that version 0.1.0 wrote, with a clock that starts at the time when it did. */
class LogUpgradeTest {
    private static final RetentionPolicy AN_HOUR = new RetentionPolicy(Duration.ofHours(1), 0, Map.of());

    private final List<Damage> damage = new ArrayList<>();
    private final List<RecallMutation.Recall> delayed = new ArrayList<>();
    private LogDirectory directory;
    private CommitLog log;
    private long nowMs;

    @BeforeEach
    void unpack(@TempDir Path root) throws IOException {
        Fixtures.unpack("0.1.0", root);
        directory = LogDirectory.open(new LocalDisk(), root.resolve("commitlog"), damage::add);
        Inspection.walk(directory, record -> {
            nowMs = record.storeTimeMs();
            if (record.type() == RecordType.TIMER && record.queue().isOrdinary()) {
                delayed.add(new RecallMutation.Recall(
                        record.dueMs(),
                        record.queue().topicId(),
                        record.batch().only().attributes().id()));
            }
        });
    }

    @AfterEach
    void close() throws IOException {
        log.close();
        assertThat(damage).isEmpty();
    }

    @Test
    void itsDelayedMessagesCanBeRecalledByTheirIdsAlone() throws IOException {
        open();

        assertThat(delayed).hasSize(4);
        for (RecallMutation.Recall each : delayed) {
            assertThat(log.records().hasDelayed(each.topicId(), each.dueMs(), each.messageId()))
                    .isTrue();
            assertThat(log.records().hasDelayed(each.topicId(), each.dueMs(), "another"))
                    .isFalse();
        }
    }

    @Test
    void itsMessagesExpireOnTimeWhateverTheClockSaysAtTheUpgrade() throws IOException {
        nowMs += Duration.ofDays(5).toMillis();
        open();

        pass(Duration.ofMinutes(59));
        assertThat(directory.bases()).contains(0L);
        pass(Duration.ofMinutes(2));
        assertThat(directory.bases()).doesNotContain(0L);
    }

    @Test
    void itsDeadLettersMoveIntoTheIndexAndThoseThatWereDiscardedStayAway() throws IOException {
        open();
        List<QueueKey> queues = log.state().held().listed().keySet().stream()
                .map(Held.Key::queue)
                .toList();
        assertThat(queues).hasSize(2);
        assertThat(log.held().release(all(queues.get(0)), null, this::write).released())
                .isOne();

        pass(Duration.ofHours(2));
        log.close();
        open();

        assertThat(log.state().held().listed()).isEmpty();
        assertThat(log.state().held().count()).isOne();
        assertThat(log.held().find(all(queues.get(0)), 10)).isEmpty();
        List<Held> left = log.held().find(all(queues.get(1)), 10);
        assertThat(left).hasSize(1);
        assertThat(Batches.bodies(log.held().read(left.get(0)).batch())).containsExactly("failed 1");
    }

    private static HeldMessages.Selection all(QueueKey queue) {
        return new HeldMessages.Selection(queue, null, 0, Long.MAX_VALUE, null);
    }

    private void open() throws IOException {
        BrokerClock.Source clocks = new BrokerClock.Source(() -> nowMs, () -> nowMs);
        log = CommitLog.open(
                directory,
                new LogOptions(false, 1 << 20, 1 << 20, 0, 1 << 10, clocks, Replication.NONE, ArchiveOptions.FOLDER),
                List::of,
                queue -> {});
    }

    private void pass(Duration time) throws IOException {
        nowMs += time.toMillis();
        log.maintain(AN_HOUR, queue -> queue, this::write);
    }

    private void write(List<? extends Write> writes) {
        writes.forEach(log.writer()::add);
        log.writer().commit();
    }
}
