package io.sluice.client.internal.produce;

import io.sluice.model.TopicRoute;
import java.util.ArrayList;
import java.util.List;

/**
 * A topic's replaced queue tables, for as long as some of their batches are in doubt on a broker that is not answering.
 * Only those lanes are kept, and only the sends that would have joined them have to wait.
 */
final class FormerTables {
    private final List<QueueTable> tables = new ArrayList<>();

    /** The caller has taken the sends that its lanes can give up. */
    void add(QueueTable replaced) {
        replaced.dropSettledLanes();
        if (replaced.hasLanes()) {
            tables.add(replaced);
        } else {
            replaced.close();
        }
    }

    boolean isEmpty() {
        return tables.isEmpty();
    }

    /** Whether an earlier send with the same key or queue may yet be stored. Only {@link #collect} changes that. */
    boolean holdsBack(Send send) {
        return !tables.isEmpty() && !send.isFree() && tables.stream().anyMatch(table -> table.hasLaneFor(send));
    }

    /** Takes the sends that turned out not to be stored. Returns whether there were any, or a lane has settled. */
    boolean collect(List<Send> into) {
        boolean settled = tables.stream().flatMap(QueueTable::lanes).anyMatch(Lane::isSettled);
        List<QueueTable> all = List.copyOf(tables);
        int before = into.size();
        tables.clear();
        for (QueueTable table : all) {
            for (Send send : table.takeAll()) {
                send.refusal = null; // it was about a route that has been replaced since
                into.add(send);
            }
            add(table);
        }
        return settled || into.size() > before;
    }

    void follow(TopicRoute route) {
        tables.forEach(table -> table.follow(route));
    }

    boolean awaitsBroker() {
        return tables.stream().anyMatch(QueueTable::awaitsBroker);
    }

    void close() {
        tables.forEach(QueueTable::close);
        tables.clear();
    }
}
