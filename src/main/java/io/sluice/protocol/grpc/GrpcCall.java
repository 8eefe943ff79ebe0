package io.sluice.protocol.grpc;

import com.google.protobuf.Message;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.grpc.common.GrpcMessage;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServerRequest;
import java.nio.ByteBuffer;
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

    private final HttpServerRequest http;
    private final @Nullable Rpc<?> rpc;
    private final Future<GrpcClient> client;
    private final long beganAtByte;
    private final IntConsumer onBuffered;
    private final Promise<Void> closed = Promise.promise();
    private final Promise<Void> arrived = Promise.promise();
    private final Promise<Void> cutOff = Promise.promise();
    private @Nullable GrpcServerRequest<Buffer, Buffer> call;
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

    /** {@code begin} leads to {@link #serve}. A send waits, unread, for its turn. */
    void start(boolean isSend, Runnable begin) {
        if (!isSend || client.failed()) {
            begin.run();
            return;
        }
        http.pause();
        client.result().sends().add(() -> {
            if (isOpen()) {
                begin.run();
                http.resume();
            }
            return arrived.future();
        });
    }

    void serve(GrpcServerRequest<Buffer, Buffer> grpc, int maxBytes) {
        call = grpc;
        Rpc<?> known = rpc;
        if (known == null) {
            grpc.response().status(GrpcStatus.UNIMPLEMENTED).statusMessage("Sluice does not serve this call.");
            end();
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
            } else if (isArriving()) {
                refuse(known, ErrorCode.INVALID_REQUEST.exception("The call has no request."));
            }
        });
    }

    /** For a stream. What a client has no room for is dropped. */
    void push(Message command) {
        if (call != null && !call.response().writeQueueFull()) {
            write(List.of(command));
        }
    }

    void end() {
        arrived.tryComplete();
        if (isOpen() && call != null) {
            ended = true;
            call.response().end();
        }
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
        return call == null ? 0 : call.timeout();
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
        boolean isStalled = unsentBytes > 0 || ended || (call != null && isArriving());
        stalledTicks = isStalled ? stalledTicks + 1 : 0;
        if (stalledTicks > MAX_STALLED_TICKS) {
            http.response().reset(HTTP2_CANCEL);
            onClose();
        }
    }

    private void onMessage(Rpc<?> known, GrpcClient caller, GrpcMessage message) {
        if (!isOpen() || !(known.isStream() || isArriving())) {
            return;
        }
        Future<List<Message>> answer = Future.succeededFuture(message).compose(request -> {
            if (!request.encoding().equals("identity")) {
                throw ErrorCode.UNSUPPORTED.exception("Sluice takes no compressed calls.");
            }
            return known.answer(request.payload().getBytes(), caller, this);
        });
        arrived.tryComplete(); // only now, so that the next send comes after this one
        answer.onComplete((responses, failure) -> {
            if (failure != null) {
                refuse(known, failure);
            } else if (known.isStream()) {
                responses.forEach(this::push);
            } else {
                write(responses);
                end();
            }
        });
    }

    private void refuse(Rpc<?> known, Throwable failure) {
        write(List.of(known.refusal(failure)));
        end();
    }

    /** They are framed here and written as one. The library would make two HTTP/2 frames of each. */
    private void write(List<Message> responses) {
        if (!isOpen() || call == null) {
            return;
        }
        int size = 0;
        for (Message response : responses) {
            size += PREFIX_BYTES + response.getSerializedSize();
        }
        ByteBuffer framed = ByteBuffer.allocate(size);
        for (Message response : responses) {
            framed.put(UNCOMPRESSED).putInt(response.getSerializedSize()).put(response.toByteArray());
        }
        if (!http.response().headWritten()) {
            call.response().writeHead();
        }
        long bytes = size;
        countUnsent(bytes);
        http.response()
                .write(Buffer.buffer(framed.array()))
                .onComplete(sent -> countUnsent(-bytes))
                .onFailure(unsent -> cutOff.tryComplete());
        onBuffered.accept(size);
    }

    private void countUnsent(long bytes) {
        if (!closed().isComplete()) {
            unsentBytes += bytes;
            client.onSuccess(each -> each.countUnsent(bytes));
        }
    }

    private void onClose() {
        countUnsent(-unsentBytes);
        closed.tryComplete();
        arrived.tryComplete();
    }
}
