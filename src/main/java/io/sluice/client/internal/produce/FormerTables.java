package io.sluice.client.internal.produce;

import io.sluice.model.TopicRoute;
import java.util.ArrayList;
import java.util.List;

/**
 * A topic's replaced queue tables, kept while some of their batches have an unknown outcome on a broker that is not
 * answering. Only those accumulators are kept, and only the sends for their queues have to wait.
 */
final class FormerTables {
    private final List<ProducerQueues> tables = new ArrayList<>();

    /** The caller has taken the sends that its accumulators can give up. */
    void add(ProducerQueues replaced) {
        replaced.dropSettledAccumulators();
        if (replaced.hasAccumulators()) {
            tables.add(replaced);
        } else {
            replaced.close();
        }
    }

    boolean isEmpty() {
        return tables.isEmpty();
    }

    /** Whether an earlier send with the same key or queue may yet be stored. Only {@link #collect} changes that. */
    boolean holdsBack(PendingSend send) {
        return !tables.isEmpty() && !send.isFree() && tables.stream().anyMatch(table -> table.hasAccumulatorFor(send));
    }

    /**
     * Takes the sends that turned out not to be stored. Returns whether there were any, or an accumulator has settled.
     */
    boolean collect(List<PendingSend> into) {
        boolean settled = tables.stream().flatMap(ProducerQueues::accumulators).anyMatch(QueueAccumulator::isSettled);
        List<ProducerQueues> all = List.copyOf(tables);
        int before = into.size();
        tables.clear();
        for (ProducerQueues table : all) {
            for (PendingSend send : table.takeAll()) {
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
        return tables.stream().anyMatch(ProducerQueues::awaitsBroker);
    }

    void close() {
        tables.forEach(ProducerQueues::close);
        tables.clear();
    }
}
