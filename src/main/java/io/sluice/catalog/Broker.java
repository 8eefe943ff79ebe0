package io.sluice.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A broker that topics can be placed on, whether or not it is up.
 *
 * @param retentionMs how long it keeps messages, which no topic can exceed
 * @param logPolicy null until its node has started with a release that reports it
 * @param replicas none on a standalone node
 */
public record Broker(
        String name,
        long version,
        String cluster,
        long retentionMs,
        @Nullable LogPolicy logPolicy,
        Kind kind,
        Mode mode,
        ReplicaSet replicas) {
    /** Settings of the broker's own node, which hold also while another node is its master. */
    public record LogPolicy(long retentionBytes, boolean syncsBeforeAck) {}

    public enum Kind {
        NORMAL,
        /** It gets a topic only when it is named. */
        SPECIAL
    }

    public enum Mode {
        READ_WRITE,
        READ_ONLY,
        DISABLED
    }

    /** Whether a topic that names no brokers may be placed on it. */
    public boolean isEligible() {
        return kind == Kind.NORMAL && mode == Mode.READ_WRITE;
    }

    public Broker changed(long newVersion, Kind newKind, Mode newMode) {
        return new Broker(name, newVersion, cluster, retentionMs, logPolicy, newKind, newMode, replicas);
    }

    public Broker with(ReplicaSet changed) {
        return new Broker(name, changed.version(), cluster, retentionMs, logPolicy, kind, mode, changed);
    }
}
