package io.sluice.cli.demo;

import io.sluice.catalog.ReplicaSet;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.Credentials;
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
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.ReplicationView;
import io.sluice.ops.view.RouteView;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Shows a topic outliving one of three nodes, and its disk. Every wait ends at a signal, so that it can clean up. */
final class ClusterDemo {
    private static final String TOPIC = "orders";
    private static final String VICTIM = "broker-b";
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final long TICK_MS = 10;
    /** A round of sends goes on until each broker has stored this many. */
    private static final int SHARE = 25;

    private final Output out = new Output();
    private final ScratchCluster cluster;
    private final AdminClient admin;
    private final StopSignal stop;

    private ClusterDemo(ScratchCluster cluster, StopSignal stop) {
        this.cluster = cluster;
        this.admin = new AdminClient(cluster.admin(), Credentials.NONE);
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
            loseNode(traffic);
            refillNode(traffic);
            count(traffic);
        }
    }

    private void startNodes() throws IOException {
        say("1. Starting three nodes, each a process with a name server and a broker, on free ports.");
        Table table = new Table().row("NODE", "BROKER", "NAME SERVER", "PROCESS");
        for (String broker : ScratchCluster.BROKERS) {
            cluster.start(broker);
            table.row(nodeOf(broker), broker, cluster.namesrv(broker), cluster.pid(broker));
        }
        await("the nodes to start", cluster::isReady);
        await("the replicas to be in sync", this::isWhole);
        out.exhibit(table);
    }

    private void createTopic(SluiceClient client, DemoTraffic traffic) {
        say("2. Sending one message to '" + TOPIC + "', which does not exist yet. That puts it on all three brokers:");
        traffic.send();
        await("the first send", traffic, () -> traffic.acknowledged() == 1);
        await("the route", traffic, () -> online(route(client)).equals(ScratchCluster.BROKERS));
        out.exhibit(TopicTables.route(RouteView.of(route(client))));
        say("   A producer now keeps sending, and a consumer keeps reading. Each node has a replica of every broker:");
        sendRound(traffic);
    }

    private void loseNode(DemoTraffic traffic) {
        say("3. Killing " + nodeOf(VICTIM) + " without warning, as kill -9 does, and deleting its data.");
        long killedAtMs = MonotonicClock.nowMs();
        cluster.kill(VICTIM);
        cluster.wipe(VICTIM);
        traffic.beginRound();
        sendUntil("another node to serve " + VICTIM, traffic, () -> traffic.storedOn(VICTIM) > 0);
        say("   After %s ms %s stored messages again. The other two nodes serve all three brokers:"
                .formatted(MonotonicClock.nowMs() - killedAtMs, VICTIM));
        sendRound(traffic);
    }

    private void refillNode(DemoTraffic traffic) throws IOException {
        say("4. Starting %s again, empty. It copies all three logs, and %s returns to it:"
                .formatted(nodeOf(VICTIM), VICTIM));
        cluster.start(VICTIM);
        sendUntil(nodeOf(VICTIM) + " to be refilled", traffic, () -> cluster.isReady(VICTIM) && isWhole());
        sendRound(traffic);
    }

    private void count(DemoTraffic traffic) {
        say("5. Reading the topic from its beginning with a new group, and looking for each acknowledged message:");
        await(
                "every message to arrive",
                traffic,
                () -> traffic.acknowledged() == traffic.sent() && traffic.received() == traffic.sent());
        traffic.readAgain();
        await("the new group to read every message", traffic, () -> traffic.found() == traffic.acknowledged());
        out.exhibit(new Table()
                .row("sent", traffic.sent())
                .row("acknowledged", traffic.acknowledged())
                .row("received meanwhile", traffic.received())
                .row("still there", traffic.found()));
    }

    private void sendRound(DemoTraffic traffic) {
        traffic.beginRound();
        sendUntil(
                "sends to reach every broker",
                traffic,
                () -> ScratchCluster.BROKERS.stream().allMatch(broker -> traffic.storedOn(broker) >= SHARE));

        Table table = new Table().row("BROKER", "MASTER", "IN SYNC", "NEW MESSAGES");
        replications()
                .forEach((broker, replication) -> table.row(
                        broker,
                        nodeAt(replication.master()),
                        inSync(replication).stream().map(this::nodeAt).sorted().toList(),
                        traffic.storedOn(broker)));
        table.printTo(out, "   ");
        say("   The consumer has received %s of the %s sent so far.".formatted(traffic.received(), traffic.sent()));
        say("");
    }

    /** Whether every broker is in sync on every node, and has its master on its own. */
    private boolean isWhole() {
        Map<String, ReplicationView> all = replications();
        return ScratchCluster.BROKERS.stream().allMatch(broker -> {
            ReplicationView replication = all.get(broker);
            return replication != null
                    && cluster.address(broker).equals(replication.master())
                    && inSync(replication).size() == ScratchCluster.BROKERS.size();
        });
    }

    /** By broker, as the first node has them. */
    private Map<String, ReplicationView> replications() {
        Map<String, ReplicationView> all = new TreeMap<>();
        for (BrokerView broker : admin.all("/brokers", BrokerView.class)) {
            all.put(broker.name(), Objects.requireNonNull(broker.replication()));
        }
        return all;
    }

    private String nodeAt(@Nullable String address) {
        return ScratchCluster.BROKERS.stream()
                .filter(broker -> cluster.address(broker).equals(address))
                .map(ClusterDemo::nodeOf)
                .findAny()
                .orElse("-");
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

    private static String nodeOf(String broker) {
        return broker.replace("broker", "node");
    }

    private static List<String> inSync(ReplicationView replication) {
        return replication.replicas().stream()
                .filter(replica -> replica.standing() == ReplicaSet.Standing.IN_SYNC)
                .map(ReplicationView.Replica::node)
                .toList();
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
