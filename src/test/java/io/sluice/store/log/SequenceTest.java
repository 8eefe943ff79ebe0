package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static io.sluice.store.log.LogRig.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure.Outcome;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SequenceTest {
    private final LogRig rig = new LogRig(1);

    @BeforeEach
    void open() throws IOException {
        rig.open();
    }

    @Test
    void aGapIsRefusedUntilItIsFilled() throws IOException {
        send(ORDERS, 0, 0, "first");

        assertRefused(send(ORDERS, 2, 1, "third"), Outcome.NOT_STORED);

        send(ORDERS, 1, 0, "second");
        send(ORDERS, 2, 1, "third");
        assertThat(rig.bodies(ORDERS)).containsExactly("first", "second", "third");
    }

    @Test
    void everyUnansweredBatchGetsItsOriginalReceiptAgainAfterARestart() throws IOException {
        rig.indexBytes = 300; // two batches
        rig.reopen();
        for (int number = 0; number < 5; number++) {
            rig.send(ORDERS, "someone else's");
            send(ORDERS, number, number, "m" + number);
        }
        rig.kill();
        rig.open();

        for (int number = 0; number < 5; number++) {
            assertThat(send(ORDERS, number, number, "again").firstOffset()).isEqualTo(2L * number + 1);
        }
        assertThat(rig.bodies(ORDERS)).hasSize(10).doesNotContain("again");
    }

    @Test
    void aDuplicateWhoseReceiptTheProducerHadConfirmedIsNotStoredAgain() throws IOException {
        send(ORDERS, 0, 0, "first");
        send(ORDERS, 1, 0, "second");

        assertRefused(send(ORDERS, 0, 0, "first"), Outcome.UNKNOWN);
        assertThat(rig.bodies(ORDERS)).containsExactly("first", "second");
    }

    @Test
    void eachQueueHasItsOwnSequence() {
        send(ORDERS, 0, 0, "first");

        assertThat(send(PAYMENTS, 0, 0, "first").position()).isPositive();
    }

    @Test
    void anIdleProducerIsForgottenAfterAQuarterOfAnHour() {
        send(ORDERS, 0, 0, "first");
        for (int minute = 0; minute < 14; minute++) {
            rig.nowMs += 60_000;
            send(PAYMENTS, minute, 0, "other");
        }
        assertThat(send(ORDERS, 0, 0, "first").position()).isEqualTo(-1);

        rig.nowMs += 60_000;
        send(PAYMENTS, 14, 0, "other");
        assertRefused(send(ORDERS, 1, 0, "second"), Outcome.NOT_STORED);
    }

    @Test
    void aProducerPushedOutByTheCapCannotStoreItsRetryTwice() throws IOException {
        rig.segmentBytes = Integer.MAX_VALUE;
        rig.reopen();
        send(ORDERS, 0, 0, "first");
        for (int other = 0; other < HeapLimit.SEQUENCES.max(); other++) {
            rig.log.writer().add(LogRig.append(PAYMENTS, new Sequence(1000 + other, 0, 0, false), List.of("")));
        }

        rig.log.writer().commit();

        assertRefused(
                rig.write(LogRig.append(ORDERS, new Sequence(42, 0, 0, true), List.of("first"))), Outcome.UNKNOWN);
        assertThat(rig.bodies(ORDERS)).containsExactly("first");
    }

    private Write.Append send(QueueKey queue, long number, int unanswered, String body) {
        return rig.write(LogRig.append(queue, new Sequence(42, number, unanswered, false), List.of(body)));
    }

    private static void assertRefused(Write.Append append, Outcome outcome) {
        assertThat(append.failure()).isNotNull();
        assertThat(append.failure().code()).isEqualTo(ErrorCode.OUT_OF_SEQUENCE);
        assertThat(append.failure().outcome()).isEqualTo(outcome);
    }
}
