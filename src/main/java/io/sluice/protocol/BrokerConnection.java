package io.sluice.protocol;

import io.sluice.cluster.MasterNode;
import io.sluice.cluster.MasterRetry;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.security.SecureListener;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection to a replica. Its requests go to the broker's master, be that in this process or on another
 * node, and wait briefly while there is none. RocketMQ's clients keep a route for 30 s, so theirs stays open when the
 * master changes. A Sluice client is told of the new route, so its connection is closed. For one event loop.
 */
final class BrokerConnection implements Protocol {
    private static final long RETRY_MS = 40;

    private final ClientOrigin origin;
    private final BrokerConnections replica;
    private final @Nullable Forwarding forwarding;
    private final Consumer<BrokerConnection> onReleased;
    private final RequestQueue queue;
    private final HeartbeatReplay heartbeats;

    private @Nullable LocalSession local;
    private @Nullable Forwarder remote;
    private boolean isSluice;
    private boolean isRemoting;
    /** A forwarded connection lasts for one term, so that its node can tell which of its requests were done. */
    private boolean hasHadSession;

    /** When its client last had the master here, or acted as if it had. */
    private long usedAtMs = Long.MIN_VALUE / 2;

    private boolean isAdvancing;
    private boolean isResting;
    private boolean isStopping;
    private boolean isClosed;

    BrokerConnection(
            ClientOrigin origin,
            BrokerConnections replica,
            @Nullable Forwarding forwarding,
            Consumer<BrokerConnection> onReleased) {
        this.origin = origin;
        this.replica = replica;
        this.forwarding = forwarding;
        this.onReleased = onReleased;
        this.queue = new RequestQueue(origin, forwarding == null ? new AtomicLong() : forwarding.requestBytes);
        this.heartbeats = new HeartbeatReplay(forwarding == null ? new AtomicLong() : forwarding.heartbeatBytes);
    }

    /** Events reach it through the second only, so that it has each once. */
    SecureListener.Protocols protocols() {
        Protocol sluice = new Protocol() {
            @Override
            public Future<Frame> handle(Frame request) {
                isSluice = true;
                return local != null && queue.isEmpty() ? local.handle(request) : enqueue(request);
            }

            @Override
            public Frame refuse(Frame request, SluiceException failure) {
                return Call.failure(request, failure);
            }
        };
        return new SecureListener.Protocols(sluice, this);
    }

    @Override
    public Future<Frame> handle(Frame request) {
        boolean isGreeting =
                request.code() == RequestCode.HEARTBEAT.number() || request.code() == RequestCode.LEAVE.number();
        if (forwarding != null && !origin.isForwarded()) {
            noteRemoting(request, isGreeting);
        }
        if (local != null && !local.isEnding() && queue.isEmpty()) {
            return local.handle(request);
        }
        if (origin.isForwarded()) {
            return Future.succeededFuture(request.response(Forwarding.MOVED, null));
        }

        // Consumers greet every replica in a route. The master hears from them itself, unless they come through here.
        if (isGreeting && local == null && remote == null && queue.isEmpty()) {
            return Future.succeededFuture(Responses.success(request));
        }
        Future<Frame> own = local == null ? replica.standby(origin).handle(request) : null;
        if (own == null && !isGreeting) {
            replica.noteForwarded();
            usedAtMs = MonotonicClock.nowMs();
        }
        return own != null ? own : enqueue(request);
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Responses.refusal(request, failure);
    }

    @Override
    public void onResponse(Frame response) {
        if (local != null) {
            local.onResponse(response);
        } else if (remote != null) {
            remote.onClientResponse(response);
        }
    }

    @Override
    public void onWritable() {
        if (local != null) {
            local.onWritable();
        } else if (remote != null) {
            remote.onClientWritable();
        }
    }

    /** A master that is frozen or cut off says nothing of its end. */
    @Override
    public void onTick() {
        Forwarder link = remote;
        MasterNode master = link == null || forwarding == null ? null : forwarding.findMaster(replica.broker());
        if (link != null && (link.isIdle() || (master != null && master.epoch() > link.masterEpoch()))) {
            link.retire();
        }
    }

    @Override
    public void onStopping() {
        isStopping = true;
        advance();
        if (local != null) {
            local.stop();
        } else if (remote != null) {
            remote.endWaits();
        }
    }

    /** What the client sent before it closed is still passed on. */
    @Override
    public void onClose() {
        isClosed = true;
        advance();
    }

    /** This replica may have become the master. A client that has only greeted it becomes a member at once. */
    void onServing() {
        if (remote != null) {
            if (replica.isServing()) {
                remote.retire();
            }
        } else if (local == null && !(origin.isForwarded() && hasHadSession)) {
            openSession();
            advance();
        }
    }

