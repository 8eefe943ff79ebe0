package io.sluice.protocol.remoting.codec;

import io.netty.buffer.Unpooled;
import io.sluice.broker.api.OffsetService;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.util.List;

/** RocketMQ's result codes, and responses made with them. */
public final class Responses {
    public static final int SUCCESS = 0;
    public static final int SYSTEM_ERROR = 1;
    public static final int BUSY = 2;
    public static final int NOT_SUPPORTED = 3;
    public static final int MESSAGE_ILLEGAL = 13;
    public static final int NOT_AVAILABLE = 14;
    public static final int NO_PERMISSION = 16;
    public static final int TOPIC_NOT_EXIST = 17;
    public static final int NOTHING_NEW = 19;
    public static final int NOTHING_MATCHED = 20;
    public static final int OFFSET_MOVED = 21;
    public static final int NOT_FOUND = 22;
    public static final int BAD_FILTER = 23;
    public static final int GROUP_NOT_EXIST = 26;
    public static final int BAD_PARAMETER = 29;

    /** Our own, which no client retries: the refusal of a later attempt would hide that this one may be stored. */
    static final int OUTCOME_UNKNOWN = 1400;

    private Responses() {}

    public static Frame success(Frame request) {
        return request.response(SUCCESS, null);
    }

    public static Frame success(Frame request, Fields fields) {
        return request.response(SUCCESS, null, fields, Unpooled.EMPTY_BUFFER);
    }

    public static Frame json(Frame request, Record body) {
        return request.response(SUCCESS, null, new Fields(), JsonBodies.write(body));
    }

    public static Frame json(Frame request, List<? extends Record> body) {
        return request.response(SUCCESS, null, new Fields(), JsonBodies.write(body));
    }

    /**
     * A well-formed query for a group's offset is never refused. Most clients would take that for "no offset", and jump
     * to the end of the queue. They get {@link OffsetService#UNKNOWN_OFFSET}, and the pull from there is refused
     * instead.
     */
    public static Frame refusal(Frame request, SluiceException failure) {
        boolean isMistaken = failure.code() == ErrorCode.UNSUPPORTED || failure.code() == ErrorCode.INVALID_REQUEST;
        if (request.code() == RequestCode.QUERY_OFFSET.number() && !isMistaken) {
            Fields fields = new Fields().put("offset", OffsetService.UNKNOWN_OFFSET);
            return request.response(SUCCESS, failure.getMessage(), fields, Unpooled.EMPTY_BUFFER);
        }
        boolean unknown = failure instanceof SendFailure send && send.outcome() == SendFailure.Outcome.UNKNOWN;
        return request.response(unknown ? OUTCOME_UNKNOWN : resultFor(failure.code()), failure.getMessage());
    }

    public static SluiceException unsupported(Frame request, String role) {
        return ErrorCode.UNSUPPORTED.exception(
                "Request code " + request.code() + " is not supported by Sluice's " + role + ".");
    }

    /**
     * A synchronous send is tried again, on another queue, after 1, 14, 16 and 17. The codes for flush and replica
     * trouble are never used: the client would hand them to the application as a result, without an exception.
     */
    private static int resultFor(ErrorCode code) {
        return switch (code) {
            case UNSUPPORTED -> NOT_SUPPORTED;
            case NO_SUCH_GROUP, NO_SUCH_SUBSCRIPTION -> GROUP_NOT_EXIST;
            case NO_SUCH_MESSAGE -> NOT_FOUND;
            case INVALID_REQUEST,
                    INVALID_NAME,
                    STALE_VERSION,
                    STALE_PREVIEW,
                    ALREADY_EXISTS,
                    NO_SUCH_RECORD,
                    TOPIC_EXISTS,
                    GROUP_EXISTS,
                    IN_USE,
                    NO_SUCH_BROKER,
                    NO_SUCH_NODE,
                    TOO_LATE -> BAD_PARAMETER;
            case INVALID_MESSAGE, WRONG_TYPE, MESSAGE_TOO_LARGE -> MESSAGE_ILLEGAL;
            case RESERVED_NAME, NOT_WRITABLE, NOT_READABLE, UNAUTHENTICATED, DENIED -> NO_PERMISSION;
            case OVER_QUOTA -> BUSY;
            case NO_SUCH_TOPIC, CREATION_DISABLED, NO_ELIGIBLE_BROKER -> TOPIC_NOT_EXIST;
            case DISK_FULL, WRITE_FAILED, STORE_FAILED, UNAVAILABLE, TIMED_OUT, CLOSED, NO_QUORUM -> NOT_AVAILABLE;
            case INTERNAL, LIMIT_REACHED, NO_SUCH_QUEUE, OUT_OF_SEQUENCE, DAMAGED, NOT_OWNER, NO_SUCH_CLIENT ->
                SYSTEM_ERROR;
        };
    }
}
