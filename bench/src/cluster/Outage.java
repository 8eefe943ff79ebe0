package cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What each kind of client notices when one node of a default cluster is stopped, killed or frozen, and comes back.
 * It is a bad case: the node leads the catalog, it is first in the clients' lists, and RocketMQ's clients have just
 * got their routes.
 */
final class Outage {
    private static final Report.Table SENDS = new Report.Table(
            "Producers while one of three replicated nodes is away",
            2,
            "Stopped by",
            "Producer",
            "Failed",
            "Sends",
            "Longest pause");
    private static final Report.Table CONSUMERS = new Report.Table(
            "Consumers meanwhile", 2, "Stopped by", "Consumer", "Longest pause of one broker's messages");
    private static final Report.Table MEMORY =
            new Report.Table("Resident memory in MiB", 1, "When", "First node", "Second", "Third");
    private static final Duration SETTLE_FOR = Duration.ofSeconds(5);
    private static final Duration MAX_PLANNED_PAUSE = Duration.ofSeconds(3);

    /** Longer than RocketMQ's clients keep a route. */
    private static final Duration AWAY_FOR = Duration.ofSeconds(40);

    private Outage() {}

    static void run(Nodes nodes, Report report) throws Exception {
        nodes.awaitMastersOnOwnNodes();
        Thread.sleep(SETTLE_FOR.toMillis());
        reportMemory(nodes, "Idle", report);
        for (String signal : List.of("TERM", "KILL", "STOP")) {
            NodeProcess victim = nodes.pick(true);
            String topic = "outage-" + signal;
            victim.call("POST", "topics", "{\"name\":\"" + topic + "\",\"queues\":1}");
            String nameServers = Stream.concat(Stream.of(victim), nodes.without(victim).stream())
                    .map(NodeProcess::namesrv)
                    .collect(Collectors.joining(";"));
            try (EveryClient clients = new EveryClient(nameServers, topic)) {
                Wait.until("every client to work", clients::allWork);
                Thread.sleep(SETTLE_FOR.toMillis());
                reportMemory(nodes, "Under load, before SIG" + signal, report);
                clients.tallies().forEach(Tally::restart);
                interrupt(victim, signal);
                nodes.awaitMastersOnOwnNodes();
                long backNs = System.nanoTime();
                Thread.sleep(SETTLE_FOR.toMillis());
                Wait.until(
                        "every client to resume",
                        () -> clients.tallies().stream().allMatch(tally -> tally.allSucceededSince(backNs)));
                reportClients(clients, signal, report);
            }
        }
    }

    private static void interrupt(NodeProcess victim, String signal) throws Exception {
        long signalledNs = victim.signal(signal);
        if (signal.equals("TERM")) {
            victim.awaitEnd();
            Report.progress("the node stopped "
                    + Duration.ofNanos(System.nanoTime() - signalledNs).toSeconds() + " s after SIGTERM");
        } else {
            Thread.sleep(AWAY_FOR.toMillis());
        }
        if (signal.equals("STOP")) {
            victim.signal("CONT");
        } else {
            victim.startAgain();
        }
    }

    private static void reportClients(EveryClient clients, String signal, Report report) throws Exception {
        String what = "SIG" + signal;
        boolean isPlanned = signal.equals("TERM");
        // The pauses are read first, since the end of the sends would count as one.
        clients.consumers.forEach((name, tally) -> {
            Duration pause = tally.longestPause();
            report.row(CONSUMERS, what, name, pause);
            if (isPlanned) {
                report.expectUnder(MAX_PLANNED_PAUSE, pause, "the pause of " + name + " after " + what);
            }
        });
        Map<String, Duration> pauses = new LinkedHashMap<>();
        clients.producers.forEach((name, tally) -> pauses.put(name, tally.longestPause()));
        clients.stopSending();
        clients.producers.forEach((name, tally) -> {
            report.row(SENDS, what, name, tally.failed(), tally.outcomes(), pauses.get(name));
            report.expect(!isPlanned || tally.failed() == 0, "sends failed after " + what + ": " + name);
        });
    }

    private static void reportMemory(Nodes nodes, String when, Report report) throws IOException {
        List<Object> cells = new ArrayList<>(List.of(when));
        for (NodeProcess node : nodes.all()) {
            cells.add(node.residentMib());
        }
        report.row(MEMORY, cells.toArray());
    }
}
