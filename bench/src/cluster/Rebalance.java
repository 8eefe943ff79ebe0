package cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A third member joins a group of two, and then leaves, is killed or freezes, while messages flow. */
final class Rebalance {
    private static final Report.Table TABLE = new Report.Table(
            "The longest that any message waits during a rebalance, and the messages repeated",
            3,
            "Broker",
            "Client",
            "A member",
            "Rounds",
            "Median wait",
            "Worst wait",
            "Most repeated");
    private static final int QUEUES_A_BROKER = 4;
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final Map<String, List<Flow.Effect>> effects = new LinkedHashMap<>();
    private final Consumer.Client client;
    private final String namesrv;
    private final String topic;

    private Rebalance(Consumer.Client client, String namesrv) {
        this.client = client;
        this.namesrv = namesrv;
        this.topic = "rebalance-" + client;
    }

    static void onSluice(Nodes nodes, int rounds, Report report) throws Exception {
        new Rebalance(Consumer.Client.ROCKETMQ, nodes.nameServers()).run("Sluice", rounds, report);
        new Rebalance(Consumer.Client.SLUICE, nodes.nameServers()).run("Sluice", rounds, report);
    }

    static void onRocketMq(RocketMq peer, int rounds, Report report) throws Exception {
        new Rebalance(Consumer.Client.ROCKETMQ, peer.namesrv()).run("RocketMQ", rounds, report);
    }

    private void run(String broker, int rounds, Report report) throws Exception {
        try (StockClient producer = new StockClient(namesrv)) {
            producer.createTopic(topic, QUEUES_A_BROKER);
            Wait.until("the topic", () -> producer.routedBrokers(topic).containsAll(Site.BROKERS));
            try (Flow flow = new Flow(producer, topic);
                    ConsumerProcess first = new ConsumerProcess(client, namesrv, topic, flow::arrived);
                    ConsumerProcess second = new ConsumerProcess(client, namesrv, topic, flow::arrived)) {
                first.join();
                second.join();
                for (int round = 0; round < rounds; round++) {
                    comeAndGo(flow, "leaves", ConsumerProcess::leave);
                    comeAndGo(flow, "is killed", member -> member.signal("KILL"));
                }
                if (client == Consumer.Client.SLUICE) {
                    comeAndGo(flow, "freezes", member -> member.signal("STOP"));
                }
            }
        }
        effects.forEach((event, seen) -> {
            Timings waits = new Timings();
            seen.forEach(effect -> waits.add(effect.longestWaitNs()));
            long repeated = seen.stream().mapToLong(Flow.Effect::repeated).max().orElseThrow();
            String name = client == Consumer.Client.SLUICE ? "Sluice's" : "RocketMQ's";
            report.row(TABLE, broker, name, event, waits.count(), waits.median(), waits.max(), repeated);
            if (client == Consumer.Client.SLUICE) {
                report.expectUnder(LIMIT, waits.max(), "the wait when a member " + event);
            }
        });
    }

    private interface Exit {
        void take(ConsumerProcess member) throws Exception;
    }

    private void comeAndGo(Flow flow, String how, Exit exit) throws Exception {
        try (ConsumerProcess third = new ConsumerProcess(client, namesrv, topic, flow::arrived)) {
            effects.computeIfAbsent("joins", first -> new ArrayList<>()).add(flow.around(third::join));
            effects.computeIfAbsent(how, first -> new ArrayList<>()).add(flow.around(() -> exit.take(third)));
        }
    }
}
