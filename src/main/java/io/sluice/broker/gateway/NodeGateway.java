package io.sluice.broker.gateway;

import io.sluice.broker.BrokerState;
import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.SessionFactory;
import io.sluice.broker.api.TransactionService;
import io.sluice.broker.session.BrokerLoop;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.vertx.core.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Links clients to the broker in this process by calls, and to any other over the event bus. */
public final class NodeGateway implements Gateway {
    /** {@code master} is the broker in this process, or else the other node's entry in the routes. */
    private record Open(Object master, OwnedLink link) {}

    private record Own(BrokerState state, SessionFactory sessions) {}

    private final Supplier<@Nullable BrokerState> ownBroker;
    private final RouteTable routes;
    private final Context context;
    private @Nullable Own own;

    /** {@code ownBroker} gives null while this node is not a master. */
    public NodeGateway(Supplier<@Nullable BrokerState> ownBroker, RouteTable routes, Context context) {
        this.ownBroker = ownBroker;
        this.routes = routes;
        this.context = context;
    }

    @Override
    public Links connect(
            CallerContext caller, Description client, BiConsumer<String, TransactionService.Check> checker) {
        return new ClientLinks(caller, client, checker);
    }

    /** As in {@link Open}; null if there is none. It lets go of a broker in this process that has stopped. */
    private @Nullable Object masterOf(String broker) {
        BrokerState state = ownBroker.get();
        if (state == null) {
            own = null;
        } else if (own == null || !own.state().store().equals(state.store())) {
            own = new Own(state, new BrokerLoop(state, routes, context));
        }
        return own != null && own.state().options().name().equals(broker)
                ? own.sessions()
                : routes.serving().findBroker(broker);
    }

    private final class ClientLinks implements Links {
        private final CallerContext caller;
        private final BiConsumer<String, TransactionService.Check> checker;
        private final Map<String, Open> links = new HashMap<>();
        private Description client;

        ClientLinks(CallerContext caller, Description client, BiConsumer<String, TransactionService.Check> checker) {
            this.caller = caller;
            this.client = client;
            this.checker = checker;
            caller.closed()
                    .onComplete(
                            done -> links.values().forEach(open -> open.link().close()));
        }

        @Override
        public BrokerLink to(String broker) {
            Object master = masterOf(broker);
            Open open = links.get(broker);
            if (open != null && open.master().equals(master)) {
                return open.link();
            }
            if (open != null) {
                dropStale();
                return to(broker); // those that heard of the failures may have opened the next link
            }
            if (master == null || !caller.isOpen()) {
                throw ErrorCode.UNAVAILABLE.exception("The broker " + Text.quote(broker) + " cannot be reached.");
            }
            Consumer<TransactionService.Check> ask = check -> checker.accept(broker, check);
            OwnedLink link = master instanceof LiveBroker live
                    ? new RemoteLink(live, caller, client.id(), ask)
                    : new LocalLink((SessionFactory) master, caller, ask);
            link.describe(client);
            links.put(broker, new Open(master, link));
            return link;
        }

        @Override
        public void dropStale() {
            for (String broker : List.copyOf(links.keySet())) {
                Open open = links.get(broker);
                if (open != null && !open.master().equals(masterOf(broker))) {
                    links.remove(broker);
                    open.link().abandon();
                }
            }
        }

        @Override
        public void describe(Description now) {
            if (!now.equals(client)) {
                client = now;
                links.values().forEach(open -> open.link().describe(now));
            }
        }
    }
}
