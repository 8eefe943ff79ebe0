package cluster;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;

/** From a signal to a broker until no other name server gives it to RocketMQ's client. */
final class Failure {
    private static final Report.Table TABLE = new Report.Table(
            "How long a failed broker stays in the routes",
            2,
            "Broker",
            "Failure",
            "Rounds",
            "Median",
            "Longest",
            "Healthy brokers dropped");
    private static final Duration TARGET = Duration.ofSeconds(5);
    private static final Duration ASK_EVERY = Duration.ofMillis(10);
    private static final Duration ASK_SELDOM = Duration.ofMillis(250);
    private static final int LEASE_RENEWAL_MS = 500;

    private Failure() {}

    static void onSluice(Nodes nodes, int rounds, Report report) throws Exception {
        for (String signal : List.of("KILL", "STOP")) {
            for (boolean leader : List.of(false, true)) {
                measure(nodes, signal, leader, rounds, report);
            }
        }
    }

    private static void measure(Nodes nodes, String signal, boolean leader, int rounds, Report report)
            throws Exception {
        Timings stays = new Timings();
        long drops = 0;
        for (int round = 0; round < rounds; round++) {
            NodeProcess victim = nodes.pick(leader);
            long dropsBefore = nodes.dropsBeside(victim);
            stays.add(fail(nodes, victim, signal));
            drops += nodes.dropsBeside(victim) - dropsBefore;
        }
        String what = "SIG" + signal + " to " + (leader ? "the leader" : "a follower");
        report.row(TABLE, "Sluice", what, stays.count(), stays.median(), stays.max(), drops);
        report.expectUnder(TARGET, stays.max(), "the longest stay after " + what);
        report.expect(drops == 0, "a healthy broker left the routes after " + what);
    }

    /** Kills two brokers and freezes the third. The result completes when that one has gone too, and all is stopped. */
    static Future<?> onRocketMq(RocketMq peer, Report report) throws Exception {
        StockClient client = new StockClient(peer.namesrv());
        Timings killed = Timings.measure(0, 2, number -> {
            String broker = Site.BROKERS.get(number);
            checkRouted(broker, List.of(client));
            return untilGone(broker, List.of(client), peer.signal("KILL", broker), ASK_EVERY);
        });
        report.row(TABLE, "RocketMQ", "SIGKILL", killed.count(), killed.median(), killed.max(), "");

        String last = Site.BROKERS.get(2);
        checkRouted(last, List.of(client));
        long frozenAtNs = peer.signal("STOP", last);
        FutureTask<?> frozen = new FutureTask<>(() -> {
            try (peer;
                    client) {
                Duration stay = Duration.ofNanos(untilGone(last, List.of(client), frozenAtNs, ASK_SELDOM));
                report.row(TABLE, "RocketMQ", "SIGSTOP", 1, stay, stay, "");
                return stay;
            }
        });
        new Thread(frozen, "frozen-rocketmq").start();
        return frozen;
    }

    private static long fail(Nodes nodes, NodeProcess victim, String signal) throws Exception {
        List<NodeProcess> others = nodes.without(victim);
        long stayNs;
        try (StockClient first = new StockClient(others.get(0).namesrv());
                StockClient second = new StockClient(others.get(1).namesrv())) {
            List<StockClient> clients = List.of(first, second);
            // Or every signal might fall at the same point between two renewals.
            Thread.sleep(ThreadLocalRandom.current().nextInt(LEASE_RENEWAL_MS));
            checkRouted(victim.broker(), clients);
            stayNs = untilGone(victim.broker(), clients, victim.signal(signal), ASK_EVERY);
        }
        if (signal.equals("STOP")) {
            victim.signal("CONT");
        } else {
            victim.startAgain();
        }
        nodes.awaitWhole();
        return stayNs;
    }

    private static void checkRouted(String broker, List<StockClient> clients) throws Exception {
        for (StockClient client : clients) {
            if (!client.routedBrokers(StockClient.TEMPLATE).contains(broker)) {
                throw new IllegalStateException(broker + " left the routes before anything was done to it");
            }
        }
    }

    private static long untilGone(String broker, List<StockClient> clients, long sinceNs, Duration every)
            throws Exception {
        for (StockClient client : clients) {
            Wait.until(
                    broker + " to leave",
                    every,
                    () -> !client.routedBrokers(StockClient.TEMPLATE).contains(broker));
        }
        return System.nanoTime() - sinceNs;
    }
}
