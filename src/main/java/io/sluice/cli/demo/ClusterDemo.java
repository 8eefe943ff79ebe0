package io.sluice.cli.demo;

import io.sluice.cli.table.TopicTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.StopSignal;
import io.sluice.cli.terminal.Table;
import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.BrokerRoute;
import io.sluice.model.TopicRoute;
import io.sluice.ops.view.RouteView;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Shows a topic on three brokers outliving one of them. Every wait ends at a signal, so that it can clean up. */
final class ClusterDemo {
    private static final String TOPIC = "orders";
    private static final String VICTIM = "broker-b";
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final long TICK_MS = 10;
    /** A round of sends goes on until each running broker has stored this many. */
    private static final int SHARE = 25;

    private final Output out = new Output();
    private final ScratchCluster cluster;
    private final StopSignal stop;

    private ClusterDemo(ScratchCluster cluster, StopSignal stop) {
        this.cluster = cluster;
        this.stop = stop;
    }

    static int run(StopSignal stop) throws IOException {
        try (ScratchCluster cluster = new ScratchCluster()) {
            new ClusterDemo(cluster, stop).play();
        } catch (RuntimeException e) {
            if (!stop.isReceived()) {
                throw e;
            }
            System.err.println("sluice: Interrupted. The nodes have stopped, and their data is deleted.");
            return Exit.OK;
        }
        Output out = new Output();
        out.line("6. The nodes have stopped, and their data is deleted. To run your own, in three terminals:");
        Table commands = new Table();
        List.of("a", "b", "c").forEach(node -> commands.row("bin/sluice start -c conf/cluster/node-" + node + ".conf"));
        out.exhibit(commands);
        return Exit.OK;
    }

    private void play() throws IOException {
        startNodes();
        ClientOptions options = ClientOptions.of(cluster.nameServers()).closeTimeout(Duration.ZERO);
        try (SluiceClient client = SluiceClient.create(options);
                DemoTraffic traffic = new DemoTraffic(client, TOPIC, PATIENCE)) {
            createTopic(client, traffic);
            killBroker(client, traffic);
            restartBroker(client, traffic);
            count(traffic);
        }
    }

    private void startNodes() throws IOException {
        say("1. Starting three nodes, each a process with a name server and a broker, on free ports.");
        Table table = new Table().row("BROKER", "NAME SERVER", "PROCESS");
        for (String broker : ScratchCluster.BROKERS) {
            cluster.start(broker);
            table.row(broker, cluster.namesrv(broker), cluster.pid(broker));
        }
        await("the nodes to start", cluster::isReady);
        out.exhibit(table);
    }

    private void createTopic(SluiceClient client, DemoTraffic traffic) {
        say("2. Sending one message to '" + TOPIC + "', which does not exist yet. That puts it on all three brokers:");
        traffic.send();
        await("the first send", traffic, () -> traffic.acknowledged() == 1);
        await("the route", traffic, () -> online(route(client)).equals(ScratchCluster.BROKERS));
        out.exhibit(TopicTables.route(RouteView.of(route(client))));
        say("   A producer now keeps sending, and a consumer keeps reading:");
        sendRound(client, traffic);
    }

    private void killBroker(SluiceClient client, DemoTraffic traffic) {
        say("3. Killing " + VICTIM + " without warning, as kill -9 does.");
        long killedAtMs = MonotonicClock.nowMs();
        cluster.kill(VICTIM);
        traffic.beginRound();
        // The route that is shown is the one that was waited for: asked again, another name server may still list it.
        AtomicReference<TopicRoute> seen = new AtomicReference<>(route(client));
        sendUntil(
                VICTIM + " to leave the route",
                traffic,
                () -> !online(seen.updateAndGet(old -> route(client))).contains(VICTIM));
        say("   It left the route after %s ms. Meanwhile the others took the sends:"
                .formatted(MonotonicClock.nowMs() - killedAtMs));
        showRoute(Objects.requireNonNull(seen.get()), traffic);
    }

    private void restartBroker(SluiceClient client, DemoTraffic traffic) throws IOException {
        say("4. Starting " + VICTIM + " again on its data. It returns to the route, and the producer uses it:");
        cluster.start(VICTIM);
        sendUntil(
                VICTIM + " to return",
                traffic,
                () -> cluster.isReady(VICTIM) && online(route(client)).contains(VICTIM));
        sendRound(client, traffic);
    }

    private void count(DemoTraffic traffic) {
        await(
                "every message to arrive",
                traffic,
                () -> traffic.acknowledged() == traffic.sent() && traffic.received() == traffic.sent());
        say("5. No send failed, and the consumer received every message.");
        out.exhibit(new Table()
                .row("sent", traffic.sent())
                .row("acknowledged", traffic.acknowledged())
                .row("received", traffic.received()));
    }

    private void sendRound(SluiceClient client, DemoTraffic traffic) {
        traffic.beginRound();
        sendUntil(
                "sends to reach every broker",
                traffic,
                () -> ScratchCluster.BROKERS.stream().allMatch(broker -> traffic.storedOn(broker) >= SHARE));
        showRoute(route(client), traffic);
    }

    private void showRoute(TopicRoute route, DemoTraffic traffic) {
        Table table = new Table().row("BROKER", "ADDRESS", "QUEUES", "NEW MESSAGES");
        for (BrokerRoute on : route.brokers()) {
            String address = Objects.toString(on.master(), "offline");
            table.row(on.broker(), address, on.queues().writeQueues(), traffic.storedOn(on.broker()));
        }
        table.printTo(out, "   ");
        say("   The consumer has received %s of the %s sent so far.".formatted(traffic.received(), traffic.sent()));
        say("");
    }

    private void sendUntil(String what, DemoTraffic traffic, BooleanSupplier done) {
        await(what, traffic, () -> {
            traffic.send();
            return done.getAsBoolean();
        });
    }

    private void await(String what, DemoTraffic traffic, BooleanSupplier done) {
        await(what, () -> {
            traffic.check();
            return done.getAsBoolean();
        });
    }

    private void await(String what, BooleanSupplier done) {
        long untilMs = MonotonicClock.nowMs() + PATIENCE.toMillis();
        while (!done.getAsBoolean()) {
            if (stop.isReceived() || MonotonicClock.nowMs() > untilMs) {
                throw new CommandFailure(Exit.FAILED, "The demo gave up waiting for " + what + ".");
            }
            Threads.pause(TICK_MS);
        }
    }

    private void say(String line) {
        out.line(line);
        out.flush();
    }

    private static List<String> online(TopicRoute route) {
        return route.brokers().stream()
                .filter(on -> on.master() != null)
                .map(BrokerRoute::broker)
                .toList();
    }

    private static TopicRoute route(SluiceClient client) {
        return client.route(TOPIC).await().atMost(PATIENCE);
    }
}
