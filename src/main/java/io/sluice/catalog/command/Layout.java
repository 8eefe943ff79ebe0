package io.sluice.catalog.command;

import io.sluice.catalog.Topic;
import io.sluice.model.Limits;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One topic's write queues on each broker, while they are being assigned. An even spread of the topic comes first, so
 * that losing a broker costs it least. The brokers' loads break ties.
 */
final class Layout {
    private final Map<String, Queues> before;
    private final Permission permission;
    private final Tally loads;
    private final Map<String, Integer> counts = new TreeMap<>();
    private final Comparator<String> byLoad;
    private final Comparator<String> byShare;

    /** {@code permission} is for the brokers that are new to the topic. */
    Layout(Map<String, Queues> before, Permission permission, Tally loads) {
        this.before = before;
        this.permission = permission;
        this.loads = loads;
        before.forEach((broker, queues) -> counts.put(broker, queues.writeQueues()));
        byLoad = Comparator.comparingLong(loads::of).thenComparing(Comparator.naturalOrder());
        byShare = Comparator.comparingInt(this::on).thenComparing(byLoad);
    }

    static Layout of(Topic topic, Tally loads) {
        return new Layout(topic.intended(), Placer.largestShare(topic).permission(), loads);
    }

    int on(String broker) {
        return counts.getOrDefault(broker, 0);
    }

    /** How many more it has there than it began with. */
    int gainOn(String broker) {
        Queues was = before.get(broker);
        return on(broker) - (was == null ? 0 : was.writeQueues());
    }

    /** Leaves it with that many, evenly on these brokers and on no other. */
    void resize(int total, List<String> brokers) {
        List.copyOf(counts.keySet()).stream()
                .filter(broker -> !brokers.contains(broker))
                .forEach(broker -> add(broker, -on(broker)));
        int sum = brokers.stream().mapToInt(this::on).sum();
        deal(total - sum, brokers);
        for (int surplus = sum - total; surplus > 0; surplus--) {
            add(Collections.max(brokers, byShare), -1);
        }
        boolean moved = true;
        while (moved) {
            moved = evenShares(brokers);
        }
    }

    void vacate(String broker, List<String> others) {
        int count = on(broker);
        add(broker, -count);
        deal(count, others);
    }

    /** Moves one queue, if two of these brokers' shares differ by more than one. */
    boolean evenShares(List<String> brokers) {
        String from = Collections.max(brokers, byShare);
        String to = Collections.min(brokers, byShare);
        return on(from) - on(to) > 1 && move(from, to);
    }

    /** With even shares, moves one of the odd queues if that brings two loads closer. */
    boolean evenLoads(List<String> brokers) {
        String from = Collections.max(brokers, byShare);
        String to = Collections.min(brokers, byShare);
        return on(from) > on(to) && loads.of(from) - loads.of(to) > 1 && move(from, to);
    }

    Map<String, Queues> placement() {
        Map<String, Queues> placement = new TreeMap<>();
        counts.forEach((broker, count) -> {
            if (count > 0) {
                placement.put(broker, resized(before.get(broker), Math.min(count, Limits.MAX_QUEUES_PER_BROKER)));
            }
        });
        return placement;
    }

    private Queues resized(@Nullable Queues was, int count) {
        if (was == null) {
            return new Queues(count, count, permission);
        }
        if (count == was.writeQueues()) {
            return was;
        }
        int read = count > was.writeQueues() ? Math.max(count, was.readQueues()) : count;
        return new Queues(read, count, was.permission());
    }

    private void deal(int count, List<String> brokers) {
        for (int i = 0; i < count; i++) {
            add(Collections.min(brokers, byShare), 1);
        }
    }

    private boolean move(String from, String to) {
        add(from, -1);
        add(to, 1);
        return true;
    }

    private void add(String broker, int queues) {
        counts.merge(broker, queues, Integer::sum);
        loads.add(broker, queues);
    }
}
