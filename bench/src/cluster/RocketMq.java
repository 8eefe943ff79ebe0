package cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** RocketMQ's name server and three masters, from {@code bench/peer}. They sync each send, as Sluice's do. */
record RocketMq(Site site, Path directory) implements AutoCloseable {
    static RocketMq start(Site site) throws Exception {
        RocketMq peer = new RocketMq(site, site.directory().resolve("rocketmq"));
        Site.run(
                "env",
                "BROKERS=3",
                peer.script(),
                "start",
                "rocketmq-5.5.1",
                peer.directory.toString(),
                Integer.toString(site.port()),
                "flushDiskType=SYNC_FLUSH",
                "waitTimeMillsInSendQueue=10000");
        try (StockClient client = new StockClient(peer.namesrv())) {
            Wait.until(
                    "RocketMQ's brokers",
                    () -> client.routedBrokers(StockClient.TEMPLATE).containsAll(Site.BROKERS));
        }
        return peer;
    }

    String namesrv() {
        return Site.HOST + ":" + site.port();
    }

    /** Returns the time just after it was sent. */
    long signal(String name, String broker) throws IOException, InterruptedException {
        return Site.signal(
                name,
                Long.parseLong(
                        Files.readString(directory.resolve(broker + ".pid")).strip()));
    }

    @Override
    public void close() throws IOException, InterruptedException {
        Site.run(script(), "stop", directory.toString());
    }

    private String script() {
        return site.root().resolve("bench/peer").toString();
    }
}
