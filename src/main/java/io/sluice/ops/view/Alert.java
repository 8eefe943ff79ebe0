package io.sluice.ops.view;

/** Something that an operator should look at. */
public record Alert(Kind kind, Severity severity, String broker, String message) {
    public enum Kind {
        BROKER_UNREACHABLE,
        LOG_STOPPED,
        DISK_FULL,
        DATA_LOST,
        /** Damage that cost nothing, because the bytes had a copy or could be worked out again. */
        REDUNDANT_DAMAGE,
        TORN_TAIL
    }

    public enum Severity {
        CRITICAL,
        WARNING
    }
}
