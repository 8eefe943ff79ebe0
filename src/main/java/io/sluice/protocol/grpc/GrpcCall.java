package io.sluice.protocol.grpc;

import com.google.protobuf.Message;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.grpc.common.GrpcHeaderNames;
import io.vertx.grpc.common.GrpcMessage;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One call, from its headers until its stream has closed. Whatever happens, the result is in a response's status. */
final class GrpcCall {
    /** A request that has not arrived, or a response that has not been taken, is dropped after this many seconds. */
    private static final int MAX_STALLED_TICKS = 30;

    private static final long HTTP2_CANCEL = 8;

    /** A flag and a length come before each message. */
    private static final int PREFIX_BYTES = 1 + Integer.BYTES;

    private static final byte UNCOMPRESSED = 0;
    private static final CharSequence CONTENT_TYPE = HttpHeaders.createOptimized("application/grpc");
    private static final CharSequence OK = HttpHeaders.createOptimized(GrpcStatus.OK.toString());

    /** Under half a stream's window, so that reading this much does not invite more. */
    private static final int LARGE_BYTES = 16 << 10;

    private final HttpServerRequest http;
    private final @Nullable Rpc<?> rpc;
    private final Future<GrpcClient> client;
    private final long beganAtByte;
    private final IntConsumer onBuffered;
    private final Promise<Void> closed = Promise.promise();
    private final Promise<Void> arrived = Promise.promise();
    private final Promise<Void> cutOff = Promise.promise();
    private long timeoutMs;
    private boolean hasRequest;
    private boolean isAtGate;
    private boolean ended;
    private long unsentBytes;
    private int stalledTicks;

    /** {@code beganAtByte} is how much its connection had read by then. */
    GrpcCall(
            HttpServerRequest http,
            @Nullable Rpc<?> rpc,
            Future<GrpcClient> client,
            long beganAtByte,
            IntConsumer onBuffered) {
        this.http = http;
        this.rpc = rpc;
        this.client = client;
        this.beganAtByte = beganAtByte;
        this.onBuffered = onBuffered;
        http.response().closeHandler(gone -> onClose());
    }

    /** Makes a large send wait for its turn to be read. Returns false if this may still turn out to be one. */
    boolean pauseIfLarge() {
        if (hasRequest || !isArriving()) {
            return true;
        }
        if (readBytes() < LARGE_BYTES) {
            return false;
        }
        http.pause();
        isAtGate = true;
        client.result().sends().addLarge(() -> {
            isAtGate = false;
            if (isOpen()) {
                http.resume();
            }
            return arrived.future();
        });
        return true;
    }

    void serve(GrpcServerRequest<Buffer, Buffer> grpc, int maxBytes) {
        timeoutMs = grpc.timeout();
        Rpc<?> known = rpc;
        if (known == null) {
            ended = true;
            grpc.response()
                    .status(GrpcStatus.UNIMPLEMENTED)
                    .statusMessage("Sluice does not serve this call.")
                    .end();
            return;
        }
        Future<GrpcClient> caller = client.map(each -> each.authenticate(http.headers()));
        if (caller.failed()) {
            refuse(known, caller.cause());
            return;
        }
        grpc.invalidMessageHandler(tooLarge -> refuse(
                known,
                ErrorCode.MESSAGE_TOO_LARGE.exception(
                        "The request is over its limit of " + Text.bytes(maxBytes) + ".")));
        grpc.messageHandler(message -> onMessage(known, caller.result(), message));
        grpc.endHandler(last -> {
            if (known.isStream()) {
                end();
            } else if (!hasRequest) {
                refuse(known, ErrorCode.INVALID_REQUEST.exception("The call has no request."));
            }
        });
    }

    /** For a stream. What a client has no room for is dropped. */
    void push(Message command) {
        if (isOpen() && !http.response().writeQueueFull()) {
            write(List.of(command), false);
        }
    }

    void end() {
        end(List.of());
    }

