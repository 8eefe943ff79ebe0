package io.sluice.ops.view;

import io.sluice.broker.history.Sample;
import io.sluice.store.disk.Latencies;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last hour of some brokers, oldest first. A step that none of them recorded has no point. */
public record HistoryView(long stepMs, List<Point> points, List<BrokerError> unreachable) {
    /**
     * The rates over one step, and the levels at its end.
     *
     * @param sendP50Ms from accepting a batch until it may be acknowledged; null without sends, as is the next
     * @param backlog the lag of all groups
     * @param freeBytes on the broker that has least
     * @param missingBrokers those whose share it lacks: they are down, or have lost their record of that step
     */
    public record Point(
            Instant at,
            double messagesInPerSecond,
            double messagesOutPerSecond,
            double bytesInPerSecond,
            double bytesOutPerSecond,
            @Nullable Double sendP50Ms,
            @Nullable Double sendP99Ms,
            long backlog,
            long logBytes,
            long freeBytes,
            List<String> missingBrokers) {

        public static Point of(Sample sample, List<String> missingBrokers) {
            return new Point(
                    Instant.ofEpochMilli(sample.timeMs()),
                    sample.in().messages(),
                    sample.out().messages(),
                    sample.in().bytes(),
                    sample.out().bytes(),
                    Latencies.quantileMs(sample.sendTimes(), 0.5),
                    Latencies.quantileMs(sample.sendTimes(), 0.99),
                    sample.backlog(),
                    sample.logBytes(),
                    sample.freeBytes(),
                    missingBrokers);
        }
    }
}
