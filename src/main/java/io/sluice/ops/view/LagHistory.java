package io.sluice.ops.view;

import io.sluice.broker.history.Sample;
import java.time.Instant;
import java.util.List;

/** A group's lag in the last hour, over all its topics and without retries, oldest first. */
public record LagHistory(long stepMs, List<Point> points, List<BrokerError> unreachable) {
    /** {@code missingBrokers} are as in {@link HistoryView.Point}. */
    public record Point(Instant at, long lag, List<String> missingBrokers) {
        public static Point of(Sample sample, List<String> missingBrokers) {
            return new Point(Instant.ofEpochMilli(sample.timeMs()), sample.backlog(), missingBrokers);
        }
    }
}
