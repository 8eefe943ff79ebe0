package io.sluice.broker.send;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.Publisher;
import io.sluice.broker.config.BrokerOptions;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.traffic.BrokerStats;
import io.sluice.broker.write.Writes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.MessageType;
import io.sluice.model.Names;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.Mutation;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Sequence;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores one client's batches, in the order in which they are given. Every protocol's sends come through here. */
public final class Sender implements Publisher {

    private enum Purpose {
        SEND,
        TRANSACTION,
        IMPORT
    }

    private final OpenTopics topics;
    private final Admission admission;
    private final Recalls recalls;
    private final InstantSource clock;
    private final Writes writes;
    private final BrokerOptions options;
    private final BrokerStats stats;
    private boolean stopping;

    public Sender(
            OpenTopics topics,
            Admission admission,
            Writes writes,
            Recalls recalls,
            InstantSource clock,
            BrokerOptions options,
            BrokerStats stats) {
        this.topics = topics;
        this.admission = admission;
        this.recalls = recalls;
        this.clock = clock;
        this.writes = writes;
        this.options = options;
        this.stats = stats;
    }

    public static Appended appended(Write.Append append) {
        return new Appended(
                append.queue().queue(), append.firstOffset(), append.position(), Math.max(0, -append.receipt()));
    }

    @Override
    public Future<Appended> send(
            long topicId, int queue, Sequence sequence, long dueMs, Batch batch, InetSocketAddress from) {
        QueueKey key;
        Batch stored;
        try {
            OpenTopic topic = topics.get(topicId);
            key = admit(topic, topic.forWriting(queue), dueMs, batch, Purpose.SEND);
            stored = topic.name().equals(Names.TRACES) ? TraceAuthors.mark(batch, admission.user()) : batch;
        } catch (SluiceException refusal) {
            return refuse(refusal);
        }
        return store(new Write.Append(key, sequence, stored, from).dueAt(dueMs)).map(Sender::appended);
    }

    @Override
    public Future<?> copyIn(
            long topicId, int queue, long end, long offset, @Nullable Batch batch, InetSocketAddress from) {
        try {
            OpenTopic topic = topics.get(topicId);
            if (batch == null) {
                return skipTo(topic.forImport(queue), end, offset);
            }
            QueueKey key = admit(topic, topic.forImport(queue), 0, batch, Purpose.IMPORT);
            return store(new Write.Append(key, Sequence.NONE, batch, from).placedAt(offset, end));
        } catch (SluiceException refusal) {
            return refuse(refusal);
        }
    }

    @Override
    public Future<Void> recall(long topicId, String messageId, long dueMs, @Nullable String user) {
        return Future.succeededFuture().compose(now -> recalls.recall(topics.get(topicId), messageId, dueMs, user));
    }

    /** Throws unless the batch of a transaction may be written to that queue now. */
    public QueueKey admit(OpenTopic topic, int queue, long dueMs, Batch batch) {
        if (topic.name().equals(Names.TRACES)) { // it would not be marked with its author
            throw ErrorCode.NOT_WRITABLE.exception("A trace cannot be sent in a transaction.");
        }
        return admit(topic, topic.forWriting(queue), dueMs, batch, Purpose.TRANSACTION);
    }

    private QueueKey admit(OpenTopic topic, QueueKey key, long dueMs, Batch batch, Purpose purpose) {
        if (stopping) {
            throw ErrorCode.UNAVAILABLE.exception("The broker is stopping.");
        }
        if (!options.takesTraces() && topic.name().equals(Names.TRACES)) {
            throw ErrorCode.NOT_WRITABLE.exception("The broker takes no traces: its traceTopicEnable is false.");
        }
        checkDue(dueMs);
        boolean needsOwnType = batch.validate(options.maxMessageBytes());
        admission.admit(topic.name(), batch);
        MessageType type = topic.topic().profile().messageType();
        if ((needsOwnType || type != MessageType.MIXED) && purpose != Purpose.IMPORT && admission.isHeldToTypes()) {
            for (BatchCursor message = batch.cursor(); message.next(); ) {
                type.checkTakes(topic.name(), message.attributes(), dueMs > 0, purpose == Purpose.TRANSACTION);
            }
        }
        return key;
    }

    /** Throws unless the batch may be written to that retry topic, which has no queues of its own. */
    public void admitRetry(String topic, Batch batch) {
        batch.validate(options.maxMessageBytes());
        admission.admit(topic, batch);
    }

    /** As {@link #send}, for a batch that has been admitted. */
    public Future<Write.Append> store(Write.Append append) {
        long startNs = System.nanoTime();
        return writes.submit(append, append.batch().sizeBytes()).andThen((stored, failure) -> count(append, startNs));
    }

    @Override
    public <T> Future<T> refuse(Throwable refusal) {
        stats.failedBatches().increment();
        return Future.failedFuture(SendFailure.notStored(SluiceException.from(refusal)));
    }

    /** From now on sends are refused, so that those in flight can finish. */
    public void stop() {
        stopping = true;
    }

    private Future<?> skipTo(QueueKey queue, long end, long offset) {
        Write.Update trim = new Write.Update(new Mutation.Trim(Map.of(queue, offset)));
        return writes.submit(trim.onlyIf(state -> state.queues().range(queue).equals(new OffsetRange(end, end))), 0);
    }

    private void checkDue(long dueMs) {
        if (dueMs > 0 && dueMs - clock.millis() > Limits.MAX_DELAY_MS) {
            throw ErrorCode.INVALID_MESSAGE.exception("The message is due at %s, which is more than a year ahead."
                    .formatted(Instant.ofEpochMilli(dueMs)));
        }
    }

    private void count(Write.Append append, long startNs) {
        stats.timeline().countSendSince(startNs);
        if (append.failure() != null) {
            stats.failedBatches().increment();
        } else if (append.position() >= 0) {
            Batch batch = append.batch();
            stats.traffic().countIn(append.queue(), batch.count(), batch.sizeBytes());
        }
    }
}
