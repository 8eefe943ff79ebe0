package io.sluice.broker.gateway;

import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.TransactionService;
import io.sluice.broker.operate.LocalMaster;
import io.sluice.broker.operate.LocalMasters;
import io.sluice.broker.session.BrokerLoop;
import io.sluice.cluster.MasterNode;
import io.sluice.cluster.MasterRetry;
import io.sluice.cluster.NotMasterException;
import io.sluice.cluster.RouteTable;
import io.sluice.model.Text;
import io.vertx.core.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Links clients to the brokers in this process by calls, and to any other over the event bus. */
public final class NodeGateway implements Gateway {
    /** {@code master} is a {@link LocalMaster} or a {@link MasterNode}. */
    private record Open(Object master, OwnedLink link) {}

    private final LocalMasters masters;
    private final RouteTable routes;
    private final Context context;
    private final MasterRetry retry;

    public NodeGateway(LocalMasters masters, RouteTable routes, Context context) {
        this.masters = masters;
        this.retry = new MasterRetry(routes.serving(), context.owner());
        this.routes = routes;
        this.context = context;
    }

    @Override
    public Links connect(
            CallerContext caller, Description client, BiConsumer<String, TransactionService.Check> checker) {
        return new ClientLinks(caller, client, checker);
    }

    /** As in {@link Open}; null if there is none. */
    private @Nullable Object masterOf(String broker) {
        LocalMaster here = masters.find(broker);
        return here != null ? here : routes.serving().findMaster(broker);
    }

    private final class ClientLinks implements Links {
        private final CallerContext caller;
        private final BiConsumer<String, TransactionService.Check> checker;
        private final Map<String, Open> links = new HashMap<>();
        private final Map<String, FailoverLink> following = new HashMap<>();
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
            if (current(broker) == null) {
                throw NotMasterException.of(Text.quote(broker));
            }
            return following.computeIfAbsent(
                    broker, name -> new FailoverLink(name, () -> current(name), retry, caller));
        }

        private @Nullable BrokerLink current(String broker) {
            Object master = masterOf(broker);
            Open open = links.get(broker);
            if (open != null && open.master().equals(master)) {
                return open.link();
            }
            if (open != null) {
                dropStale();
                return current(broker); // those that heard of the failures may have opened the next link
            }
            if (master == null || !caller.isOpen()) {
                return null;
            }
            Consumer<TransactionService.Check> ask = check -> checker.accept(broker, check);
            OwnedLink link = master instanceof MasterNode node
                    ? new RemoteLink(node, caller, client.id(), ask)
                    : new LocalLink(BrokerLoop.of((LocalMaster) master, routes, context), caller, ask);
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
                    Optional.ofNullable(following.get(broker))
                            .ifPresent(link -> link.sends().forgetLink());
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