    /** Whether an answer can still be sent. */
    boolean isOpen() {
        return !ended && !closed().isComplete();
    }

    Future<Void> closed() {
        return closed.future();
    }

    /** Completes only if some of its answer could not be sent. */
    Future<Void> cutOff() {
        return cutOff.future();
    }

    /** 0 if the call has no deadline. */
    long timeoutMs() {
        return timeoutMs;
    }

    boolean isAdmitted() {
        return client.succeeded();
    }

    boolean isArriving() {
        return !arrived.future().isComplete();
    }

    long beganAtByte() {
        return beganAtByte;
    }

    long readBytes() {
        return http.bytesRead();
    }

    long unsentBytes() {
        return unsentBytes;
    }

    void onTick() {
        boolean isStalled = unsentBytes > 0 || ended || (isArriving() && !isAtGate);
        stalledTicks = isStalled ? stalledTicks + 1 : 0;
        if (stalledTicks > MAX_STALLED_TICKS) {
            http.response().reset(HTTP2_CANCEL);
            onClose();
        }
    }

    private void onMessage(Rpc<?> known, GrpcClient caller, GrpcMessage message) {
        if (hasRequest && !known.isStream()) {
            return;
        }
        hasRequest = true;
        if (known.isSend()) {
            isAtGate = true;
            caller.sends().addArrived(() -> answer(known, caller, message));
        } else {
            answer(known, caller, message);
        }
    }

    private void answer(Rpc<?> known, GrpcClient caller, GrpcMessage message) {
        if (!isOpen()) {
            return;
        }
        Future<List<Message>> answer = Future.succeededFuture(message).compose(request -> {
            if (!request.encoding().equals("identity")) {
                throw ErrorCode.UNSUPPORTED.exception("Sluice takes no compressed calls.");
            }
            return known.answer(request.payload().getBytes(), caller, this);
        });
        arrived.tryComplete();
        answer.onComplete((responses, failure) -> {
            if (failure != null) {
                refuse(known, failure);
            } else if (known.isStream()) {
                responses.forEach(this::push);
            } else {
                end(responses);
            }
        });
    }

    private void refuse(Rpc<?> known, Throwable failure) {
        end(List.of(known.refusal(failure)));
    }

    private void end(List<Message> responses) {
        arrived.tryComplete();
        write(responses, true);
    }

    /** The library would make two HTTP/2 frames of each response, add headers that no SDK needs, and flush each. */
    private void write(List<Message> responses, boolean isLast) {
        if (!isOpen()) {
            return;
        }
        HttpServerResponse response = http.response();
        if (!response.headWritten()) {
            response.putHeader(HttpHeaders.CONTENT_TYPE, CONTENT_TYPE).putTrailer(GrpcHeaderNames.GRPC_STATUS, OK);
        }
        Buffer framed = frame(responses);
        int bytes = framed.length();
        countUnsent(bytes);
        ended = isLast;
        (isLast ? response.end(framed) : response.write(framed)).onComplete((sent, failure) -> {
            countUnsent(-bytes);
            if (failure != null) {
                cutOff.tryComplete();
            }
        });
        onBuffered.accept(bytes);
    }

    private static Buffer frame(List<Message> responses) {
        int size = 0;
        for (Message response : responses) {
            size += PREFIX_BYTES + response.getSerializedSize();
        }
        Buffer framed = Buffer.buffer(size);
        for (Message response : responses) {
            framed.appendByte(UNCOMPRESSED)
                    .appendInt(response.getSerializedSize())
                    .appendBytes(response.toByteArray());
        }
        return framed;
    }

    private void countUnsent(long bytes) {
        if (!closed().isComplete()) {
            unsentBytes += bytes;
            if (client.succeeded()) {
                client.result().countUnsent(bytes);
            }
        }
    }

    private void onClose() {
        countUnsent(-unsentBytes);
        closed.tryComplete();
        arrived.tryComplete();
    }
}
