package io.sluice.broker.transaction;

import io.sluice.broker.api.QueuedBatch;
import io.sluice.broker.api.TransactionService;
import io.sluice.broker.client.Directory;
import io.sluice.broker.config.CheckPolicy;
import io.sluice.broker.fetch.LogBatches;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.model.SluiceException;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.log.Write;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.TransactionMutation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks producers about the transactions that they have left undecided. */
public final class TransactionChecks {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionChecks.class);

    /** RocketMQ's clients queue 2,000 checks, and drop any more. */
    private static final int ROUND_CHECKS = 256;

    private static final int ROUND_BYTES = 4 << 20;

    /** A round looks at every pending transaction. After one that found none due, it rests a round for this many. */
    private static final int TRANSACTIONS_PER_REST = 10_000;

    private final Store store;
    private final Supplier<Catalog> catalog;
    private final CheckPolicy policy;
    private final Directory<TransactionProducer> producers = new Directory<>();
    private int rests;

    public TransactionChecks(Store store, Supplier<Catalog> catalog, CheckPolicy policy) {
        this.store = store;
        this.catalog = catalog;
        this.policy = policy;
    }

    public Store store() {
        return store;
    }

    public CheckPolicy policy() {
        return policy;
    }

    public Directory<TransactionProducer> producers() {
        return producers;
    }

    /** One round, oldest first. A check counts only if there is someone to ask. It blocks, and is for one thread. */
    public void advance() throws IOException {
        if (rests-- > 0) {
            return;
        }
        Map<Long, Runnable> questions = new LinkedHashMap<>();
        List<Write> writes = new ArrayList<>();
        long bytes = 0;
        for (Iterator<HalfMessage> due = due().iterator(); due.hasNext() && bytes < ROUND_BYTES; ) {
            HalfMessage transaction = due.next();
            Topic topic = catalog.get().findTopic(transaction.topicId());
            LogRecord record = store.records().prepared(transaction.id());
            List<Consumer<TransactionService.Check>> checkers = checkersOf(transaction);
            if (topic == null || record == null) {
                writes.add(new Write.Update(new TransactionMutation.RollBack(transaction.id())));
            } else if (!checkers.isEmpty()) {
                // Each check goes to the next producer, in case one is hung or cannot tell.
                Consumer<TransactionService.Check> next =
                        checkers.get(Math.floorMod(transaction.id() + transaction.checks(), checkers.size()));
                QueuedBatch message = LogBatches.of(record, record.prepared().batch());
                TransactionService.Check check = new TransactionService.Check(
                        transaction.id(),
                        transaction.subject().group(),
                        topic.name(),
                        transaction.checks() + 1,
                        message);
                questions.put(check.id(), () -> ask(next, check));
                bytes += transaction.length();
            }
        }
        if (!questions.isEmpty()) {
            writes.add(new Write.Update(new TransactionMutation.Checked(List.copyOf(questions.keySet()))));
        }
        rests = writes.isEmpty() ? store.transactions().count() / TRANSACTIONS_PER_REST : 0;
        store.blocking().write(writes); // first, so that no restart can raise the limit
        questions.values().forEach(Runnable::run);
    }

    public long countStuck() {
        long nowMs = store.clock().millis();
        return store.transactions()
                .all()
                .filter(each -> policy.isStuck(each, nowMs))
                .count();
    }

    private Stream<HalfMessage> due() {
        long nowMs = store.clock().millis();
        return store.transactions()
                .all()
                .filter(each -> policy.isDue(each, nowMs) && hasChecker(each))
                .sorted(Comparator.comparingLong(HalfMessage::checkedAtMs).thenComparingLong(HalfMessage::position))
                .limit(ROUND_CHECKS);
    }

    private boolean hasChecker(HalfMessage transaction) {
        for (TransactionProducer producer : producers.find(transaction.subject().group())) {
            if (producer.mayDecide(transaction)) {
                return true;
            }
        }
        return false;
    }

    List<Consumer<TransactionService.Check>> checkersOf(HalfMessage transaction) {
        return producers.find(transaction.subject().group()).stream()
                .filter(producer -> producer.mayDecide(transaction))
                .map(TransactionProducer::checker)
                .toList();
    }

    private static void ask(Consumer<TransactionService.Check> checker, TransactionService.Check check) {
        try {
            checker.accept(check);
        } catch (SluiceException unreadable) {
            LOG.warn("A transaction in {} cannot be checked. {}", check.topic(), unreadable.getMessage());
        }
    }
}
