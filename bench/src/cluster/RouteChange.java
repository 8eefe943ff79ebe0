package cluster;

import io.sluice.client.SluiceClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Adds a queue on each broker through one node, and waits for a client of the next node to have all three. */
final class RouteChange {
    private static final Report.Table TABLE = new Report.Table(
            "From a change over HTTP to a client of another node", 0, "Changes", "Median", "p99", "Longest");
    private static final Duration TARGET = Duration.ofMillis(100);
    private static final Duration LOOK_EVERY = Duration.ofNanos(500_000);
    private static final int WARM_UP = 300;
    private static final int MEASURED = 200;

    private RouteChange() {}

    static void run(Nodes nodes, Report report) throws Exception {
        List<SluiceClient> clients = nodes.all().stream()
                .map(node -> SluiceClient.create(node.namesrv()))
                .toList();
        try {
            for (int index = 0; index < clients.size(); index++) {
                clients.get(index).createTopic(topic(index), 1).await().atMost(Wait.PATIENCE);
            }
            Timings timings = Timings.measure(WARM_UP, MEASURED, number -> {
                int index = number % clients.size();
                return grow(nodes.get(index + 1), clients.get(index), topic(index), 2 + number / clients.size());
            });
            report.row(TABLE, timings.count(), timings.median(), timings.p99(), timings.max());
            report.expectUnder(TARGET, timings.p99(), "the p99 of a route change");
        } finally {
            clients.forEach(SluiceClient::close);
        }
    }

    private static long grow(NodeProcess through, SluiceClient client, String topic, int queues) throws Exception {
        long beganNs = System.nanoTime();
        CompletableFuture<String> answer = through.callAsync("PATCH", "topics/" + topic, "{\"queues\":" + queues + "}");
        Wait.until("a new route", LOOK_EVERY, () -> answer.isCompletedExceptionally() || has(client, topic, queues));
        long tookNs = System.nanoTime() - beganNs;
        answer.join();
        return tookNs;
    }

    /** This reads the client's cache, and asks no name server. */
    private static boolean has(SluiceClient client, String topic, int queues) {
        return client.route(topic).await().atMost(Wait.PATIENCE).brokers().stream()
                        .filter(on -> on.master() != null && on.queues().writeQueues() == queues)
                        .count()
                == Site.BROKERS.size();
    }

    private static String topic(int index) {
        return "growing-" + index;
    }
}
