package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.SluiceException;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.ConfigPush;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.call.ThreadDump;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * The connection that all of a client's sessions with one broker share. Producers do not, because a broker stops
 * reading a connection that outruns its disk, and would then miss the heartbeats.
 */
final class ConsumerLink implements Link.Listener {
    private static final long PING_INTERVAL_MS = 2_000;

    private final Loop loop;
    private final Future<Link> link;
    private final Map<Integer, SubscriptionSession> sessions = new HashMap<>();
    private final Queue<Runnable> waitingCalls = new ArrayDeque<>();
    private int callsInFlight;
    private boolean isStartingCalls;
    private int lastId;
    private boolean gone;

    ConsumerLink(Loop loop, Network network, Address address) {
        this.loop = loop;
        this.link = network.connect(address, this);
        link.onComplete(this::keepPinging, failure -> gone = true);
    }

    /** Whether new sessions need another. */
    boolean isGone() {
        return gone;
    }

    Future<Link> link() {
        return link;
    }

    /**
     * Limits the calls that return failed messages. A broker stops reading a connection that has too many in flight,
     * and would then miss its heartbeats.
     */
    Future<Void> whenAllowed(Supplier<Future<Void>> call) {
        Promise<Void> done = Promise.promise();
        waitingCalls.add(() -> call.get().onComplete(result -> {
            callsInFlight--;
            done.handle(result);
            startCalls();
        }));
        startCalls();
        return done.future();
    }

    private void startCalls() {
        if (!isStartingCalls) {
            isStartingCalls = true;
            while (callsInFlight < Fail.MAX_IN_FLIGHT && !waitingCalls.isEmpty()) {
                callsInFlight++;
                waitingCalls.remove().run();
            }
            isStartingCalls = false;
        }
    }

    /** Returns the session's id on this connection. */
    int add(SubscriptionSession session) {
        sessions.put(++lastId, session);
        return lastId;
    }

    void remove(int id) {
        sessions.remove(id);
        if (sessions.isEmpty()) {
            gone = true;
            link.onSuccess(Link::close);
        }
    }

    @Override
    public void onPush(Frame frame) {
        switch (Call.of(frame)) {
            case DELIVER ->
                tell(Call.read(frame, Deliver::read), Deliver::subscription, SubscriptionSession::onDeliver);
            case GRANT ->
                tell(Call.read(frame, QueueGrant.class), QueueGrant::subscription, SubscriptionSession::onGrant);
            case CONFIG ->
                tell(Call.read(frame, ConfigPush::read), ConfigPush::subscription, SubscriptionSession::onConfig);
            case REVOKE -> tell(Call.read(frame, Revoke.class), Revoke::subscription, SubscriptionSession::onRevoke);
            case ENDED -> tell(Call.read(frame, Ended.class), Ended::subscription, SubscriptionSession::onEnded);
            case DUMP_THREADS -> dumpThreads(Call.read(frame, ThreadDump.class).id());
            default -> {}
        }
    }

    @Override
    public void onClose(SluiceException why) {
        gone = true;
        List.copyOf(sessions.values()).forEach(session -> session.end(why));
    }

    private <T> void tell(T push, ToIntFunction<T> id, BiConsumer<SubscriptionSession, T> handler) {
        SubscriptionSession session = sessions.get(id.applyAsInt(push));
        if (session != null) {
            handler.accept(session, push);
        }
    }

    /** A ping that goes unanswered closes the link, as any request does. */
    private void keepPinging(Link open) {
        loop.after(PING_INTERVAL_MS, () -> {
            if (open.isOpen()) {
                open.call(Call.PING, Body.EMPTY);
                keepPinging(open);
            }
        });
    }

    /** Not on a worker: an operator asks just when the application's threads are all stuck. */
    private void dumpThreads(int id) {
        link.onSuccess(open -> open.tell(Call.THREADS, new ThreadDump(id, StackTraces.of(Thread.getAllStackTraces()))));
    }
}
