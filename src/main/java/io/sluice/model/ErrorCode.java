package io.sluice.model;

import org.jspecify.annotations.Nullable;

/** Why something was refused or failed. The numbers travel on the wire and never change. */
public enum ErrorCode {
    /** A fault in Sluice itself, or a code that this version does not know. */
    INTERNAL(1001, false),
    UNSUPPORTED(1002, false),
    INVALID_REQUEST(1003, false),
    INVALID_NAME(1004, false),
    RESERVED_NAME(1005, false),
    /** A bound on a count, such as topics or group members, has been reached. */
    LIMIT_REACHED(1006, false),
    /** A change named a version of a record that is no longer the current one. */
    STALE_VERSION(1007, false),
    /** Of a rule, a template or a topic request. */
    NO_SUCH_RECORD(1008, false),
    /** The caller gave no credentials, or wrong ones. */
    UNAUTHENTICATED(1009, false),
    /** The caller is known, and may not do this. */
    DENIED(1010, false),
    /** The sender was slowed down, and is still too far over its quota. */
    OVER_QUOTA(1011, true),
    /** A change would go beyond the dry run that it confirms. */
    STALE_PREVIEW(1012, false),
    /** A change that may only add a record found one with that name. */
    ALREADY_EXISTS(1013, false),

    NO_SUCH_TOPIC(1101, false),
    TOPIC_EXISTS(1102, false),
    CREATION_DISABLED(1103, false),
    NO_SUCH_QUEUE(1104, false),
    NOT_WRITABLE(1105, false),
    NOT_READABLE(1106, false),
    NO_SUCH_BROKER(1107, false),
    NO_SUCH_NODE(1108, false),
    /** Every broker is special, read-only or disabled. */
    NO_ELIGIBLE_BROKER(1109, false),
    /** A broker cannot be removed while it runs or holds queues. */
    IN_USE(1110, false),

    INVALID_MESSAGE(1201, false),
    MESSAGE_TOO_LARGE(1202, false),
    /** A producer's batch does not follow the last one stored for it in that queue. */
    OUT_OF_SEQUENCE(1203, false),
    /** Bytes do not match their checksum, or cannot be decompressed. */
    DAMAGED(1204, false),
    /** A transaction has had the opposite outcome, or a message that is recalled has come due. */
    TOO_LATE(1205, false),
    /** The client that a reply is for is not connected to any broker. */
    NO_SUCH_CLIENT(1206, false),
    /** The topic is limited to another {@link MessageType}. */
    WRONG_TYPE(1207, false),

    /** A consumer acted on a queue that it no longer owns. */
    NOT_OWNER(1301, false),
    NO_SUCH_GROUP(1302, false),
    /** The message has expired, or was never there. */
    NO_SUCH_MESSAGE(1303, false),
    GROUP_EXISTS(1304, false),
    NO_SUCH_SUBSCRIPTION(1305, false),

    DISK_FULL(1401, true),
    WRITE_FAILED(1402, true),
    /** The broker's log has stopped for good; the broker must be restarted. */
    STORE_FAILED(1403, true),
    /** No server could be reached, or the one that was is stopping. */
    UNAVAILABLE(1404, true),
    TIMED_OUT(1405, true),
    /** The client has been closed. */
    CLOSED(1406, false),
    /** The catalog cannot change, because most of its voters cannot be reached. */
    NO_QUORUM(1407, true);

    private final int number;
    private final boolean temporary;

    ErrorCode(int number, boolean temporary) {
        this.number = number;
        this.temporary = temporary;
    }

    public int number() {
        return number;
    }

    /** Whether the same request may succeed later without anyone changing it. */
    public boolean isTemporary() {
        return temporary;
    }

    /** Returns an exception with this code, for the caller to throw. */
    public SluiceException exception(String message) {
        return new SluiceException(this, message);
    }

    public SluiceException exception(String message, @Nullable Throwable cause) {
        return new SluiceException(this, message, cause);
    }

    public static @Nullable ErrorCode find(int number) {
        for (ErrorCode code : values()) {
            if (code.number == number) {
                return code;
            }
        }
        return null;
    }
}
