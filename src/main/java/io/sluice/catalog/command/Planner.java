package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out a rebalance. Each topic keeps its number of queues, and first has them spread evenly; then the odd ones go
 * from busier brokers to quieter ones. Queues on brokers that are not eligible stay where they are.
 */
final class Planner {
    private static final int ID_BYTES = 8;

    /** More than one broker's queues and shrink can add to a topic's stored record. */
    private static final int BYTES_PER_BROKER = 512;

    private final Catalog catalog;
    private final Tally loads;
    private final Map<String, List<String>> clusters = new TreeMap<>();
    private final Map<String, Layout> layouts = new TreeMap<>();
    private final Map<String, Topic> moved = new TreeMap<>();
    private long bytes;
    private boolean complete = true;

    Planner(Catalog catalog, @Nullable String cluster, @Nullable String only) {
        this.catalog = catalog;
        this.loads = new Tally(catalog);
        catalog.brokers().stream()
                .filter(broker -> broker.isEligible() && (cluster == null || cluster.equals(broker.cluster())))
                .forEach(broker -> clusters.computeIfAbsent(broker.cluster(), first -> new ArrayList<>())
                        .add(broker.name()));
        if (clusters.isEmpty()) {
            throw ErrorCode.NO_ELIGIBLE_BROKER.exception("There is no eligible broker%s to rebalance."
                    .formatted(cluster == null ? "" : " in the cluster " + Text.quote(cluster)));
        }
        if (only != null) {
            Existing.topic(catalog, only);
        }
        catalog.topics().stream()
                .filter(topic -> topic.origin() != Topic.Origin.SYSTEM && (only == null || only.equals(topic.name())))
                .forEach(topic -> layouts.put(topic.name(), Layout.of(topic, loads)));
    }

    RebalancePlan plan() {
        List<RebalancePlan.Share> shares = new ArrayList<>();
        List<RebalancePlan.Move> moves = new ArrayList<>();
        clusters.forEach((cluster, brokers) -> {
            pass(layout -> layout.evenShares(brokers));
            boolean again = true;
            while (again && complete) {
                again = pass(layout -> layout.evenLoads(brokers));
            }
            moved.keySet().forEach(topic -> moves.addAll(movesOf(topic, brokers)));
            brokers.forEach(broker -> shares.add(new RebalancePlan.Share(
                    broker, cluster, catalog.loads().of(broker).queues(), loads.of(broker))));
        });
        RebalancePlan unnamed = new RebalancePlan("", shares, moves, complete);
        return new RebalancePlan(digest(unnamed), shares, moves, complete);
    }

    /** The topics as they are to be, after {@link #plan}. */
    List<Topic> movedTopics(long version, long nowMs) {
        return moved.values().stream()
                .map(topic -> topic.movedTo(version, layoutOf(topic.name()).placement(), nowMs))
                .toList();
    }

    /** Repeats a step on each topic for as long as it moves a queue, and returns whether any did. */
    private boolean pass(Predicate<Layout> step) {
        boolean any = false;
        for (Map.Entry<String, Layout> entry : layouts.entrySet()) {
            if (bytes >= Draft.ROOM_BYTES) {
                complete = false;
                break;
            }
            while (step.test(entry.getValue())) {
                any = true;
                moved.computeIfAbsent(entry.getKey(), this::take);
            }
        }
        return any;
    }

    private Topic take(String name) {
        Topic topic = Objects.requireNonNull(catalog.findTopic(name));
        bytes += CatalogJson.encode(topic).length
                + (long) BYTES_PER_BROKER * catalog.brokers().size();
        return topic;
    }

    /** Pairs what the topic loses with what it gains, so that a queue which moved twice shows as one move. */
    private List<RebalancePlan.Move> movesOf(String topic, List<String> brokers) {
        int[] gains = brokers.stream().mapToInt(layoutOf(topic)::gainOn).toArray();
        List<RebalancePlan.Move> moves = new ArrayList<>();
        for (int from = 0; from < gains.length; from++) {
            for (int to = 0; to < gains.length && gains[from] < 0; to++) {
                int queues = Math.min(-gains[from], gains[to]);
                if (queues > 0) {
                    gains[from] += queues;
                    gains[to] -= queues;
                    moves.add(new RebalancePlan.Move(topic, brokers.get(from), brokers.get(to), queues));
                }
            }
        }
        return moves;
    }

    private Layout layoutOf(String topic) {
        return Objects.requireNonNull(layouts.get(topic));
    }

    private static String digest(RebalancePlan plan) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(CatalogJson.encode(plan));
            return HexFormat.of().formatHex(hash, 0, ID_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
