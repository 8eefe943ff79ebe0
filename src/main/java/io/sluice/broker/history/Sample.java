package io.sluice.broker.history;

import io.sluice.broker.api.Flow;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * One step of a history: the rates over it, and the levels at its end.
 *
 * @param sendTimes how many of its sends fell in each bucket of {@link io.sluice.store.disk.Latencies}
 * @param backlog the lag of all groups, or of the one that was asked for
 */
public record Sample(
        long timeMs, Rate in, Rate out, List<Long> sendTimes, long backlog, long logBytes, long freeBytes) {
    /** For each second. */
    public record Rate(double messages, double bytes) {
        static Rate between(Flow before, Flow after, double seconds) {
            return new Rate(
                    (after.messages() - before.messages()) / seconds, (after.bytes() - before.bytes()) / seconds);
        }

        Rate plus(Rate other) {
            return new Rate(messages + other.messages, bytes + other.bytes);
        }
    }

    /** Oldest first. */
    public record Series(List<Sample> samples) {}

    static Sample between(Reading before, Reading after, long timeMs, double seconds) {
        return new Sample(
                timeMs,
                Rate.between(before.in(), after.in(), seconds),
                Rate.between(before.out(), after.out(), seconds),
                pairwise(after.sendTimes(), before.sendTimes(), Math::subtractExact),
                after.lags().values().stream().mapToLong(Long::longValue).sum(),
                after.logBytes(),
                after.freeBytes());
    }

    /** Together with another broker's of the same step. The room that is left is that of the fuller disk. */
    public Sample plus(Sample other) {
        return new Sample(
                timeMs,
                in.plus(other.in),
                out.plus(other.out),
                pairwise(sendTimes, other.sendTimes, Long::sum),
                backlog + other.backlog,
                logBytes + other.logBytes,
                Math.min(freeBytes, other.freeBytes));
    }

    Sample withBacklog(long lag) {
        return new Sample(timeMs, in, out, sendTimes, lag, logBytes, freeBytes);
    }

    private static List<Long> pairwise(List<Long> left, List<Long> right, LongBinaryOperator operator) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> operator.applyAsLong(left.get(i), right.get(i)))
                .toList();
    }
}
