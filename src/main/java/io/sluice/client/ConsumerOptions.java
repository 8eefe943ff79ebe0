package io.sluice.client;

import io.sluice.client.internal.consume.ConsumerSettings;
import io.sluice.model.Descriptor;
import io.sluice.model.Limits;
import io.sluice.model.Names;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import io.smallrye.common.annotation.CheckReturnValue;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a consumer reads. It is immutable: each method returns a changed copy, and throws at once if its argument is out
 * of range.
 *
 * <pre>{@code ConsumerOptions.defaults().startAt(StartAt.LATEST)}</pre>
 */
public final class ConsumerOptions {
    private static final ConsumerOptions DEFAULTS = new ConsumerOptions(
            new ConsumerSettings(StartAt.DEFAULT, 4 << 20, 1_000, 100_000, SubscriptionSettings.NONE, null, 0));

    private final ConsumerSettings now;

    private ConsumerOptions(ConsumerSettings settings) {
        this.now = settings;
    }

    public static ConsumerOptions defaults() {
        return DEFAULTS;
    }

    /** Where a group starts in a topic that it has never consumed. {@link StartAt#DEFAULT} unless it is set. */
    @CheckReturnValue
    public ConsumerOptions startAt(StartAt start) {
        return with(next -> next.startAt = Objects.requireNonNull(start, "start"));
    }

    /** How far each broker may send ahead of a subscriber's demand. 1 KiB to 256 MiB; 4 MiB by default. */
    @CheckReturnValue
    public ConsumerOptions creditBytes(int bytes) {
        Preconditions.range("creditBytes", bytes, 1 << 10, 256 << 20);
        return with(next -> next.creditBytes = bytes);
    }

    /** How often acknowledgements are committed. 10 ms to an hour; 1 s by default. */
    @CheckReturnValue
    public ConsumerOptions commitInterval(Duration interval) {
        long ms = Preconditions.millis("commitInterval", interval, 10, 3_600_000);
        return with(next -> next.commitIntervalMs = ms);
    }

    /** How many deliveries a subscriber may leave unanswered before it gets no new ones. 100,000 by default. */
    @CheckReturnValue
    public ConsumerOptions maxUnacknowledged(int count) {
        Preconditions.range("maxUnacknowledged", count, 1, 10_000_000);
        return with(next -> next.maxUnacknowledged = count);
    }

    /**
     * Makes a new group a broadcast group, in which every member gets every message.
     *
     * @param memberName under which brokers keep this member's offsets: unique in the group, and the same after a
     *     restart
     */
    @CheckReturnValue
    public ConsumerOptions broadcast(String memberName) {
        return with(next -> {
            next.broadcastName = Names.checkClientId(memberName);
            next.leaseMs = 0;
        });
    }

    /**
     * Makes a new group a shared group, in which any member may have any message. It replaces {@link #broadcast}.
     *
     * @param lease how long other members do not get a message that this one has: 1 s to 12 h. A handler's is renewed
     *     while it runs.
     */
    @CheckReturnValue
    public ConsumerOptions shared(Duration lease) {
        return with(next -> {
            next.broadcastName = null;
            next.leaseMs = Preconditions.millis("The lease", lease, 1000, Limits.MAX_LEASE_MS);
        });
    }

    /** Which messages wait for the answer to the one before. This and the rest yield to what operators set. */
    @CheckReturnValue
    public ConsumerOptions order(SubscriptionSettings.Order order) {
        return withDefaults(
                SubscriptionSettings.ORDER.setIn(now.clientDefaults(), Objects.requireNonNull(order, "order")));
    }

    /** Attempts after the first, before a message is a dead letter. Up to 1,000; 16 by default. */
    @CheckReturnValue
    public ConsumerOptions retries(int count) {
        return withDefault(SubscriptionSettings.RETRIES, count);
    }

    /**
     * The wait before the first retry, which doubles up to the longest. 10 s to 2 h by default, or 1 s to 10 s in
     * place.
     */
    @CheckReturnValue
    public ConsumerOptions backoff(Duration first, Duration longest) {
        long firstMs = Preconditions.millis(
                "The first back-off",
                first,
                1,
                SubscriptionSettings.BACKOFF.domain().max());
        return withDefaults(now.clientDefaults()
                .withBackoff(
                        firstMs,
                        Preconditions.millis(
                                "The longest back-off",
                                longest,
                                firstMs,
                                SubscriptionSettings.MAX_BACKOFF.domain().max())));
    }

    /** How many calls of a handler may be in progress. 1 to 1,024; 16 by default. */
    @CheckReturnValue
    public ConsumerOptions concurrency(int calls) {
        return withDefault(SubscriptionSettings.CONCURRENCY, calls);
    }

    /** The most messages in one call of a handler that takes batches. 1 to 4,096; 32 by default. */
    @CheckReturnValue
    public ConsumerOptions consumeBatch(int messages) {
        return withDefault(SubscriptionSettings.CONSUME_BATCH, messages);
    }

    /** After which a handler's call has failed. Up to a day; by default 0, which is never. */
    @CheckReturnValue
    public ConsumerOptions timeout(Duration timeout) {
        return withDefaults(SubscriptionSettings.TIMEOUT.setIn(
                now.clientDefaults(),
                Preconditions.millis(
                        "timeout",
                        timeout,
                        0,
                        SubscriptionSettings.TIMEOUT.domain().max())));
    }

    @Override
    public String toString() {
        return now.toString();
    }

    ConsumerSettings settings() {
        return now;
    }

    private ConsumerOptions withDefault(Descriptor<Integer> setting, int value) {
        Preconditions.range(
                setting.name(), value, setting.domain().min(), setting.domain().max());
        return withDefaults(setting.setIn(now.clientDefaults(), value));
    }

    private ConsumerOptions withDefaults(SubscriptionSettings clientDefaults) {
        return with(next -> next.clientDefaults = clientDefaults);
    }

    private ConsumerOptions with(Consumer<Draft> change) {
        Draft next = new Draft();
        change.accept(next);
        return new ConsumerOptions(new ConsumerSettings(
                next.startAt,
                next.creditBytes,
                next.commitIntervalMs,
                next.maxUnacknowledged,
                next.clientDefaults,
                next.broadcastName,
                next.leaseMs));
    }

    /** The values of a copy, which begin as these are. */
    private final class Draft {
        private StartAt startAt = now.startAt();
        private int creditBytes = now.creditBytes();
        private long commitIntervalMs = now.commitIntervalMs();
        private int maxUnacknowledged = now.maxUnacknowledged();
        private SubscriptionSettings clientDefaults = now.clientDefaults();
        private @Nullable String broadcastName = now.broadcastName();
        private long leaseMs = now.leaseMs();
    }
}
