package io.sluice.store.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SendFailure;
import io.sluice.store.state.RecallMutation;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Recalled timers, through crashes and retention. */
class RecallTest {
    private static final InetSocketAddress SENDER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 4711);
    private static final long DAY_MS = Duration.ofDays(1).toMillis();

    @Test
    void onlyTheNamedMessagesAreDroppedAlthoughTheirTimersHaveBeenCopiedForward() throws IOException {
        LogRig rig = new LogRig(1).open();
        long dueMs = rig.nowMs + 20 * DAY_MS;
        delay(rig, dueMs, "alone");
        delay(rig, dueMs, "first", "middle", "last");
        delay(rig, dueMs + 1, "alone");
        List.of("alone", "middle", "never sent")
                .forEach(id -> assertThat(recall(rig, dueMs, id)).isNull());
        Path firstSegment = rig.files(".log").get(0);

        while (rig.nowMs <= dueMs) {
            IntStream.range(0, 20).forEach(i -> rig.send(LogRig.PAYMENTS, "filler"));
            rig.nowMs += 3 * DAY_MS;
            rig.maintain(new RetentionPolicy(Duration.ofDays(1), 0, Map.of()));
            rig.kill();
            rig.open();
            if (rig.nowMs < dueMs) {
                assertThat(Stream.of("first", "last", "never sent").filter(id -> isDelayed(rig, dueMs, id)))
                        .containsExactly("first", "last");
            }
        }
        rig.fire();

        assertThat(rig.files(".log")).doesNotContain(firstSegment);
        assertThat(rig.bodies(LogRig.ORDERS)).map(String::strip).containsExactly("first", "last", "alone");
        assertThat(rig.log.state().recalls().hasAnyBefore(Long.MAX_VALUE)).isFalse();
    }

    @Test
    void oneThatHasComeDueCannotBeRecalledEvenIfTheClockIsPutBack() throws IOException {
        LogRig rig = new LogRig(1).open();
        long dueMs = rig.nowMs + 100;
        delay(rig, dueMs, "due");

        rig.nowMs = dueMs;
        assertThat(recall(rig, dueMs, "due")).hasMessageContaining("came due");
        rig.fire();
        rig.nowMs -= 50;

        assertThat(recall(rig, dueMs, "due")).hasMessageContaining("came due");
        assertThat(rig.bodies(LogRig.ORDERS)).hasSize(1);
    }

    @Test
    void aDelayedMessageIsFoundOnlyByItsTopicIdAndDueTime() throws IOException {
        LogRig rig = new LogRig(1).open();
        long dueMs = rig.nowMs + DAY_MS;
        delay(rig, dueMs, "a", "b");
        delay(rig, dueMs + 1, "c");

        for (int sealed = 0; sealed < 2; sealed++) {
            assertThat(Stream.of("a", "b", "c", "key").filter(id -> isDelayed(rig, dueMs, id)))
                    .containsExactly("a", "b");
            assertThat(rig.log.records().hasDelayed(LogRig.PAYMENTS.topicId(), dueMs, "a"))
                    .isFalse();
            rig.write(new Write.Roll());
            rig.reopen();
        }
    }

    private static boolean isDelayed(LogRig rig, long dueMs, String id) {
        try {
            return rig.log.records().hasDelayed(LogRig.ORDERS.topicId(), dueMs, id);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delay(LogRig rig, long dueMs, String... ids) {
        BatchBuilder builder = new BatchBuilder();
        for (String id : ids) {
            builder.add(new Attributes(id, 0, null, "key", Map.of(), 0, 0), (id + " ".repeat(100)).getBytes(UTF_8));
        }
        rig.write(new Write.Append(LogRig.ORDERS, Sequence.NONE, builder.buildOnHeap(Compression.LZ4), SENDER)
                .dueAt(dueMs));
    }

    private static SendFailure recall(LogRig rig, long dueMs, String id) {
        return rig.update(new RecallMutation.Recall(dueMs, LogRig.ORDERS.topicId(), id))
                .failure();
    }
}
