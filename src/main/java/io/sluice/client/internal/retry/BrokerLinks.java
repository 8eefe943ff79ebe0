package io.sluice.client.internal.retry;

import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.client.internal.route.RouteWatcher;
import io.sluice.client.internal.route.Routes;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection to each broker's master, by the broker's name, made when it is needed. */
public final class BrokerLinks implements RouteWatcher {
    private record Connected(Address address, Future<Link> link) {}

    private final Network network;
    private final Routes routes;
    private final Map<String, Connected> byBroker = new HashMap<>();
    private final Map<Call, BiConsumer<String, Frame>> listeners = new EnumMap<>(Call.class);
    private Runnable onChange = () -> {};

    public BrokerLinks(Network network, Routes routes) {
        this.network = network;
        this.routes = routes;
    }

    /**
     * Before any link is made. The listener is given the broker's name, and a frame whose body is valid only during the
     * call.
     */
    public void onPush(Call call, BiConsumer<String, Frame> listener) {
        listeners.put(call, listener);
    }

    /** The brokers that are online. */
    public Future<List<BrokerRoute>> brokers() {
        routes.of(Names.ON_EVERY_BROKER).watch(this);
        return routes.of(Names.ON_EVERY_BROKER).get().transform(found -> {
            if (found.failed()) {
                String reason = "The brokers cannot be listed. " + found.cause().getMessage();
                return Future.failedFuture(ErrorCode.UNAVAILABLE.exception(reason));
            }
            return Future.succeededFuture(found.result().brokers().stream()
                    .filter(each -> each.master() != null)
                    .toList());
        });
    }

    /** If this fails, nothing has been sent. */
    public Future<Link> to(String broker) {
        return brokers()
                .compose(online -> connect(broker, masterOf(broker, online)))
                .onFailure(failure -> routes.of(Names.ON_EVERY_BROKER).refresh());
    }

    /** A master that has been replaced may be frozen, and would keep its callers waiting. */
    @Override
    public void onRoute(@Nullable TopicRoute route) {
        for (BrokerRoute broker : route == null ? List.<BrokerRoute>of() : route.brokers()) {
            Connected known = byBroker.get(broker.broker());
            if (known != null && broker.master() != null && !known.address.equals(broker.master())) {
                byBroker.remove(broker.broker());
                known.link.onSuccess(Link::close);
            }
        }
        onChange.run();
    }

    /** It runs when a broker comes, goes or moves. */
    void onChange(Runnable listener) {
        onChange = listener;
    }

    private Future<Link> connect(String broker, Address address) {
        Connected known = byBroker.get(broker);
        if (known != null && isUsable(known.link)) {
            return known.link;
        }
        Future<Link> link = network.connect(address, new Link.Listener() {
            @Override
            public void onPush(Frame push) {
                BiConsumer<String, Frame> listener = listeners.get(Call.of(push));
                if (listener != null) {
                    listener.accept(broker, push);
                }
            }

            @Override
            public void onClose(SluiceException why) {
                // The next caller connects again.
            }
        });
        byBroker.put(broker, new Connected(address, link));
        return link;
    }

    private static boolean isUsable(Future<Link> link) {
        return !link.isComplete() || (link.succeeded() && link.result().isOpen());
    }

    private static Address masterOf(String broker, List<BrokerRoute> online) {
        return online.stream()
                .filter(each -> each.broker().equals(broker))
                .flatMap(each -> Stream.ofNullable(each.master()))
                .findAny()
                .orElseThrow(() -> ErrorCode.UNAVAILABLE.exception("The broker " + broker + " is offline."));
    }
}
