package io.sluice.broker.gateway;

import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.SessionFactory;
import io.sluice.broker.operate.LocalMaster;
import io.sluice.broker.session.BrokerLoop;
import io.sluice.cluster.RouteTable;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.security.Guard;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.Language;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Keeps the sessions of other nodes' clients with one of this node's brokers, on one event loop and for one term. */
public final class LinkHost {
    /** A node that has died closes nothing. */
    private static final long CLOSE_AFTER_MS = 3 * LinkCall.POLL_MS;

    private static final class Hosted {
        final ForwardedCaller caller;
        final LocalLink link;
        long heardAtMs;

        Hosted(ForwardedCaller caller, LocalLink link) {
            this.caller = caller;
            this.link = link;
            caller.closed().onComplete(done -> link.close());
        }
    }

    private final SessionFactory broker;
    private final Guard guard;
    private final Context context;
    private final Map<LinkCall.Origin, Hosted> hosted = new HashMap<>();

    private LinkHost(LocalMaster master, SessionFactory broker, Guard guard, Context context) {
        this.broker = broker;
        this.guard = guard;
        this.context = context;
        long timer = context.owner().setPeriodic(LinkCall.POLL_MS, tick -> closeSilent());
        master.onEnd(context, () -> {
            context.owner().cancelTimer(timer);
            List.copyOf(hosted.keySet()).forEach(this::close);
        });
    }

    /** Call it from the verticle that owns the context. */
    public static LinkHost of(LocalMaster master, RouteTable routes, Guard guard, Context context) {
        SessionFactory sessions = BrokerLoop.of(master, routes, context);
        return master.serviceOn(context, LinkHost.class, () -> new LinkHost(master, sessions, guard, context));
    }

    BrokerLink of(LinkCall.Origin origin) {
        return find(origin).link;
    }

    /** For a send. It is answered only once the client may go on, which is how a quota slows it down. */
    <T> Future<T> paced(LinkCall.Origin origin, Function<BrokerLink, Future<T>> send) {
        Hosted client;
        try {
            client = find(origin);
        } catch (SluiceException refusal) {
            return Future.failedFuture(SendFailure.notStored(refusal));
        }
        Future<T> sent = send.apply(client.link);
        return client.caller.whenResumed().compose(resumed -> sent);
    }

    Future<LinkCall.Checks> poll(LinkCall.Poll call) {
        Hosted client = find(call.origin());
        client.link.describe(call.client());
        return client.caller.poll();
    }

    Future<LinkCall.Done> close(LinkCall.Origin origin) {
        Optional.ofNullable(hosted.remove(origin)).ifPresent(client -> client.caller.close());
        return Future.succeededFuture(new LinkCall.Done());
    }

    private Hosted find(LinkCall.Origin origin) {
        Hosted client = hosted.get(origin);
        if (client == null) {
            if (hosted.size() >= HeapLimit.CONNECTIONS.max()) {
                throw ErrorCode.LIMIT_REACHED.exception(
                        "There is no room for this client: " + HeapLimit.CONNECTIONS.describe());
            }

            ForwardedCaller caller = new ForwardedCaller(origin, guard, context);
            client = new Hosted(caller, new LocalLink(broker, caller, caller::ask));
            // A call may overtake the first poll.
            client.link.describe(new Gateway.Description(origin.clientId(), Language.OTHER, "", List.of(), Map.of()));
            hosted.put(origin, client);
        }
        client.heardAtMs = MonotonicClock.nowMs();
        return client;
    }

    private void closeSilent() {
        long heardByMs = MonotonicClock.nowMs() - CLOSE_AFTER_MS;
        hosted.entrySet().stream()
                .filter(each -> each.getValue().heardAtMs < heardByMs)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::close);
    }
}
