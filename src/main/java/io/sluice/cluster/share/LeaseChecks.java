package io.sluice.cluster.share;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.cluster.LeaseLine;
import io.sluice.cluster.Serving;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a broker directly when its renewal is overdue. The event bus finds its listeners through Hazelcast, so while
 * that splits or merges, renewals between two healthy nodes can go astray for longer than a lease lasts.
 */
final class LeaseChecks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseChecks.class);

    private final Serving serving;
    private final LeaseTable table;
    private final LeaseLine line;
    private final Set<String> asking = ConcurrentHashMap.newKeySet();
    private final ExecutorService askers = Executors.newCachedThreadPool(job -> Threads.daemon("sluice-lease", job));

    LeaseChecks(Serving serving, LeaseTable table, LeaseLine line) {
        this.serving = serving;
        this.table = table;
        this.line = line;
    }

    /** Returns at once. Each broker has a thread of its own, so one that is frozen holds up no other. */
    synchronized void askTheOverdue() {
        for (String broker : table.overdue()) {
            if (!askers.isShutdown() && asking.add(broker)) {
                askers.execute(() -> ask(broker));
            }
        }
    }

    @Override
    public synchronized void close() {
        askers.shutdownNow();
    }

    private void ask(String broker) {
        try {
            Catalog now = serving.catalog();
            String master = now.replicasOf(broker).master();
            Node home = master == null ? null : now.findNode(master);
            if (home != null) {
                table.extend(line.ask(home.member().address()));
            }
        } catch (IOException e) {
            LOG.debug("The broker {} did not confirm its lease: {}", broker, e.toString());
        } finally {
            asking.remove(broker);
        }
    }
}
