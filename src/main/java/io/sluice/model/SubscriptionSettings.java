package io.sluice.model;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a group consumes one topic, as its operators have set it. A value that is null is left to the application, and
 * failing that to the default.
 *
 * @param tags an expression that replaces the application's, as in {@link Filter#parse}
 * @param retries further attempts after the first has failed, before the message is a dead letter
 * @param backoffMs before the first retry; each later one waits twice as long, up to {@code maxBackoffMs}
 * @param concurrency handler calls in progress at once, in each member
 * @param pullBatch the most messages that a broker reads from one queue at a time
 * @param consumeBatch the most messages in one call of a handler that takes batches
 * @param timeoutMs after which a handler's call counts as failed; 0 is never
 * @param delayMs how old a message must be before it is delivered
 * @param lagAlarm the number of unread messages at which an alert is raised; 0 is never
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

    public static final SubscriptionSettings NONE =
            new SubscriptionSettings(null, null, null, null, null, null, null, null, null, null, null, null);

    public static final SubscriptionSettings PAUSED = NONE.with(next -> next.paused = true);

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
        return new SubscriptionSettings(
                tags != null ? tags : other.tags,
                retries != null ? retries : other.retries,
                backoffMs != null ? backoffMs : other.backoffMs,
                maxBackoffMs != null ? maxBackoffMs : other.maxBackoffMs,
                concurrency != null ? concurrency : other.concurrency,
                pullBatch != null ? pullBatch : other.pullBatch,
                consumeBatch != null ? consumeBatch : other.consumeBatch,
                timeoutMs != null ? timeoutMs : other.timeoutMs,
                delayMs != null ? delayMs : other.delayMs,
                lagAlarm != null ? lagAlarm : other.lagAlarm,
                order != null ? order : other.order,
                paused != null ? paused : other.paused);
    }

    public SubscriptionSettings withTags(String expression) {
        return with(next -> next.tags = expression);
    }

    public SubscriptionSettings withRetries(int count) {
        return with(next -> next.retries = count);
    }

    public SubscriptionSettings withBackoff(long firstMs, long longestMs) {
        return with(next -> {
            next.backoffMs = firstMs;
            next.maxBackoffMs = longestMs;
        });
    }

    public SubscriptionSettings withConcurrency(int calls) {
        return with(next -> next.concurrency = calls);
    }

    public SubscriptionSettings withConsumeBatch(int messages) {
        return with(next -> next.consumeBatch = messages);
    }

    public SubscriptionSettings withTimeout(long ms) {
        return with(next -> next.timeoutMs = ms);
    }

    public SubscriptionSettings withOrder(Order wanted) {
        return with(next -> next.order = wanted);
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

    private SubscriptionSettings with(Consumer<Draft> change) {
        Draft next = new Draft();
        change.accept(next);
        return new SubscriptionSettings(
                next.tags,
                next.retries,
                next.backoffMs,
                next.maxBackoffMs,
                next.concurrency,
                pullBatch,
                next.consumeBatch,
                next.timeoutMs,
                delayMs,
                lagAlarm,
                next.order,
                next.paused);
    }

    /** The values of a copy that can be set, which begin as these are. */
    private final class Draft {
        private @Nullable String tags = tags();
        private @Nullable Integer retries = retries();
        private @Nullable Long backoffMs = backoffMs();
        private @Nullable Long maxBackoffMs = maxBackoffMs();
        private @Nullable Integer concurrency = concurrency();
        private @Nullable Integer consumeBatch = consumeBatch();
        private @Nullable Long timeoutMs = timeoutMs();
        private @Nullable Order order = order();
        private @Nullable Boolean paused = paused();
    }
}
