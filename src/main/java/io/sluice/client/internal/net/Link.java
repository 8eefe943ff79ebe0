package io.sluice.client.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.net.NetSocket;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a server. A request that is not answered in time closes it, and so fails all the others.
 *
 * <p>Time is counted in ticks of a timer, not read from a clock, so that a pause of this process or this event loop is
 * not held against the server.
 */
public final class Link {
    private static final long TICK_MS = 100;

    /** A client may make these by the thousand, and they wait for each other. Each answer starts their time again. */
    private static final Set<Call> QUEUEING = EnumSet.of(Call.FIND_ROUTE, Call.CREATE_TOPIC);

    /** What a link tells its owner. */
    public interface Listener {
        Listener NONE = why -> {};

        /** The frame's body is valid only during the call. */
        default void onPush(Frame push) {}

        /** Called before the unanswered requests fail. */
        void onClose(SluiceException why);
    }

    private record Request<T>(
            Promise<T> answer, Function<ByteBuf, T> reader, long timeoutMs, long sentTick, boolean queues) {
        void complete(Frame response) {
            answer.complete(Call.read(response, reader));
        }
    }

    private final Address address;
    private final String clientId;
    private final long requestTimeoutMs;
    private final Deferred nextTick;
    private final Connection connection;
    private final Map<Integer, Request<?>> unanswered = new LinkedHashMap<>();

    private @Nullable SluiceException closedBy;
    private Listener listener = Listener.NONE;
    private boolean named = true;
    private int lastOpaque;
    private long ticks;
    private long queueMovedTick;

    Link(Loop loop, Address address, NetSocket socket, String clientId, long requestTimeoutMs) {
        this.clientId = clientId;
        this.address = address;
        this.requestTimeoutMs = requestTimeoutMs;
        this.nextTick = new Deferred(loop, TICK_MS, this::tick);
        this.connection = Connection.open(socket, opened -> new Inbound());
    }

    /** Sets the listener. The next call also carries the client's id. */
    Link listenWith(Listener owner) {
        listener = owner;
        named = false;
        return this;
    }

    /** For a call whose answer has no body. */
    public Future<Void> call(Call call, Body body) {
        return call(call, body, in -> true).mapEmpty();
    }

    /** Fails with the server's refusal, or with {@code UNAVAILABLE} or {@code TIMED_OUT} if no answer came. */
    public <T> Future<T> call(Call call, Body body, Function<ByteBuf, T> reader) {
        return call(call, body, reader, requestTimeoutMs);
    }

    /** As the other {@code call}, waiting no longer than {@code maxWaitMs}. */
    public <T> Future<T> call(Call call, Body body, Function<ByteBuf, T> reader, long maxWaitMs) {
        if (closedBy != null) {
            return Future.failedFuture(closedBy);
        }
        long timeoutMs = Math.min(maxWaitMs, requestTimeoutMs);
        Frame frame = call.request(++lastOpaque, body, allocator());
        if (!named) {
            named = true;
            frame.fields().put(Call.CLIENT_ID_FIELD, clientId).put(Call.DUMPS_THREADS_FIELD, "true");
        }
        Promise<T> answer = Promise.promise();
        unanswered.put(frame.opaque(), new Request<>(answer, reader, timeoutMs, ticks, QUEUEING.contains(call)));
        connection.sendPaced(frame);
        keepTicking();
        return answer.future();
    }

    /** Sends a request that is never answered. */
    public void tell(Call call, Body body) {
        connection.sendPaced(call.oneWay(body, allocator()));
    }

    /** How long a request may go unanswered. */
    public long timeoutMs() {
        return requestTimeoutMs;
    }

    public ByteBufAllocator allocator() {
        return connection.allocator();
    }

    public boolean isOpen() {
        return closedBy == null && connection.isOpen();
    }

    public void close() {
        close(ErrorCode.UNAVAILABLE, "The client closed its connection to " + address + ".");
    }

    private void close(ErrorCode code, String reason) {
        if (closedBy == null) {
            closedBy = new SluiceException(code, reason);
            connection.close();
        }
    }

    private void keepTicking() {
        if (!unanswered.isEmpty()) {
            nextTick.request();
        }
    }

    private void tick() {
        ticks++;
        for (Request<?> request : unanswered.values()) {
            long sinceTick = request.queues() ? Math.max(request.sentTick(), queueMovedTick) : request.sentTick();
            if (ticks - sinceTick > request.timeoutMs() / TICK_MS) {
                close(ErrorCode.TIMED_OUT, "%s did not answer within %s ms.".formatted(address, request.timeoutMs()));
                return;
            }
        }
        keepTicking();
    }

    private void onResponse(Frame response) {
        Request<?> request = unanswered.get(response.opaque());
        if (request == null) {
            return;
        }
        if (request.queues()) {
            queueMovedTick = ticks;
        }
        SluiceException refusal = Call.failureIn(response);
        if (refusal == null) {
            request.complete(response);
        } else {
            request.answer().fail(refusal);
        }
        // Only now, so that a request whose answer cannot be read fails with the connection, as unanswered.
        unanswered.remove(response.opaque());
    }

    private final class Inbound implements Connection.Listener {
        @Override
        public void onFrame(Frame frame) {
            try {
                if (frame.kind() == Frame.Kind.RESPONSE) {
                    onResponse(frame);
                } else {
                    listener.onPush(frame);
                }
            } catch (SluiceException e) {
                close(ErrorCode.UNAVAILABLE, "%s sent an invalid frame. %s".formatted(address, e.getMessage()));
                throw e;
            }
        }

        @Override
        public void onClose() {
            if (closedBy == null) {
                closedBy = ErrorCode.UNAVAILABLE.exception("The connection to " + address + " was lost.");
            }
            SluiceException why = closedBy;
            List<Request<?>> lost = List.copyOf(unanswered.values());
            unanswered.clear();
            listener.onClose(why);
            lost.forEach(request -> request.answer().tryFail(why));
        }
    }
}
