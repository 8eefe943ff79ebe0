package io.sluice.admin.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.admin.body.Json;
import io.sluice.admin.body.Problem;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a request that failed. */
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    public static final String MEDIA_TYPE = "application/problem+json";

    private Problems() {}

    /** A refusal of a send that does not say its outcome came before any attempt to store. */
    public static Future<Void> answer(HttpServerRequest request, Throwable failure, boolean isSend) {
        HttpServerResponse response = request.response();
        if (response.closed() || response.headWritten()) {
            return Future.succeededFuture();
        }
        SluiceException refusal = SluiceException.from(failure);
        if (refusal.code() == ErrorCode.INTERNAL) {
            LOG.error("{} {} failed (request {})", request.method(), request.path(), RequestId.of(request), failure);
        }
        int status = refusal instanceof HttpRefusal http ? http.status() : statusOf(refusal.code());
        Problem problem = new Problem(
                "about:blank",
                HttpResponseStatus.valueOf(status).reasonPhrase(),
                status,
                refusal.getMessage(),
                refusal.code().name(),
                RequestId.of(request),
                refusal instanceof BadSetting bad ? bad.field() : null,
                isSend ? outcomeOf(refusal) : null);
        if (refusal.code() == ErrorCode.UNAUTHENTICATED) {
            response.putHeader("WWW-Authenticate", "Bearer");
        }
        return response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, MEDIA_TYPE)
                .end(Buffer.buffer(Json.write(problem)).appendString("\n"));
    }

    private static SendFailure.Outcome outcomeOf(SluiceException refusal) {
        if (refusal instanceof SendFailure failure) {
            return failure.outcome();
        }
        return refusal.code() == ErrorCode.INTERNAL ? SendFailure.Outcome.UNKNOWN : SendFailure.Outcome.NOT_STORED;
    }

    private static int statusOf(ErrorCode code) {
        return switch (code) {
            case INVALID_REQUEST, INVALID_NAME, INVALID_MESSAGE, WRONG_TYPE, NO_SUCH_QUEUE -> 400;
            case UNAUTHENTICATED -> 401;
            case RESERVED_NAME, NOT_WRITABLE, NOT_READABLE, DENIED -> 403;
            case NO_SUCH_TOPIC,
                    NO_SUCH_GROUP,
                    NO_SUCH_SUBSCRIPTION,
                    NO_SUCH_MESSAGE,
                    NO_SUCH_BROKER,
                    NO_SUCH_NODE,
                    NO_SUCH_RECORD,
                    NO_SUCH_CLIENT,
                    CREATION_DISABLED -> 404;
            case TOPIC_EXISTS,
                    GROUP_EXISTS,
                    LIMIT_REACHED,
                    OUT_OF_SEQUENCE,
                    NOT_OWNER,
                    NO_ELIGIBLE_BROKER,
                    IN_USE,
                    TOO_LATE -> 409;
            case STALE_VERSION, STALE_PREVIEW, ALREADY_EXISTS -> 412;
            case MESSAGE_TOO_LARGE -> 413;
            case OVER_QUOTA -> 429;
            case INTERNAL, DAMAGED -> 500;
            case UNSUPPORTED -> 501;
            case WRITE_FAILED, STORE_FAILED, UNAVAILABLE, CLOSED, NO_QUORUM -> 503;
            case TIMED_OUT -> 504;
            case DISK_FULL -> 507;
        };
    }
}
