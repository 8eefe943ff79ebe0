package io.sluice.ops.view;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that an operator should look at. It is about the whole cluster if it names no broker, topic or group.
 *
 * @param count the figure that its message is about, such as the lag, if there is one
 * @param missingBrokers those whose share that figure lacks, if there are any
 * @param raisedAt when the node that answers first saw it
 * @param clearedAt null while it is open
 */
public record Alert(
        Kind kind,
        Severity severity,
        @Nullable String broker,
        @Nullable String topic,
        @Nullable String group,
        String message,
        @Nullable Long count,
        @Nullable List<String> missingBrokers,
        Instant raisedAt,
        @Nullable Instant clearedAt) {

    /** Critical ones first, and then by kind. */
    public static final Comparator<Alert> BY_URGENCY =
            Comparator.comparing(Alert::severity).thenComparing(Alert::kind);

    /** The open alerts, with those of one kind and severity folded into one item. */
    public record Summary(List<Fold> items) {}

    /** {@code count} includes the first. */
    public record Fold(Alert first, int count) {}

    /** The more urgent come first. */
    public enum Kind {
        BROKER_UNREACHABLE,
        NO_MASTER,
        TOO_FEW_REPLICAS,
        REPLICA_BEHIND,
        LOG_STOPPED,
        PROXY_FAILING,
        /** The archive cannot be written or read, or is slow. */
        ARCHIVE_FAILING,
        DISK_FILLING,
        DISK_FULL,
        DATA_LOST,
        /** Damage that cost nothing, because the bytes had a copy or could be worked out again. */
        REDUNDANT_DAMAGE,
        TORN_TAIL,
        CLOCK_JUMP,
        NO_QUORUM,
        /** Some voters cannot be reached, or their number is even. */
        VOTERS_AT_RISK,
        GROUP_LAG,
        DEAD_LETTERS,
        /** A group has passed over messages that it did not ask to skip. */
        MESSAGES_SKIPPED,
        STUCK_TRANSACTIONS,
        NO_CONSUMERS,
        /** Two members of a group have one id, or in a broadcast group one name. */
        DUPLICATE_MEMBER,
        SUBSCRIPTIONS_DIFFER,
        WEBHOOK_FAILING,
        SKEWED_TOPIC,
        HOT_TOPIC,
        WILD_TOPIC
    }

    public enum Severity {
        CRITICAL,
        WARNING
    }

    public Alert(Kind kind, Severity severity, @Nullable String broker, String message) {
        this(kind, severity, broker, null, null, message, null, null, Instant.now(), null);
    }

    public static Alert about(@Nullable String topic, @Nullable String group, Kind kind, String message) {
        return new Alert(kind, Severity.WARNING, null, topic, group, message, null, null, Instant.now(), null);
    }

    public Alert between(Instant raised, @Nullable Instant cleared) {
        return new Alert(kind, severity, broker, topic, group, message, count, missingBrokers, raised, cleared);
    }

    public Alert counting(long figure) {
        return new Alert(kind, severity, broker, topic, group, message, figure, missingBrokers, raisedAt, clearedAt);
    }

    public Alert lacking(List<String> brokers) {
        String marked = message + " (Not counted: " + String.join(", ", brokers) + ".)";
        return brokers.isEmpty()
                ? this
                : new Alert(kind, severity, broker, topic, group, marked, count, brokers, raisedAt, clearedAt);
    }
}
