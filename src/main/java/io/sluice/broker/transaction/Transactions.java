package io.sluice.broker.transaction;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.security.SecurityContext;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Prepared;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Timers;
import io.sluice.store.log.Write;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.TransactionMutation;
import io.sluice.store.state.TransactionTable;
import io.sluice.wire.batch.Sequence;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends transactions for one client, on its event loop. Every protocol's come through here.
 *
 * @param inOrder makes the client's later requests wait for a read from the disk
 */
public record Transactions(
        Store store,
        OpenTopics topics,
        Timers.Destinations destinations,
        Sender sender,
        Writes writes,
        Fetcher fetcher,
        UnaryOperator<Future<Optional<LogRecord>>> inOrder) {
    private static final long MAX_CHECK_AFTER_MS = 86_400_000;

    /** The outcome that stands, and whether it is the one that was just given. */
    public record Decision(TransactionTable.Outcome outcome, boolean isNew) {}

    /** As {@link Sender#send}. Preparing a transaction again changes nothing. */
    Future<?> prepare(SecurityContext producer, long topicId, int queue, Prepared prepared, InetSocketAddress from) {
        Write.Prepare write;
        try {
            OpenTopic topic = topics.get(topicId);
            checkMayDecide(producer, prepared.id());
            QueueKey key = sender.admit(topic, queue, prepared.dueMs(), prepared.batch());
            write = new Write.Prepare(key, prepared.by(TransactionProducer.ownerOf(producer)), from);
            check(topic, prepared);
        } catch (SluiceException refusal) {
            return sender.refuse(refusal);
        }
        return writes.submit(write, prepared.batch().sizeBytes()).map(done -> {
            TransactionTable.Outcome outcome = store.transactions().outcomeOf(prepared.id());
            if (outcome != null && !outcome.committed()) {
                throw SendFailure.notStored(ErrorCode.TOO_LATE, "the transaction has been rolled back already.");
            }
            checkCopies();
            return write;
        });
    }

    /**
     * Gives an outcome, which counts only if it is the first. It never throws.
     *
     * @param group must be the transaction's; null is an operator
     */
    public Future<Decision> decide(long id, @Nullable String group, boolean commit) {
        HalfMessage transaction = store.transactions().find(id);
        if (transaction != null
                && group != null
                && !group.equals(transaction.subject().group())) {
            return Future.failedFuture(ErrorCode.INVALID_REQUEST.exception(
                    "The transaction is not one of the group " + Text.quote(group) + "."));
        }
        if (transaction == null) {
            return Future.succeededFuture().map(now -> decision(id, false));
        }
        Future<? extends Write> written = commit ? read(transaction).compose(found -> commit(id, found)) : rollBack(id);
        return written.map(write -> decision(id, !write.isPassedOver()));
    }

    /** Throws unless that producer's user prepared the transaction, or is an admin. */
    void checkMayDecide(SecurityContext producer, long id) {
        HalfMessage transaction = store.transactions().find(id);
        if (transaction != null) {
            producer.check(TransactionProducer.needOf(transaction, producer));
        }
    }

    private Future<Optional<LogRecord>> read(HalfMessage transaction) {
        LogRecord recent = store.reader().readRecent(transaction.position(), transaction.length());
        return recent != null
                ? Future.succeededFuture(Optional.of(recent))
                : inOrder.apply(fetcher.onWorker(
                        () -> Optional.ofNullable(store.records().prepared(transaction.id()))));
    }

    /** A message that is damaged, or whose topic is gone, can only be rolled back. */
    private Future<Write> commit(long id, Optional<LogRecord> found) {
        QueueKey queue = found.map(record -> destinations.of(record.queue())).orElse(null);
        if (queue == null) {
            return rollBack(id);
        }
        Prepared prepared = found.get().prepared();
        Write.Append append = new Write.Append(
                queue, Sequence.NONE, prepared.batch(), found.get().sender());
        return sender.store(append.dueAt(prepared.dueMs()).committing(id)).map(Write.class::cast);
    }

    private Future<Write> rollBack(long id) {
        return writes.submit(new Write.Update(new TransactionMutation.RollBack(id)), 0);
    }

    private Decision decision(long id, boolean isNew) {
        TransactionTable.Outcome outcome = store.transactions().outcomeOf(id);
        if (outcome == null) {
            throw ErrorCode.NO_SUCH_MESSAGE.exception(
                    "This broker has no such transaction, or it was decided long ago.");
        }
        if (outcome.committed()) {
            checkCopies();
        }
        return new Decision(outcome, isNew);
    }

    /** A request that is repeated must not be acknowledged with fewer copies than the first one needed. */
    private void checkCopies() {
        String shortage = store.replication().shortage();
        if (shortage != null) {
            throw SendFailure.unknown(ErrorCode.UNAVAILABLE, shortage);
        }
    }

    private static void check(OpenTopic topic, Prepared prepared) {
        Names.checkGroup(prepared.group());
        if (prepared.id() <= 0 || prepared.batch().count() != 1 || GroupTopics.isDerived(topic.id())) {
            throw ErrorCode.INVALID_MESSAGE.exception(
                    "A transaction has an id above 0, and one message for an ordinary topic.");
        }
        if (prepared.checkAfterMs() < 0 || prepared.checkAfterMs() > MAX_CHECK_AFTER_MS) {
            throw ErrorCode.INVALID_MESSAGE.exception("A transaction's first check may be put off by up to a day.");
        }
    }
}
