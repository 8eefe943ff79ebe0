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
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;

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
            case DELIVER -> {
                Deliver deliver = Call.read(frame, Deliver::read);
                tell(deliver.subscription(), session -> session.onDeliver(deliver));
            }
            case GRANT -> {
                QueueGrant grant = Call.read(frame, QueueGrant.class);
                tell(grant.subscription(), session -> session.onGrant(grant));
            }
            case CONFIG -> {
                ConfigPush push = Call.read(frame, ConfigPush::read);
                tell(push.subscription(), session -> session.onConfig(push));
            }
            case REVOKE -> {
                Revoke revoke = Call.read(frame, Revoke.class);
                tell(revoke.subscription(), session -> session.onRevoke(revoke));
            }
            case ENDED -> {
                Ended ended = Call.read(frame, Ended.class);
                tell(ended.subscription(), session -> session.end(new SluiceException(ended.code(), ended.reason())));
            }
            default -> {}
        }
    }

    @Override
    public void onClose(SluiceException why) {
        gone = true;
        List.copyOf(sessions.values()).forEach(session -> session.end(why));
    }

    private void tell(int id, Consumer<SubscriptionSession> event) {
        SubscriptionSession session = sessions.get(id);
        if (session != null) {
            event.accept(session);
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
}
