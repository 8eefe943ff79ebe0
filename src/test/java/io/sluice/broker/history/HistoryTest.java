package io.sluice.broker.history;

import static io.sluice.broker.history.History.STEP_MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.broker.api.Flow;
import io.sluice.store.disk.Latencies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private final History history = new History();

    @Test
    void aStepHasTheRatesOverItAndTheLevelsAtItsEnd() throws IOException {
        read(6_000, 100, Map.of());
        read(9_999, 140, Map.of());
        read(10_000, 180, Map.of(1L, 5L, 2L, 7L));
        read(20_000, 230, Map.of());

        assertThat(all())
                .containsExactly(
                        new Sample(10_000, new Sample.Rate(20, 200), new Sample.Rate(0, 0), List.of(80L), 12, 180, 1),
                        new Sample(20_000, new Sample.Rate(5, 50), new Sample.Rate(0, 0), List.of(50L), 0, 230, 1));
        assertThat(history.since(10_001, 0).samples()).hasSize(1);
        assertThat(history.since(0, 2).samples()).extracting(Sample::backlog).containsExactly(7L, 0L);
    }

    @Test
    void onlyTheLastHourIsKept() throws IOException {
        for (long step = 0; step <= 1000; step++) {
            read(step * STEP_MS, step, Map.of());
        }

        assertThat(all()).hasSize(360);
        assertThat(all().get(0).timeMs()).isEqualTo(641 * STEP_MS);
    }

    @Test
    void aPauseLeavesAGapAndNoSpike() throws IOException {
        read(0, 0, Map.of());
        read(50_000, 500, Map.of());

        assertThat(all()).singleElement().extracting(Sample::in).isEqualTo(new Sample.Rate(10, 100));
    }

    @Test
    void aClockThatIsSetBackLeavesNothingInTheFuture() throws IOException {
        for (long timeMs : List.of(0L, 10_000L, 20_000L, 30_000L, 15_000L, 20_000L)) {
            read(timeMs, 0, Map.of());
        }

        assertThat(all()).extracting(Sample::timeMs).containsExactly(10_000L, 20_000L);
    }

    @Test
    void theLagOfAGroupThatWasNotKeptIsUnknownAndNotZero() throws IOException {
        read(0, 0, Map.of());
        long groups = 201;
        read(10_000, 0, LongStream.rangeClosed(1, groups).boxed().collect(Collectors.toMap(id -> id, id -> id)));

        assertThat(history.since(0, 1).samples()).isEmpty();
        assertThat(history.since(0, 2).samples()).extracting(Sample::backlog).containsExactly(2L);
        assertThat(all()).extracting(Sample::backlog).containsExactly(groups * (groups + 1) / 2);
    }

    @Test
    void aQuantileIsPlacedWithinItsBucket() {
        List<Long> counts = new ArrayList<>(new Latencies().counts());
        assertThat(Latencies.quantileMs(counts, 0.5)).isNull();

        counts.set(3, 80L); // from 0.5 to 1 ms
        counts.set(counts.size() - 1, 20L); // over 10 s

        assertThat(Latencies.quantileMs(counts, 0.4)).isEqualTo(0.75);
        assertThat(Latencies.quantileMs(counts, 0.99)).isEqualTo(10_000);
    }

    private List<Sample> all() {
        return history.since(0, 0).samples();
    }

    private void read(long nowMs, long messages, Map<Long, Long> lags) throws IOException {
        Flow in = new Flow(messages, 10 * messages, 0, 0);
        history.advance(nowMs, () -> new Reading(in, Flow.NONE, List.of(messages), messages, 1, lags));
    }
}
