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
        Stream<Target> overKafka = Stream.of(
                atLeast("Batches, synced: rate, over Kafka's", sluice.over("kafka", "batch-sync", RATE), 2.5),
                atLeast("Batches, synced: rate, over a plain writer's", sluice.over("plain", "batch-sync", RATE), 0.8),
                atLeast("Batches, with slow syncs: rate, over Kafka's", sluice.over("kafka", "batch-slow", RATE), 2),
                atLeast("Three replicas, synced: rate, over Kafka's", sluice.over("kafka", "replicas", RATE), 2),
                atLeast("1 KiB in and out: rate, over Kafka's", sluice.over("kafka", "batch-1k", RATE), 2),
                atLeast("128 B in and out: rate, over Kafka's", sluice.over("kafka", "batch-128", RATE), 2),
                atLeast("Draining: rate, over Kafka's", sluice.over("kafka", "drain-1k", RATE), 1.5),
                atMost("Draining: a producer's p99, over its p99 alone", slowdown, 2),
                atMost("10,000 a second: p99, over the better peer's", sluice.overLower("latency-10k", "p99_ms"), 0.5),
                atMost(
                        "10,000 a second: broker CPU, over the better peer's",
                        sluice.overLower("latency-10k", CPU),
                        0.5),
                atLeast("10,000 queues: rate, over the better peer's", overBetterPeer, 3),
                atLeast(
                        "10,000 queues: rate, over that on 8",
                        sluice.over("sluice-8-queues", "queues-10k", RATE),
                        0.7));
        Stream<Target> overRocketMq = Stream.of(
                sluice.rate("Single sends, 1,024 in flight", "single-1k", 3),
                sluice.cpu("Single sends, 1,024 in flight", "single-1k"),
                sluice.rate("Single sends, 64 in flight", "single-64", 3),
                sluice.rate("Single sends, 1 in flight", "single-one", 2.5),
                sluice.rate("Single sends, synced", "single-sync", 2),
                sluice.rate("Transactions", "transactions", 2),
                sluice.rate("Delayed sends", "delayed", 2),
                sluice.rate("Pulls", "pull-1k", 2),
                sluice.cpu("Pulls", "pull-1k"),
                sluice.rate("Pulls with a tag filter", "pull-tags", 2),
                sluice.rate("Pops", "pop-1k", 2),
                sluice.rate("gRPC sends", "grpc-1k", 2),
                sluice.cpu("gRPC sends", "grpc-1k"),
                sluice.rate("gRPC sends, synced", "grpc-sync", 2),
                sluice.cpu("gRPC sends, synced", "grpc-sync"),
                sluice.rate("gRPC receives", "grpc-drain", 2),
                sluice.cpu("gRPC receives", "grpc-drain"));
        Stream<Target> own = Stream.of(
                atLeast("HTTP sends: rate, over single sends'", 1 / sluice.over("sluice-http", "single-64", RATE), 1),
                new Target("Idle: ready", sluice.in("startup", "ready_ms") / 1000, false, 1, " s"),
                new Target("Idle: resident", sluice.in("startup", "idle_rss_mib") * MB_PER_MIB, false, 130, " MB"),
                new Target("Longest send, under retention", sluice.in("retention", "max_ms"), false, 10, " ms"),
                new Target("p99 collection pause, in the worst case", sluice.worst("gc_p99_ms"), false, 10, " ms"));
        return Stream.of(overKafka, overRocketMq, own)
                .flatMap(targets -> targets)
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

        /** For a figure of which less is better. */
        double overLower(String caseName, String field) {
            return Math.max(over("rocketmq", caseName, field), over("kafka", caseName, field));
        }

        Target rate(String work, String caseName, double bound) {
            return atLeast(work + ": rate, over RocketMQ's", over("rocketmq", caseName, RATE), bound);
        }

        Target cpu(String work, String caseName) {
            return atMost(work + ": broker CPU, over RocketMQ's", over("rocketmq", caseName, CPU), 1 / 3.0);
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
