package io.sluice.ops.view;

import io.sluice.model.BrokerRoute;
import io.sluice.model.TopicRoute;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A topic's route, as clients get it. */
public record RouteView(String topic, long id, long version, List<Entry> brokers) {
    /** {@code address} is null while the queues are offline. */
    public record Entry(
            String broker, String cluster, @Nullable String address, int readQueues, int writeQueues, int perm) {}

    public static RouteView of(TopicRoute route) {
        List<Entry> entries = route.brokers().stream().map(RouteView::entry).toList();
        return new RouteView(route.topic(), route.id(), route.version(), entries);
    }

    private static Entry entry(BrokerRoute route) {
        return new Entry(
                route.broker(),
                route.cluster(),
                route.master() == null ? null : route.master().toString(),
                route.queues().readQueues(),
                route.queues().writeQueues(),
                route.queues().permission().bits());
    }
}
