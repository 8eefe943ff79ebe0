package io.sluice.model;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a group consumes one topic, as its operators have set it. A value that is null is left to the application, and
 * failing that to the default.
 */
public record SubscriptionSettings(
        @Nullable String tags,
        @Nullable Integer retries,
        @Nullable Long backoffMs,
        @Nullable Long maxBackoffMs,
        @Nullable Integer concurrency,
        @Nullable Integer pullBatch,
        @Nullable Integer consumeBatch,
        @Nullable Long timeoutMs,
        @Nullable Long delayMs,
        @Nullable Long lagAlarm,
        @Nullable Order order,
        @Nullable Boolean paused) {

    private static final long DAY_MS = 86_400_000;
    private static final String LEFT_TO_APPLICATION = "The application's";

    public static final Descriptor<String> TAGS = Descriptor.of(
                    "tags", Domain.text(1024).and((name, text) -> BadSetting.parse(name, text, Filter::parse)))
            .alias("filter")
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Filter", "Tags, such as 'paid || refunded', or a condition, such as 'sql: amount > 100'.");
    public static final Descriptor<Integer> RETRIES = Descriptor.<Integer>of("retries", Domain.number(0, 1000))
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Retries", "Further attempts before a message is a dead letter.");
    public static final Descriptor<Long> BACKOFF = Descriptor.of("backoffMs", Domain.duration(1, DAY_MS))
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Backoff", "Before the first retry; it then doubles.");
    public static final Descriptor<Long> MAX_BACKOFF = Descriptor.of("maxBackoffMs", Domain.duration(1, 7 * DAY_MS))
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Max backoff", "The longest wait for a retry.");
    public static final Descriptor<Integer> CONCURRENCY = Descriptor.<Integer>of("concurrency", Domain.number(1, 1024))
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Concurrency", "Handler calls at once, in each member.");
    public static final Descriptor<Integer> PULL_BATCH = Descriptor.<Integer>of("pullBatch", Domain.number(1, 4096))
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Pull batch", "Messages read from a queue at a time.");
    public static final Descriptor<Integer> CONSUME_BATCH = Descriptor.<Integer>of(
                    "consumeBatch", Domain.number(1, 4096))
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Consume batch", "Messages in one call of a batch handler.");
    public static final Descriptor<Long> TIMEOUT = Descriptor.of("timeoutMs", Domain.duration(0, DAY_MS))
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Timeout", "For one handler call. 0 is none.");
    public static final Descriptor<Long> DELAY = Descriptor.of("delayMs", Domain.duration(0, Limits.MAX_DELAY_MS))
            .whenUnset("None")
            .describe("Delay", "How old a message must be to be delivered.");
    public static final Descriptor<Long> LAG_ALARM = Descriptor.<Long>of(
                    "lagAlarm", Domain.number(0, 1_000_000_000_000L))
            .whenUnset("The cluster's")
            .describe("Lag alarm", "Unread messages that raise an alert. 0 is never.");
    public static final Descriptor<Order> ORDER = Descriptor.of("order", Domain.<Order>choice())
            .whenUnset(LEFT_TO_APPLICATION)
            .describe("Order", "Which messages are handled one after another.");
    public static final Descriptor<Boolean> PAUSED =
            Descriptor.of("paused", Domain.flag()).describe("Paused", "Stop delivering it.");

    public static final SubscriptionSettings NONE = Descriptors.defaults(SubscriptionSettings.class);

    /** As in RocketMQ. */
    public static final int DEFAULT_RETRIES = 16;

    private static final long DEFAULT_BACKOFF_MS = 10_000;
    private static final long DEFAULT_MAX_BACKOFF_MS = 2 * 3_600_000;

    /** Which messages must be handled one after another. */
    public enum Order {
        NONE,
        QUEUE,
        KEY,
        /** By message group. Messages that have none keep the order of their queue. */
        FIFO;

        /** What the message shares with those that it must follow; null if it follows none. */
        public @Nullable String keyOf(Attributes message) {
            return switch (this) {
                case NONE -> null;
                case QUEUE -> "";
                case KEY -> message.key();
                case FIFO -> Objects.requireNonNullElse(message.messageGroup(), "");
            };
        }
    }

    /** These values, and the other's where there are none. */
    public SubscriptionSettings over(SubscriptionSettings other) {
        Map<String, Object> own = new HashMap<>();
        for (Descriptor<?> setting : Descriptors.of(SubscriptionSettings.class).all()) {
            own.compute(setting.name(), (name, none) -> setting.valueIn(this));
        }
        return Descriptors.with(other, own);
    }

    /** Throws a {@link BadSetting} if its values contradict each other. */
    public SubscriptionSettings checked() {
        BadSetting.checkRange(
                MAX_BACKOFF.name(),
                maxBackoffMs,
                Objects.requireNonNullElse(backoffMs, 1L),
                MAX_BACKOFF.domain().max());
        return this;
    }

    public SubscriptionSettings withBackoff(long firstMs, long longestMs) {
        return MAX_BACKOFF.setIn(BACKOFF.setIn(this, firstMs), longestMs);
    }

    /** Whether a message that has failed this many times is tried again. */
    public boolean retriesAfter(int failures) {
        return failures <= (retries != null ? retries : DEFAULT_RETRIES);
    }

    /** How long a message that has failed this many times, from 1, waits for its next attempt. */
    public long backoffAfter(int failures) {
        long firstMs = backoffMs != null ? backoffMs : DEFAULT_BACKOFF_MS;
        long maxMs = maxBackoffMs != null ? maxBackoffMs : Math.max(firstMs, DEFAULT_MAX_BACKOFF_MS);
        return (long) Math.min((double) maxMs, Math.scalb((double) firstMs, failures - 1));
    }
}
