package io.sluice.cli.group;

import io.sluice.model.SubscriptionSettings;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings of a subscription, new or old. */
final class SubscriptionOptions {
    @Option(
            names = {"--filter", "--tags"},
            paramLabel = "FILTER",
            description = "Tags, such as 'paid || refunded', or a condition, such as 'sql: amount > 100'.")
    @Nullable
    String tags;

    @Option(names = "--retries", paramLabel = "N", description = "Further attempts before a message is a dead letter.")
    @Nullable
    Integer retries;

    @Option(names = "--backoff", paramLabel = "TIME", description = "Before the first retry; it then doubles.")
    @Nullable
    Duration backoff;

    @Option(names = "--max-backoff", paramLabel = "TIME", description = "The longest wait for a retry.")
    @Nullable
    Duration maxBackoff;

    @Option(names = "--concurrency", paramLabel = "N", description = "Handler calls at once, in each member.")
    @Nullable
    Integer concurrency;

    @Option(names = "--pull-batch", paramLabel = "N", description = "Messages read from a queue at a time.")
    @Nullable
    Integer pullBatch;

    @Option(names = "--consume-batch", paramLabel = "N", description = "Messages in one call of a batch handler.")
    @Nullable
    Integer consumeBatch;

    @Option(names = "--timeout", paramLabel = "TIME", description = "For one handler call. 0 is none.")
    @Nullable
    Duration timeout;

    @Option(names = "--delay", paramLabel = "TIME", description = "How old a message must be to be delivered.")
    @Nullable
    Duration delay;

    @Option(names = "--lag-alarm", paramLabel = "N", description = "Unread messages that raise an alert. 0 is never.")
    @Nullable
    Long lagAlarm;

    @Option(names = "--order", paramLabel = "BY", description = "none, queue, key or fifo.")
    SubscriptionSettings.@Nullable Order order;

    SubscriptionSettings toSettings() {
        return new SubscriptionSettings(
                tags,
                retries,
                millis(backoff),
                millis(maxBackoff),
                concurrency,
                pullBatch,
                consumeBatch,
                millis(timeout),
                millis(delay),
                lagAlarm,
                order,
                null);
    }

    /** The HTTP API's name for an option. One of its own names stays as it is. */
    static String fieldFor(String option) {
        if (option.equals("filter")) {
            return "tags";
        }
        String field = Pattern.compile("-([a-z])")
                .matcher(option)
                .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT));
        return Set.of("backoff", "maxBackoff", "timeout", "delay").contains(field) ? field + "Ms" : field;
    }

    private static @Nullable Long millis(@Nullable Duration duration) {
        return duration == null ? null : duration.toMillis();
    }
}