    /** Completes once the master in this process has answered what it was asked. */
    Future<?> endSession() {
        LocalSession session = local;
        if (session == null || session.isEnding()) {
            return Future.succeededFuture();
        }
        if (isSluice) {
            session.stop();
        }
        return session.drain().andThen(done -> {
            session.close();
            local = null;
            if (isSluice) {
                origin.connection().closeWhenWritten();
            } else {
                usedAtMs = MonotonicClock.nowMs();
                onServing();
                introduce();
                advance();
            }
        });
    }

    private void noteRemoting(Frame request, boolean isGreeting) {
        if (!isRemoting) {
            isRemoting = true;
            replica.countRemotingClient(1);
        }
        if (isGreeting) {
            heartbeats.note(request);
        }
    }

    private Future<Frame> enqueue(Frame request) {
        Future<Frame> answer = queue.add(request);
        advance();
        return answer;
    }

    /** Gives the waiting requests to the master, or looks for one. Whatever it calls may call it again. */
    private void advance() {
        if (isAdvancing) {
            return;
        }
        isAdvancing = true;
        try {
            dropEndedForwarder();
            while (!queue.isEmpty() && step()) {
                dropEndedForwarder();
            }
        } finally {
            isAdvancing = false;
        }
        if (isClosed && queue.isEmpty()) {
            release();
        }
    }

    /** Returns false if nothing more can be done now. */
    private boolean step() {
        if (local != null && !local.isEnding()) {
            return !local.isHeld() && dispatch(local, queue.take());
        }
        if (remote != null && remote.isOpen()) {
            boolean hasRoom = remote.takesRequests();
            if (hasRoom) {
                remote.send(queue.take());
            }
            return hasRoom;
        }
        if (local == null && remote == null && openSession()) {
            return true;
        }

        MasterNode master = forwarding == null ? null : forwarding.findMaster(replica.broker());
        boolean isHere = master != null && forwarding != null && forwarding.isHere(master);
        if (isStopping || queue.hasWaited(MasterRetry.WAIT_MS) || (isSluice && forwarding != null && !isHere)) {
            refuseFirst();
            return true;
        }
        if (local == null && remote == null && !isResting && master != null && forwarding != null && !isHere) {
            remote = new Forwarder(origin, master, heartbeats::requests, this::advance);
            remote.open(forwarding);
        }
        rest();
        return false;
    }

    private void dropEndedForwarder() {
        if (remote != null && remote.hasEnded()) {
            remote = null;
            openSession();
            introduce();
        }
    }

    /**
     * Tells a master elsewhere of a client that has nothing to ask it, and may never have greeted its node. Otherwise
     * the group's other members would divide that client's queues on every broker among themselves.
     */
    private void introduce() {
        List<Frame> greeting = heartbeats.requests();
        boolean isRecent = MonotonicClock.nowMs() - usedAtMs < Forwarder.MAX_IDLE_MS;
        if (local == null
                && remote == null
                && queue.isEmpty()
                && !greeting.isEmpty()
                && isRecent
                && !isClosed
                && !isStopping) {
            queue.add(greeting.get(greeting.size() - 1))
                    .onSuccess(answer -> answer.body().release());
        }
    }

    private boolean openSession() {
        LocalSession session = isClosed && queue.isEmpty() ? null : replica.openSession(origin, this::advance);
        local = session;
        if (session != null) {
            hasHadSession = true;
            // Nobody waits for these. One that is refused is refused again when the client itself repeats it.
            heartbeats
                    .requests()
                    .forEach(request -> Future.succeededFuture(request).compose(session::handle));
        }
        return session != null;
    }

    private static boolean dispatch(LocalSession session, RequestQueue.Entry entry) {
        Future.succeededFuture(entry.request().whole()).compose(session::handle).onComplete(entry.answer());
        return true;
    }

    private void refuseFirst() {
        RequestQueue.Entry entry = queue.take();
        SluiceException refusal = ErrorCode.UNAVAILABLE.exception(
                isSluice
                        ? "This is a replica of " + replica.broker() + ". A name server says where its master is."
                        : "This node does not reach a master of " + replica.broker() + ".");
        entry.answer().fail(RequestCode.of(entry.request().head()).isSend() ? SendFailure.notStored(refusal) : refusal);
        if (isSluice) { // it backs off then, until its route changes
            origin.context().runOnContext(answered -> origin.connection().closeWhenWritten());
        }
    }

    private void rest() {
        if (!isResting) {
            isResting = true;
            origin.context().owner().setTimer(RETRY_MS, rested -> {
                isResting = false;
                advance();
            });
        }
    }

    private void release() {
        if (local != null) {
            local.close();
        }
        Forwarder link = remote;
        remote = null;
        if (link != null) {
            link.close();
        }
        heartbeats.clear();
        replica.countRemotingClient(isRemoting ? -1 : 0);
        isRemoting = false;
        onReleased.accept(this);
    }
}
