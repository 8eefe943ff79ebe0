package io.sluice.broker.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.broker.api.RuntimeStats;
import io.sluice.store.disk.Latencies;
import io.sluice.store.format.QueueKey;
import java.time.LocalDate;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final QueueKey QUEUE = new QueueKey(1, 0);
    private static final LocalDate MONDAY = LocalDate.of(2027, 1, 4);

    private final AtomicLong nowMs = new AtomicLong();
    private final Traffic traffic = new Traffic(nowMs::get);
    private final Timeline timeline = new Timeline(traffic, new Latencies(), nowMs::get);

    @Test
    void eachRateCoversItsOwnPeriod() {
        run(1200, 1, MONDAY);
        run(50, 10, MONDAY);
        run(10, 100, MONDAY);

        assertThat(timeline.in()).isEqualTo(new RuntimeStats.Count(2700, 100, 1500 / 60.0, 2040 / 600.0, 0, 0));
    }

    @Test
    void totalsAreKeptAtTwoMidnights() {
        run(5, 1, MONDAY);
        timeline.advance(MONDAY.plusDays(1));
        run(7, 1, MONDAY.plusDays(1));
        timeline.advance(MONDAY.plusDays(2));
        run(1, 1, MONDAY.plusDays(2));

        assertThat(timeline.in())
                .extracting("atEarlierMidnight", "atMidnight", "total")
                .containsExactly(5L, 12L, 13L);
    }

    @Test
    void aSlowSendCountsInItsBucketForAMinute() {
        timeline.countSendSince(System.nanoTime() - TimeUnit.SECONDS.toNanos(5));

        assertThat(timeline.sends(0).byDuration()).containsExactly(0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 1L, 0L);
        run(62, 0, MONDAY);
        assertThat(timeline.sends(0).byDuration()).containsOnly(0L);
        assertThat(timeline.sends(0).slowestMs()).isGreaterThanOrEqualTo(5000);
    }

    private void run(int seconds, int perSecond, LocalDate day) {
        for (int i = 0; i < seconds; i++) {
            traffic.countIn(QUEUE, perSecond, perSecond);
            nowMs.addAndGet(1000);
            timeline.advance(day);
        }
    }
}
