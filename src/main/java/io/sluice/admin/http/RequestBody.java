package io.sluice.admin.http;

import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_TIMEOUT;
import static io.netty.handler.codec.http.HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;

/**
 * Takes in the body of a request that has been paused.
 *
 * @param tooLarge the code with which a body over the limit is refused
 */
record RequestBody(HttpServerRequest request, int maxBytes, ErrorCode tooLarge) {
    private static final int MAX_UPLOAD_SECONDS = 30;

    /** Checks the headers, and returns the most that the body can take. */
    long expectedBytes() {
        // A browser sends this type to another origin only after asking, and it is never told yes.
        String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
        if (type == null
                || !type.split(";", 2)[0].strip().toLowerCase(Locale.ROOT).equals(Contract.JSON)) {
            throw new HttpRefusal(
                    UNSUPPORTED_MEDIA_TYPE,
                    ErrorCode.INVALID_REQUEST,
                    "The request needs the header Content-Type: application/json.");
        }
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        long bytes = length == null ? maxBytes : Long.parseLong(length);
        if (bytes > maxBytes) {
            throw overLimit();
        }
        return bytes;
    }

    Future<Buffer> read(Vertx vertx) {
        if (request.response().closed()) {
            return Future.failedFuture(cutShort());
        }
        Promise<Buffer> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        long timer = vertx.setTimer(MAX_UPLOAD_SECONDS * 1000L, expired -> whole.tryFail(tooSlow()));
        request.handler(chunk -> {
            if (body.length() + chunk.length() > maxBytes) {
                whole.tryFail(overLimit());
            } else {
                body.appendBuffer(chunk);
            }
        });
        request.exceptionHandler(failure -> whole.tryFail(cutShort()));
        request.endHandler(end -> whole.tryComplete(body));
        if ("100-continue".equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT))) {
            request.response().writeContinue();
        }
        request.resume();
        return whole.future().andThen(done -> {
            vertx.cancelTimer(timer);
            // The handlers hold the body, and the connection holds them until its next request.
            request.handler(null).endHandler(null).exceptionHandler(null);
        });
    }

    static String decode(Buffer body) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(body.getBytes())).toString();
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID_REQUEST.exception("The request's body is not UTF-8.", e);
        }
    }

    private HttpRefusal overLimit() {
        String limit = Text.bytes(maxBytes);
        return new HttpRefusal(
                REQUEST_ENTITY_TOO_LARGE, tooLarge, "The request's body is over the limit of " + limit + ".");
    }

    private static HttpRefusal tooSlow() {
        return new HttpRefusal(
                REQUEST_TIMEOUT, ErrorCode.TIMED_OUT, "The request's body took over " + MAX_UPLOAD_SECONDS + " s.");
    }

    private static SluiceException cutShort() {
        return ErrorCode.INVALID_REQUEST.exception("The request's body was cut short.");
    }
}
