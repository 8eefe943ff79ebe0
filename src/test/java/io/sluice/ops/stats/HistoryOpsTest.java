package io.sluice.ops.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.broker.history.Sample;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistoryOpsTest {
    @Test
    void stepsAreAddedUpAndHaveTheRoomOfTheFullestDisk() {
        assertThat(HistoryOps.sum(List.of(series(7, 10_000, 20_000), series(3, 20_000))))
                .extracting(Sample::timeMs, Sample::backlog, Sample::sendTimes, Sample::freeBytes)
                .containsExactly(tuple(10_000L, 7L, List.of(7L), 7L), tuple(20_000L, 10L, List.of(10L), 3L));
    }

    @Test
    void theNewestStepWaitsForABrokerThatIsAboutToRecordItButNotForOneThatHasStopped() {
        assertThat(HistoryOps.sum(List.of(series(1, 10_000, 20_000), series(1, 10_000))))
                .hasSize(1);
        assertThat(HistoryOps.sum(List.of(series(1, 10_000, 20_000, 30_000), series(1, 10_000), series(1))))
                .hasSize(3);
    }

    private static Sample.Series series(long value, long... timesMs) {
        Sample.Rate rate = new Sample.Rate(value, value);
        return new Sample.Series(LongStream.of(timesMs)
                .mapToObj(timeMs -> new Sample(timeMs, rate, rate, List.of(value), value, value, value))
                .toList());
    }
}
