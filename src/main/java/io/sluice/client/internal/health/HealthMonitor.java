package io.sluice.client.internal.health;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.route.Routes;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ClientHealth;
import io.sluice.model.ClientHealth.State;
import io.sluice.model.Names;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pings the name servers and the brokers, from when it is first asked until the client closes. Callers get the last
 * result, so a frozen server never makes a health check wait. It belongs to the client's loop.
 */
public final class HealthMonitor {
    private static final long PAUSE_MS = 1_000;
    private static final long ANSWER_WITHIN_MS = 3_000;

    /** A lookup may first wait for a frozen name server. */
    private static final long LIST_WITHIN_MS = 2 * ANSWER_WITHIN_MS;

    private static final ClientHealth CLOSED =
            new ClientHealth(State.CLOSED, List.of(Network.clientClosed().getMessage()));

    private final Loop loop;
    private final Routes routes;
    private final BrokerLinks links;
    private final Supplier<List<String>> subscriptionProblems;
    private final Promise<ClientHealth> first = Promise.promise();
    private @Nullable ClientHealth last;
    private boolean started;
    private boolean closed;

    public HealthMonitor(Loop loop, Routes routes, BrokerLinks links, Supplier<List<String>> subscriptionProblems) {
        this.loop = loop;
        this.routes = routes;
        this.links = links;
        this.subscriptionProblems = subscriptionProblems;
    }

    /** It never fails. */
    public Future<ClientHealth> get() {
        if (!started) {
            started = true;
            probe();
        }
        return last == null ? first.future() : Future.succeededFuture(last);
    }

    public void close() {
        publish(CLOSED);
        closed = true;
    }

    private void probe() {
        if (closed) {
            return;
        }
        Future<?> nameServer = within(ANSWER_WITHIN_MS, "No name server answered", routes.pingNameServers());
        Future<List<Future<?>>> brokers = within(
                        LIST_WITHIN_MS,
                        "The brokers were not listed",
                        routes.of(Names.ON_EVERY_BROKER).get())
                .map(route ->
                        route.brokers().stream().<Future<?>>map(this::ping).toList());
        Future.join(nameServer, brokers.compose(Future::join)).onComplete(all -> {
            publish(judge(nameServer, brokers));
            loop.after(PAUSE_MS, this::probe);
        });
    }

    private Future<?> ping(BrokerRoute broker) {
        Future<Void> answered = links.to(broker.broker()).compose(link -> link.call(Call.PING, Body.EMPTY));
        return within(ANSWER_WITHIN_MS, "It did not answer", answered)
                .recover(cause -> Future.failedFuture(broker.broker() + " cannot be reached. " + cause.getMessage()));
    }

    private ClientHealth judge(Future<?> nameServer, Future<List<Future<?>>> brokers) {
        List<Future<?>> pings = brokers.succeeded() ? brokers.result() : List.of();
        List<String> problems = new ArrayList<>();
        if (nameServer.failed() || brokers.failed()) {
            problems.add((nameServer.failed() ? nameServer : brokers).cause().getMessage());
        } else if (pings.isEmpty()) {
            problems.add("The cluster has no broker.");
        }
        pings.stream()
                .filter(Future::failed)
                .forEach(ping -> problems.add(ping.cause().getMessage()));
        problems.addAll(subscriptionProblems.get());
        if (pings.stream().noneMatch(Future::succeeded)) {
            return new ClientHealth(State.DISCONNECTED, problems);
        }
        return new ClientHealth(problems.isEmpty() ? State.CONNECTED : State.DEGRADED, problems);
    }

    private void publish(ClientHealth health) {
        if (!closed) {
            last = health;
            first.tryComplete(health);
        }
    }

    private <T> Future<T> within(long limitMs, String otherwise, Future<T> request) {
        Promise<T> answer = Promise.promise();
        request.onComplete(answer::tryComplete, answer::tryFail);
        loop.after(limitMs, () -> answer.tryFail(otherwise + " within " + limitMs + " ms."));
        return answer.future();
    }
}
