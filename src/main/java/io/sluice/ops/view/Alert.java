package io.sluice.ops.view;

import org.jspecify.annotations.Nullable;

/**
 * Something that an operator should look at.
 *
 * @param broker null if it is about the whole cluster
 */
public record Alert(Kind kind, Severity severity, @Nullable String broker, String message) {
    public enum Kind {
        BROKER_UNREACHABLE,
        LOG_STOPPED,
        PROXY_FAILING,
        DISK_FULL,
        DATA_LOST,
        /** Damage that cost nothing, because the bytes had a copy or could be worked out again. */
        REDUNDANT_DAMAGE,
        TORN_TAIL,
        NO_QUORUM,
        /** Some voters cannot be reached, or their number is even. */
        VOTERS_AT_RISK,
        GROUP_LAG,
        /** Two members of a group have one id, or in a broadcast group one name. */
        DUPLICATE_MEMBER,
        SUBSCRIPTIONS_DIFFER
    }

    public enum Severity {
        CRITICAL,
        WARNING
    }
}
