package summary;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What Sluice aims for, and what was measured. {@code figure} is NaN if the runs for it were not made. */
record Target(String title, double figure, boolean atLeast, double bound, String unit) {
    private static final String RATE = "msg_per_s";
    private static final String CPU = "broker_cpu_us";
    private static final String TIMES = "×";
    private static final double MB_PER_MIB = 1.048576;

    static List<Target> all(Results results) {
        Sluice sluice = new Sluice(results);
        double slowdown = sluice.in("drain-1k", "live_p99_ms") / sluice.in("drain-1k", "live_alone_p99_ms");
        double overBetterPeer =
                Math.min(sluice.over("rocketmq", "queues-10k", RATE), sluice.over("kafka", "queues-10k", RATE));
        return Stream.of(
                        atLeast("Single sends: rate, over RocketMQ's", sluice.over("rocketmq", "single-1k", RATE), 1.3),
                        atMost(
                                "Single sends: broker CPU, over RocketMQ's",
                                sluice.over("rocketmq", "single-1k", CPU),
                                1 / 3.0),
                        atLeast(
                                "Single sends, synced: rate, over RocketMQ's",
                                sluice.over("rocketmq", "single-sync", RATE),
                                2),
                        atLeast("gRPC sends: rate, over RocketMQ's", sluice.over("rocketmq", "grpc-1k", RATE), 2),
                        atMost(
                                "gRPC sends: server CPU, over RocketMQ's",
                                sluice.over("rocketmq", "grpc-1k", CPU),
                                1 / 3.0),
                        atLeast(
                                "gRPC sends, synced: rate, over RocketMQ's",
                                sluice.over("rocketmq", "grpc-sync", RATE),
                                2),
                        atMost(
                                "gRPC sends, synced: server CPU, over RocketMQ's",
                                sluice.over("rocketmq", "grpc-sync", CPU),
                                1 / 3.0),
                        atLeast("gRPC receives: rate, over RocketMQ's", sluice.over("rocketmq", "grpc-drain", RATE), 2),
                        atMost(
                                "gRPC receives: server CPU, over RocketMQ's",
                                sluice.over("rocketmq", "grpc-drain", CPU),
                                1 / 3.0),
                        atLeast("1 KiB in and out: rate, over Kafka's", sluice.over("kafka", "batch-1k", RATE), 1.5),
                        atLeast(
                                "1 KiB in and out: rate, over RocketMQ's",
                                sluice.over("rocketmq", "batch-1k", RATE),
                                3),
                        atLeast("128 B in and out: rate, over Kafka's", sluice.over("kafka", "batch-128", RATE), 1.5),
                        atLeast(
                                "128 B in and out: rate, over RocketMQ's",
                                sluice.over("rocketmq", "batch-128", RATE),
                                3),
                        atLeast("Batches, synced: rate, over Kafka's", sluice.over("kafka", "batch-sync", RATE), 2),
                        atLeast(
                                "Batches, synced: rate, over a plain writer's",
                                sluice.over("plain", "batch-sync", RATE),
                                0.7),
                        atLeast("Draining: rate, over Kafka's", sluice.over("kafka", "drain-1k", RATE), 1.5),
                        atMost("Draining: a producer's p99, over its p99 alone", slowdown, 2),
                        atMost("End-to-end p99, over RocketMQ's", sluice.over("rocketmq", "latency-10k", "p99_ms"), 1),
                        atMost("End-to-end p99, over Kafka's", sluice.over("kafka", "latency-10k", "p99_ms"), 1),
                        atLeast("10,000 queues: rate, over the better peer's", overBetterPeer, 3),
                        atLeast(
                                "10,000 queues: rate, over that on 8",
                                sluice.over("sluice-8-queues", "queues-10k", RATE),
                                0.7),
                        new Target("Idle: ready", sluice.in("startup", "ready_ms") / 1000, false, 1, " s"),
                        new Target(
                                "Idle: resident", sluice.in("startup", "idle_rss_mib") * MB_PER_MIB, false, 130, " MB"),
                        new Target(
                                "p99 collection pause, in the worst case", sluice.worst("gc_p99_ms"), false, 20, " ms"))
                .filter(target -> !Double.isNaN(target.figure()))
                .toList();
    }

    List<String> cells() {
        boolean met = atLeast ? figure >= bound : figure <= bound;
        return List.of(title, (atLeast ? "≥ " : "≤ ") + format(bound), format(figure), met ? "met" : "**missed**");
    }

    private String format(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f%s" : "%.0f%s", value, unit);
    }

    private static Target atLeast(String title, double ratio, double bound) {
        return new Target(title, ratio, true, bound, TIMES);
    }

    private static Target atMost(String title, double ratio, double bound) {
        return new Target(title, ratio, false, bound, TIMES);
    }

    private record Sluice(Results results) {
        double in(String caseName, String field) {
            return results.median(caseName, "sluice", field);
        }

        double over(String peer, String caseName, String field) {
            return in(caseName, field) / results.median(caseName, peer, field);
        }

        double worst(String field) {
            return results.rows().stream()
                    .mapToDouble(row -> row.median(field))
                    .filter(Double::isFinite)
                    .max()
                    .orElse(Double.NaN);
        }
    }
}
