package io.sluice.cluster.share;

import io.sluice.catalog.Topic;
import io.sluice.cluster.Serving;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the queues that the catalog gives to a live broker, but that are missing from this node's routes. */
final class RouteGaps implements Serving.Listener {
    private record Gap(String broker, String topic) {}

    private final Serving serving;
    private final LivenessTable leases;
    private final AtomicBoolean changed = new AtomicBoolean(true);
    private boolean whole;
    private Set<Gap> earlier = Set.of();

    RouteGaps(Serving serving, LivenessTable leases) {
        this.serving = serving;
        this.leases = leases;
    }

    @Override
    public void onTopicChanged(String topic) {
        changed.set(true);
    }

    @Override
    public void onBrokersChanged() {
        changed.set(true);
    }

    /** False if there were none at the last check and nothing has happened since. A check visits every topic. */
    boolean isWorthChecking() {
        return changed.getAndSet(false) || !whole || !leases.unpublished().isEmpty();
    }

    /** The brokers that are alive and not wholly in the routes. Any thread may ask; the rest is for one thread. */
    Set<String> incomplete() {
        return brokersOf(find().stream());
    }

    /** The same, where it was so at the last check too, and so is not just a change on its way. */
    Set<String> lasting() {
        Set<Gap> now = find();
        whole = now.isEmpty();
        Set<String> brokers = brokersOf(now.stream().filter(earlier::contains));
        earlier = brokers.isEmpty() ? now : Set.of();
        return brokers;
    }

    private Set<Gap> find() {
        Set<Gap> gaps = new HashSet<>();
        leases.unpublished().forEach(broker -> gaps.add(new Gap(broker, "")));
        for (Topic topic : serving.catalog().topics()) {
            serving.behindOn(topic).forEach(broker -> gaps.add(new Gap(broker, topic.name())));
        }
        return gaps;
    }

    private static Set<String> brokersOf(Stream<Gap> gaps) {
        return gaps.map(Gap::broker).collect(Collectors.toSet());
    }
}
