package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Loads;
import java.util.HashMap;
import java.util.Map;

/** The number of queues on each broker, while a command moves them. */
final class Tally {
    private final Loads before;
    private final Map<String, Long> added = new HashMap<>();

    Tally(Catalog catalog) {
        before = catalog.loads();
    }

    long of(String broker) {
        return before.of(broker).queues() + added.getOrDefault(broker, 0L);
    }

    void add(String broker, long queues) {
        added.merge(broker, queues, Long::sum);
    }
}
