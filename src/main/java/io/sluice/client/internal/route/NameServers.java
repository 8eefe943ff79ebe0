package io.sluice.client.internal.route;

import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.FindRoute;
import io.sluice.wire.call.RouteAnswer;
import io.sluice.wire.call.RouteChanged;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The connections to the name servers. A client starts at a random one, and stays with it while it answers. */
final class NameServers {
    /** A name server answers from memory, so one that takes longer is not worth waiting for. */
    private static final long MAX_WAIT_MS = 3_000;

    /** Receives the name servers' notifications. */
    interface Listener {
        void onChanged(String topic);

        /** It has forgotten which routes this client watches. */
        void onLost(Address server);
    }

    /** The route is null, and {@code missing} says so, if that server knows no such topic. */
    record Answer(
            Address server,
            @Nullable TopicRoute route,
            @Nullable SluiceException missing) {}

    private final Network network;
    private final List<Address> addresses;
    private final Listener listener;

    /** The links that have answered, and have no ping in flight. */
    private final Map<Address, Link> quiet = new HashMap<>();

    private int preferred;

    NameServers(Network network, List<Address> addresses, Listener listener) {
        this.listener = listener;
        this.network = network;
        this.addresses = addresses;
        this.preferred = ThreadLocalRandom.current().nextInt(addresses.size());
    }

    /** The first answer, asking one after another from {@code first}, or else from the preferred one. */
    Future<Answer> find(String topic, @Nullable Address first) {
        int from = first == null ? preferred : addresses.indexOf(first);
        return Failover.ask(addresses, from, address -> ask(address, topic))
                .andThen(answer -> {
                    if (answer.succeeded() && !answer.result().server().equals(addresses.get(from))) {
                        prefer(answer.result().server());
                    }
                })
                .recover(this::explain);
    }

    /** Asks all but one at once, and passes on each answer as it comes, so that a frozen one delays nothing. */
    void askOthers(String topic, Address except, Handler<Answer> onAnswer) {
        addresses.stream()
                .filter(address -> !address.equals(except))
                .forEach(address -> ask(address, topic).onSuccess(onAnswer));
    }

    void prefer(Address server) {
        preferred = addresses.indexOf(server);
    }

    /** A frozen name server looks like one that has no news, until a ping goes unanswered and closes its link. */
    void ping() {
        Map<Address, Link> due = Map.copyOf(quiet);
        quiet.clear();
        due.forEach((address, link) ->
                link.call(Call.PING, Body.EMPTY, in -> link, MAX_WAIT_MS).onSuccess(open -> quiet.put(address, open)));
    }

    /** Completes as soon as any answers. */
    Future<?> pingAll() {
        return Future.any(addresses.stream()
                        .map(address -> network.shared(address, new Notices(address))
                                .compose(link -> link.call(Call.PING, Body.EMPTY, in -> link, MAX_WAIT_MS)))
                        .toList())
                .recover(this::explain);
    }

    private <T> Future<T> explain(Throwable failure) {
        return Future.failedFuture(Failover.isTemporary(failure) ? noneAnswered(failure) : failure);
    }

    private Future<Answer> ask(Address address, String topic) {
        return network.shared(address, new Notices(address))
                .compose(link -> link.call(Call.FIND_ROUTE, new FindRoute(topic), RouteAnswer::read, MAX_WAIT_MS)
                        .map(found -> new Answer(address, found.route(), null))
                        .recover(failure -> answerIfMissing(address, SluiceException.from(failure)))
                        .andThen(answer -> {
                            if (link.isOpen()) {
                                quiet.put(address, link);
                            }
                        }));
    }

    private static Future<Answer> answerIfMissing(Address server, SluiceException failure) {
        return failure.code() == ErrorCode.NO_SUCH_TOPIC
                ? Future.succeededFuture(new Answer(server, null, failure))
                : Future.failedFuture(failure);
    }

    private SluiceException noneAnswered(Throwable last) {
        return ErrorCode.UNAVAILABLE.exception(
                "No name server of %s answered. %s".formatted(addresses, last.getMessage()), last);
    }

    /** A name server says when a route that it gave has changed, for as long as the connection lasts. */
    private final class Notices implements Link.Listener {
        private final Address server;

        Notices(Address server) {
            this.server = server;
        }

        @Override
        public void onPush(Frame push) {
            if (Call.of(push) == Call.ROUTE_CHANGED) {
                listener.onChanged(Call.read(push, RouteChanged.class).topic());
            }
        }

        @Override
        public void onClose(SluiceException why) {
            quiet.remove(server);
            if (addresses.get(preferred).equals(server)) {
                preferred = (preferred + 1) % addresses.size();
            }
            listener.onLost(server);
        }
    }
}
