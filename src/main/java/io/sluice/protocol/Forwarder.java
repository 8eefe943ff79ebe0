package io.sluice.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.cluster.MasterNode;
import io.sluice.cluster.MasterRetry;
import io.sluice.cluster.NodeProtocol;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.net.NetSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes one client's requests to one master on another node, and that master's answers and notices back. It ends with
 * that master's term. It belongs to the client's event loop.
 */
final class Forwarder implements Connection.Listener {
    /** By then the client has the master's own address, and a connection there. */
    static final long MAX_IDLE_MS = 60_000;

    private static final long OPEN_WITHIN_MS = 1500;

    /** For a request whose answer nobody waits for. */
    private static final int UNHEEDED = -1;

    private static final int OPENING = -2;

    private enum State {
        OPENING,
        OPEN,
        RETIRING,
        ENDED
    }

    private final ClientOrigin origin;
    private final MasterNode master;
    private final Supplier<List<Frame>> greeting;
    private final Runnable onChange;
    private final Map<Integer, RequestQueue.Entry> unanswered = new HashMap<>();
    private State state = State.OPENING;
    private @Nullable Connection link;

    private boolean holding;
    private int lastOpaque;
    private long usedAtMs = MonotonicClock.nowMs();

    /**
     * @param greeting gives the requests that the master is to get before any other
     * @param onChange runs when it may take requests again, and when it has ended
     */
    Forwarder(ClientOrigin origin, MasterNode master, Supplier<List<Frame>> greeting, Runnable onChange) {
        this.greeting = greeting;
        this.origin = origin;
        this.master = master;
        this.onChange = onChange;
    }

    void open(Forwarding forwarding) {
        origin.context().owner().setTimer(OPEN_WITHIN_MS, late -> {
            if (state == State.OPENING) {
                end();
            }
        });
        forwarding.connect(master).onComplete(this::greet, failure -> end());
    }

    boolean isOpen() {
        return state == State.OPEN;
    }

    boolean takesRequests() {
        return isOpen() && link().isWritable();
    }

    boolean hasEnded() {
        return state == State.ENDED;
    }

    long masterEpoch() {
        return master.epoch();
    }

    boolean isIdle() {
        return unanswered.isEmpty() && MonotonicClock.nowMs() - usedAtMs > MAX_IDLE_MS;
    }

    /** A one-way request is answered too, or one that came too late would be lost. */
    void send(RequestQueue.Entry entry) {
        Frame request = entry.request().whole();
        lastOpaque = (lastOpaque + 1) & Integer.MAX_VALUE;
        unanswered.put(lastOpaque, entry);
        if (RequestCode.of(request) != RequestCode.HEARTBEAT) {
            usedAtMs = MonotonicClock.nowMs();
        }
        link().sendPaced(request.resent(Frame.Kind.REQUEST, lastOpaque, request.body()));
    }

    /** The client has answered a question of the master's. */
    void onClientResponse(Frame response) {
        if (isOpen()) {
            link().sendPaced(response.resent(
                    response.kind(), response.opaque(), response.body().retain()));
        }
    }

    void onClientWritable() {
        if (holding) {
            holding = false;
            link().resume();
        }
    }

    /** For a node that is stopping. */
    void endWaits() {
        if (isOpen()) {
            link().sendPaced(request(Forwarding.FINISH, UNHEEDED, Unpooled.EMPTY_BUFFER));
        }
    }

    /** Takes no more requests, and ends once the others are answered, or will not be. */
    void retire() {
        if (unanswered.isEmpty()) {
            end();
        } else {
            state = State.RETIRING;
            onClientWritable(); // the last answers must be read, however slow the client is
            origin.context().owner().setTimer(MasterRetry.LAST_ANSWERS_WITHIN_MS, late -> end());
        }
    }

    /** For a client that has gone. What it sent still reaches the master. */
    void close() {
        state = State.ENDED;
        if (link != null) {
            onClientWritable();
            link.closeWhenWritten();
        }
        List.copyOf(unanswered.values())
                .forEach(entry -> entry.answer().fail(ErrorCode.CLOSED.exception("The client has gone.")));
        unanswered.clear();
    }

    @Override
    public void onFrame(Frame frame) {
        if (state == State.ENDED) {
            return;
        }
        if (frame.kind() != Frame.Kind.RESPONSE) {
            origin.connection()
                    .send(frame.resent(
                            frame.kind(), frame.opaque(), frame.body().retain()));
        } else if (frame.opaque() == OPENING) {
            onOpened(frame);
        } else {
            onAnswer(frame);
        }

        if (!holding && isOpen() && !origin.connection().isWritable()) {
            holding = true;
            link().hold();
        }
    }

    @Override
    public void onWritable() {
        onChange.run();
    }

    @Override
    public void onClose() {
        end();
    }

    private void greet(NetSocket socket) {
        link = Connection.open(socket, opened -> this);
        Forwarding.Open open = new Forwarding.Open(
                NodeProtocol.VERSION,
                master.nodeId(),
                master.broker(),
                origin.connection().remoteAddress(),
                origin.listener(),
                origin.isVipChannel());
        if (hasEnded()) {
            link.close();
        } else {
            link.sendPaced(request(Forwarding.OPEN, OPENING, Unpooled.wrappedBuffer(NodeProtocol.write(open))));
        }
    }

    private void onOpened(Frame answer) {
        if (answer.code() != Responses.SUCCESS) {
            end();
            return;
        }
        state = State.OPEN;

        greeting.get().forEach(frame -> link().sendPaced(frame.resent(Frame.Kind.REQUEST, UNHEEDED, frame.body())));
        onChange.run();
    }

    private void onAnswer(Frame answer) {
        RequestQueue.Entry entry = unanswered.remove(answer.opaque());
        if (answer.code() == Forwarding.MOVED) {
            // The master is alive, and answers the rest too. Only its successor's election sets a limit to that.
            state = State.RETIRING;
            if (entry != null) {
                entry.requeue();
            }
        } else if (entry != null) {
            Frame head = entry.request().head();
            entry.answer()
                    .complete(head.response(
                            answer.code(),
                            answer.remark(),
                            answer.fields(),
                            answer.body().retain()));
        }
        if (state == State.RETIRING && unanswered.isEmpty()) {
            end();
        }
    }

    private void end() {
        if (hasEnded()) {
            return;
        }
        state = State.ENDED;
        if (link != null) {
            link.close();
            onClientWritable();
        }

        List<RequestQueue.Entry> lost = List.copyOf(unanswered.values());
        unanswered.clear();
        String reason = "the master of " + master.broker() + " was lost before it had answered.";
        for (RequestQueue.Entry entry : lost) {
            RequestCode code = RequestCode.of(entry.request().head());
            if (code.isRepeatable() && entry.mayBeRepeated()) {
                entry.requeue();
            } else {
                entry.answer()
                        .fail(
                                code.isSend()
                                        ? SendFailure.unknown(ErrorCode.UNAVAILABLE, reason)
                                        : ErrorCode.UNAVAILABLE.exception("The request may have been done: " + reason));
            }
        }
        onChange.run();
    }

    private Connection link() {
        return Objects.requireNonNull(link);
    }

    private static Frame request(int code, int opaque, ByteBuf body) {
        return new Frame(Frame.Encoding.BINARY, Frame.Kind.REQUEST, code, 0, opaque, null, new Fields(), body);
    }
}
