package io.sluice.client;

import io.sluice.client.internal.Checks;
import io.sluice.client.internal.consume.ConsumerSettings;
import io.sluice.model.StartAt;
import io.smallrye.common.annotation.CheckReturnValue;
import java.time.Duration;
import java.util.Objects;

/**
 * How a consumer reads. It is immutable: each method returns a changed copy, and throws at once if its argument is out
 * of range.
 *
 * <pre>{@code ConsumerOptions.defaults().startAt(StartAt.LATEST)}</pre>
 */
public final class ConsumerOptions {
    private static final ConsumerOptions DEFAULTS =
            new ConsumerOptions(new ConsumerSettings(StartAt.EARLIEST, 4 << 20, 1_000, 100_000));

    private final ConsumerSettings now;

    private ConsumerOptions(ConsumerSettings settings) {
        this.now = settings;
    }

    public static ConsumerOptions defaults() {
        return DEFAULTS;
    }

    /** Where a group starts in a topic that it has never consumed. {@code EARLIEST} by default. */
    @CheckReturnValue
    public ConsumerOptions startAt(StartAt start) {
        return new ConsumerOptions(new ConsumerSettings(
                Objects.requireNonNull(start, "start"),
                now.creditBytes(),
                now.commitIntervalMs(),
                now.maxUnacknowledged()));
    }

    /** How far each broker may send ahead of a subscriber's demand. 1 KiB to 256 MiB; 4 MiB by default. */
    @CheckReturnValue
    public ConsumerOptions creditBytes(int bytes) {
        Checks.range("creditBytes", bytes, 1 << 10, 256 << 20);
        return new ConsumerOptions(
                new ConsumerSettings(now.startAt(), bytes, now.commitIntervalMs(), now.maxUnacknowledged()));
    }

    /** How often acknowledgements are committed. 10 ms to an hour; 1 s by default. */
    @CheckReturnValue
    public ConsumerOptions commitInterval(Duration interval) {
        long ms = Checks.millis("commitInterval", interval, 10, 3_600_000);
        return new ConsumerOptions(new ConsumerSettings(now.startAt(), now.creditBytes(), ms, now.maxUnacknowledged()));
    }

    /** How many deliveries a subscriber may leave unanswered before it gets no new ones. 100,000 by default. */
    @CheckReturnValue
    public ConsumerOptions maxUnacknowledged(int count) {
        Checks.range("maxUnacknowledged", count, 1, 10_000_000);
        return new ConsumerOptions(
                new ConsumerSettings(now.startAt(), now.creditBytes(), now.commitIntervalMs(), count));
    }

    @Override
    public String toString() {
        return now.toString();
    }

    ConsumerSettings settings() {
        return now;
    }
}
