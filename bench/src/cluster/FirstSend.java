package cluster;

import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import java.time.Duration;
import java.util.Locale;

/** One send to each of many new topics, one after another, from a client that is already connected. */
final class FirstSend {
    private static final Report.Table TABLE = new Report.Table(
            "The first send to a new topic", 2, "Broker", "Client", "Median", "p99", "Brokers that get the topic");
    private static final Duration TARGET = Duration.ofMillis(100);
    private static final int WARM_UP = 300;
    private static final int MEASURED = 200;
    private static final byte[] BODY = new byte[1024];

    private interface Sender {
        Object send(String topic) throws Exception;
    }

    private FirstSend() {}

    static void onSluice(Nodes nodes, Report report) throws Exception {
        try (StockClient stock = new StockClient(nodes.nameServers());
                SluiceClient own = SluiceClient.create(nodes.nameServers())) {
            Timings byStock = measure("stock-", topic -> stock.send(topic, BODY));
            report.row(TABLE, "Sluice", "RocketMQ's", byStock.median(), byStock.p99(), spread(stock, "stock-"));
            report.expectUnder(TARGET, byStock.median(), "the median first send of RocketMQ's client");

            Timings byOwn = measure(
                    "own-",
                    topic -> own.producer().sendAndAwait(Message.to(topic).body(BODY)));
            report.row(TABLE, "Sluice", "Sluice's", byOwn.median(), byOwn.p99(), spread(stock, "own-"));
            report.expectUnder(TARGET, byOwn.median(), "the median first send of Sluice's client");
        }
    }

    static void onRocketMq(RocketMq peer, Report report) throws Exception {
        try (StockClient stock = new StockClient(peer.namesrv())) {
            Timings timings = measure("stock-", topic -> stock.send(topic, BODY));
            report.row(TABLE, "RocketMQ", "RocketMQ's", timings.median(), timings.p99(), spread(stock, "stock-"));
        }
    }

    private static Timings measure(String prefix, Sender sender) throws Exception {
        return Timings.measure(WARM_UP, MEASURED, number -> Timings.nanosOf(() -> sender.send(prefix + number)));
    }

    /** The mean, over the warm-up's topics, which have had the longest to spread. */
    private static String spread(StockClient stock, String prefix) throws Exception {
        double brokers = 0;
        for (int number = 0; number < WARM_UP; number++) {
            brokers += stock.routedBrokers(prefix + number).size();
        }
        return String.format(Locale.ROOT, "%.1f of %d", brokers / WARM_UP, Site.BROKERS.size());
    }
}
