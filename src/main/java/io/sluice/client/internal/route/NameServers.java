package io.sluice.client.internal.route;

import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.FindRoute;
import io.sluice.wire.call.RouteAnswer;
import io.vertx.core.Future;
import java.util.List;

/** Asks the name servers in the order given, and stays with the one that last answered. */
final class NameServers {
    /** A name server answers from memory, so one that takes longer is not worth waiting for. */
    private static final long MAX_WAIT_MS = 3_000;

    private final Network network;
    private final List<Address> addresses;
    private final Link.Listener listener;
    private int preferred;

    NameServers(Network network, List<Address> addresses, Link.Listener listener) {
        this.listener = listener;
        this.network = network;
        this.addresses = addresses;
    }

    Future<TopicRoute> find(String topic) {
        return Failover.ask(addresses, preferred, address -> ask(address, topic))
                .recover(failure ->
                        Future.failedFuture(Failover.isTemporary(failure) ? noneAnswered(failure) : failure));
    }

    private Future<TopicRoute> ask(Address address, String topic) {
        return network.shared(address, listener)
                .compose(link -> link.call(Call.FIND_ROUTE, new FindRoute(topic), RouteAnswer::read, MAX_WAIT_MS))
                .map(RouteAnswer::route)
                .andThen(answer -> {
                    if (answer.succeeded() || !Failover.isTemporary(answer.cause())) {
                        preferred = addresses.indexOf(address);
                    }
                });
    }

    private SluiceException noneAnswered(Throwable last) {
        return new SluiceException(
                ErrorCode.UNAVAILABLE,
                "No name server of %s answered. %s".formatted(addresses, last.getMessage()),
                last);
    }
}
