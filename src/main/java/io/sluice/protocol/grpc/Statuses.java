package io.sluice.protocol.grpc;

import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.Status;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The status in a response's body, which is where the SDKs look for a result. */
final class Statuses {
    static final Status OK = of(Code.OK, "OK");

    private static final Logger LOG = LoggerFactory.getLogger(Statuses.class);

    private Statuses() {}

    static Status of(Code code, String sentence) {
        return Status.newBuilder().setCode(code).setMessage(sentence).build();
    }

    static Status of(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return of(refusal.code(), String.valueOf(refusal.getMessage()));
        }
        SluiceException refusal = SluiceException.from(failure);
        if (refusal.code() == ErrorCode.INTERNAL) {
            LOG.error("A gRPC call failed", failure);
        }
        boolean mayBeStored = refusal instanceof SendFailure send && send.outcome() == SendFailure.Outcome.UNKNOWN;
        return of(
                mayBeStored ? Code.MASTER_PERSISTENCE_TIMEOUT : codeOf(refusal.code()),
                String.valueOf(refusal.getMessage()));
    }

    /** A link gives each of its own failures an outcome, so any other came before the message could be stored. */
    static Status ofSend(Throwable failure) {
        Status status = of(failure);
        return failure instanceof SendFailure ? status : of(status.getCode(), "Not stored: " + status.getMessage());
    }

    /** For a call with several entries. */
    static Status ofAll(List<Status> entries) {
        Status first = entries.isEmpty() ? OK : entries.get(0);
        for (Status entry : entries) {
            if (entry.getCodeValue() != first.getCodeValue()) {
                return of(Code.MULTIPLE_RESULTS, "The entries have different results.");
            }
        }
        return first;
    }

    private static Code codeOf(ErrorCode code) {
        return switch (code) {
            case UNAUTHENTICATED -> Code.UNAUTHORIZED;
            case DENIED, NOT_READABLE, NOT_WRITABLE, NO_SUCH_SUBSCRIPTION -> Code.FORBIDDEN;
            case NO_SUCH_TOPIC, CREATION_DISABLED, NO_ELIGIBLE_BROKER -> Code.TOPIC_NOT_FOUND;
            case NO_SUCH_GROUP -> Code.CONSUMER_GROUP_NOT_FOUND;
            case MESSAGE_TOO_LARGE -> Code.MESSAGE_BODY_TOO_LARGE;
            case WRONG_TYPE -> Code.MESSAGE_PROPERTY_CONFLICT_WITH_TYPE;
            case OVER_QUOTA -> Code.TOO_MANY_REQUESTS;
            case UNSUPPORTED -> Code.UNSUPPORTED;
            case TIMED_OUT -> Code.PROXY_TIMEOUT;
            case INTERNAL, DAMAGED -> Code.INTERNAL_ERROR;
            // A push consumer would repeat a receive that was throttled after only 20 ms, so no limit counts as that.
            default -> code.isTemporary() ? Code.INTERNAL_SERVER_ERROR : Code.BAD_REQUEST;
        };
    }
}
