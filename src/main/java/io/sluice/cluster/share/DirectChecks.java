package io.sluice.cluster.share;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.cluster.DirectBrokerCalls;
import io.sluice.cluster.Published;
import io.sluice.cluster.Serving;
import io.sluice.model.Address;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a broker directly for a liveness lease or route entries that have not arrived. While Hazelcast splits, merges or
 * restarts, its calls stall. The event bus can hold a renewal up behind large calls, or in a connection that has died.
 *
 * <p>No method blocks. Each call has its own thread, so a frozen broker does not delay the others.
 */
final class DirectChecks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DirectChecks.class);

    private record Question(String broker, String subject) {}

    private interface Call {
        void to(Address node) throws IOException;
    }

    private final Serving serving;
    private final LivenessTable table;
    private final DirectBrokerCalls direct;
    private final Set<Question> asking = ConcurrentHashMap.newKeySet();
    private final ExecutorService askers = Executors.newCachedThreadPool(job -> Threads.daemon("sluice-check", job));

    DirectChecks(Serving serving, LivenessTable table, DirectBrokerCalls direct) {
        this.serving = serving;
        this.table = table;
        this.direct = direct;
    }

    void askTheOverdue() {
        for (String broker : table.overdue()) {
            begin(new Question(broker, "lease"), node -> table.extend(direct.askForLease(node, broker)));
        }
    }

    void askForEntries(String broker) {
        begin(new Question(broker, "entries"), node -> fold(direct.askForEntries(node, broker)));
    }

    @Override
    public synchronized void close() {
        askers.shutdownNow();
    }

    private synchronized void begin(Question question, Call call) {
        if (!askers.isShutdown() && asking.add(question)) {
            askers.execute(() -> ask(question, call));
        }
    }

    private void ask(Question question, Call call) {
        try {
            Catalog now = serving.catalog();
            String master = now.replicasOf(question.broker()).master();
            Node masterNode = master == null ? null : now.findNode(master);
            if (masterNode != null) {
                call.to(masterNode.member().address());
            }
        } catch (IOException e) {
            LOG.debug("The broker {} did not give its {}: {}", question.broker(), question.subject(), e.toString());
        } finally {
            asking.remove(question);
        }
    }

    /** The broker itself goes last, so that it enters the routes whole. */
    private void fold(Published published) {
        if (!table.isOwn(published.broker().name(), published.broker().epoch())) {
            published.queues().forEach(serving::put);
            table.onPublished(published.broker());
        }
    }
}
