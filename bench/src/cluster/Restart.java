package cluster;

import io.sluice.client.SluiceClient;
import java.util.List;

/** A producer with the default options keeps sending while one node is stopped or killed, and started again. */
final class Restart {
    private static final Report.Table TABLE = new Report.Table(
            "A Sluice producer while one of three brokers restarts",
            1,
            "Stopped by",
            "Sends",
            "Failed",
            "Longest pause",
            "Slowest send",
            "Lost",
            "Stored twice");
    private static final int STEADY_SENDS_A_BROKER = 1000;

    private Restart() {}

    static void run(Nodes nodes, Report report) throws Exception {
        for (String signal : List.of("TERM", "KILL")) {
            for (boolean leader : List.of(false, true)) {
                String what = "SIG" + signal + " to " + (leader ? "the leader" : "a follower");
                Traffic.Result result = restart(nodes, nodes.pick(leader), signal, signal + "-" + leader);
                report.row(
                        TABLE,
                        what,
                        result.sent(),
                        result.failed(),
                        result.longestPause(),
                        result.slowestSend(),
                        result.lost(),
                        result.duplicates());
                report.expect(result.failed() == 0, "sends failed after " + what);
                report.expect(result.lost() + result.duplicates() == 0, "messages were lost or doubled after " + what);
            }
        }
    }

    private static Traffic.Result restart(Nodes nodes, NodeProcess victim, String signal, String topic)
            throws Exception {
        try (SluiceClient client = SluiceClient.create(nodes.nameServers())) {
            Traffic traffic = new Traffic(client, topic);
            traffic.awaitMore(victim.broker(), STEADY_SENDS_A_BROKER);
            traffic.beginTiming();
            victim.signal(signal);
            victim.startAgain();
            traffic.awaitMore(victim.broker(), STEADY_SENDS_A_BROKER);
            return traffic.finish();
        }
    }
}
