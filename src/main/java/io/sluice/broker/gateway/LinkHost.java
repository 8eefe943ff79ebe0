package io.sluice.broker.gateway;

import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.SessionFactory;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the sessions of other nodes' clients with this node's broker, on one event loop. */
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

    private final Supplier<SessionFactory> newBroker;
    private final Guard guard;
    private final Context context;
    private final Map<LinkCall.Origin, Hosted> hosted = new HashMap<>();
    private @Nullable SessionFactory broker;

    /** Call it from the verticle that owns the context. {@code newBroker} is called when the first client comes. */
    public LinkHost(Supplier<SessionFactory> newBroker, Guard guard, Context context) {
        this.newBroker = newBroker;
        this.guard = guard;
        this.context = context;
        context.owner().setPeriodic(LinkCall.POLL_MS, tick -> closeSilent());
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
            if (broker == null) {
                broker = newBroker.get();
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
