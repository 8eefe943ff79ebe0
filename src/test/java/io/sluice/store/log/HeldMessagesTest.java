package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.heap.HeapLimit;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.HeldMutation;
import io.sluice.testing.Batches;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Dead letters, which only the disk bounds. {@code TimerTest} takes them through power cuts. */
class HeldMessagesTest {
    private static final QueueKey LETTERS = LogRig.PAYMENTS;
    private static final RetentionPolicy AN_HOUR = new RetentionPolicy(Duration.ofHours(1), 0, Map.of());

    private final LogRig rig = new LogRig(1);

    @Test
    void aQuarterOfAMillionOutliveTheRetentionAndTakeNoRoomInTheSnapshot() throws IOException {
        rig.segmentBytes = 4 << 20;
        rig.open();
        Batch batch = Batches.of("");
        rig.writeAll(IntStream.range(0, 250_000)
                .mapToObj(i -> new Write.Append(LETTERS, Sequence.NONE, batch, LogRig.SENDER).heldAs(1 + i % 2))
                .toList());
        outliveRetention();
        rig.reopen();
        assertThat(rig.range(LETTERS).isEmpty()).isTrue();
        assertThat(rig.log.state().held().count(LETTERS)).isEqualTo(250_000);

        assertThat(releaseAll(1L, null)).isEqualTo(new HeldMessages.Round(125_000, 0, null));

        ByteBuf snapshot = Unpooled.buffer();
        rig.log.state().writeSnapshot(snapshot);
        assertThat(snapshot.readableBytes()).isLessThan(500);
        assertThat(rig.held(LETTERS).headMap(6L).keySet()).containsExactly(1L, 3L, 5L);
        assertThat(releaseAll(null, null)).isEqualTo(new HeldMessages.Round(125_000, 0, null));
        assertThat(rig.log.state().held().count()).isZero();
    }

    @Test
    void thoseWithNowhereToGoStayAndTheRestAreForwardedOnce() throws IOException {
        rig.open();
        IntStream.range(0, 30).forEach(i -> hold("m" + i, i % 3));
        HeldMessages.Forwarder forwarder = (held, message) -> held.key().offset() % 10 == 4
                ? null
                : new Write.Append(LogRig.ORDERS, Sequence.NONE, message.batch(), LogRig.SENDER);

        assertThat(releaseAll(null, forwarder)).isEqualTo(new HeldMessages.Round(27, 3, null));
        assertThat(releaseAll(null, forwarder)).isEqualTo(new HeldMessages.Round(0, 3, null));
        assertThat(rig.bodies(LogRig.ORDERS)).hasSize(27).doesNotHaveDuplicates();
        hold("later", 0);

        outliveRetention();
        assertThat(rig.held(LETTERS).values()).containsExactly("m4", "m14", "m24", "later");
        assertThat(rig.log.state().held().releasedRanges()).isZero();
    }

    @Test
    void oneThatIsDamagedIsReportedAndNoLongerCountedOnceAllAreDiscarded() throws IOException {
        rig.open();
        long position = hold("damaged", 1).position();
        hold("whole", 1);
        rig.log.close();
        rig.disk.flipBit(rig.files(".log").get(0), 8 * (position + LogRecord.HEADER_BYTES + 25));

        assertThat(rig.open().held(LETTERS).values()).containsExactly("whole");
        releaseAll(null, null);

        assertThat(rig.damage).isNotEmpty();
        assertThat(rig.log.state().held().count()).isZero();
    }

    @Test
    void pickingSomeOutIsRefusedWhenTooManyRangesAreKept() throws IOException {
        rig.open();
        IntStream.range(0, 5).forEach(i -> hold("m" + i, 1));
        List<HeldMutation.Span> elsewhere = LongStream.range(1, HeapLimit.RELEASED_RANGES.max())
                .mapToObj(i -> new HeldMutation.Span(1, 10 * i, 10 * i + 1, 0, 0))
                .toList();
        rig.update(new HeldMutation.Release(LETTERS, elsewhere));

        assertThat(rig.release(LETTERS, 1L).released()).isOne();

        assertThatThrownBy(() -> rig.release(LETTERS, 3L)).hasMessageContaining(HeapLimit.RELEASED_RANGES.describe());
        assertThat(releaseAll(null, null).released()).isEqualTo(4);
    }

    private Write.Append hold(String body, long label) {
        return rig.write(LogRig.append(LETTERS, Sequence.NONE, List.of(body)).heldAs(label));
    }

    private void outliveRetention() throws IOException {
        rig.maintain(AN_HOUR);
        rig.nowMs += Duration.ofHours(2).toMillis();
        rig.maintain(AN_HOUR);
        rig.maintain(AN_HOUR);
    }

    private HeldMessages.Round releaseAll(Long label, HeldMessages.Forwarder forwarder) throws IOException {
        HeldMessages.Round all = new HeldMessages.Round(0, 0, 0L);
        while (all.nextOffset() != null) {
            HeldMessages.Round round = rig.log
                    .held()
                    .release(
                            new HeldMessages.Selection(LETTERS, label, all.nextOffset(), Long.MAX_VALUE, null),
                            forwarder,
                            rig::writeAll);
            all = new HeldMessages.Round(
                    all.released() + round.released(), all.stranded() + round.stranded(), round.nextOffset());
        }
        return all;
    }
}
