package io.sluice.broker.send;

import io.sluice.broker.BrokerOptions;
import io.sluice.broker.BrokerStats;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.write.Writes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Names;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.CopyIn;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores one client's batches, in the order in which they are given. Every protocol's sends come through here. */
public final class Sender {
    /** What a batch must get past. It throws to refuse it. */
    public interface Toll {
        /** For sends that the node which took them has let through. */
        Toll PAID = (topic, batch) -> {};

        void take(String topic, Batch batch);

        /** Who the sender has proved to be, if it has. */
        default @Nullable String user() {
            return null;
        }
    }

    private final Toll toll;
    private final Writes writes;
    private final int maxMessageBytes;
    private final boolean takesTraces;
    private final BrokerStats stats;
    private boolean stopping;

    public Sender(Toll toll, Writes writes, BrokerOptions options, BrokerStats stats) {
        this.toll = toll;
        this.writes = writes;
        this.maxMessageBytes = options.maxMessageBytes();
        this.takesTraces = options.takesTraces();
        this.stats = stats;
    }

    /** The limit on a body, for protocols that build the batch and so can check before a topic is created. */
    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /**
     * Completes once the batch may be acknowledged, or fails with a {@link SendFailure}. It never throws. The caller
     * keeps the batch's bytes alive until then.
     *
     * @param dueMs before which it is not delivered, or 0
     */
    public Future<Write.Append> send(
            OpenTopic topic, int queue, Sequence sequence, long dueMs, Batch batch, InetSocketAddress from) {
        QueueKey key;
        Batch stored;
        try {
            key = admit(topic, topic.forWriting(queue), dueMs, batch);
            stored = topic.name().equals(Names.TRACES) ? TraceAuthors.mark(batch, toll.user()) : batch;
        } catch (SluiceException refusal) {
            return refuse(refusal);
        }
        return store(new Write.Append(key, sequence, stored, from).dueAt(dueMs));
    }

    /** As {@link #send}, for messages that keep the offsets which they had on another broker. */
    public Future<?> copyIn(OpenTopic topic, CopyIn copy, InetSocketAddress from) {
        Batch batch = copy.batch();
        try {
            if (batch == null) {
                return skipTo(topic.forImport(copy.queue()), copy.end(), copy.offset());
            }
            QueueKey queue = admit(topic, topic.forImport(copy.queue()), 0, batch);
            return store(new Write.Append(queue, Sequence.NONE, batch, from).placedAt(copy.offset(), copy.end()));
        } catch (SluiceException refusal) {
            return refuse(refusal);
        }
    }

    /** Throws unless the batch of a transaction may be written to that queue now. */
    public QueueKey admit(OpenTopic topic, int queue, long dueMs, Batch batch) {
        if (topic.name().equals(Names.TRACES)) { // it would not be marked with its author
            throw new SluiceException(ErrorCode.NOT_WRITABLE, "A trace cannot be sent in a transaction.");
        }
        return admit(topic, topic.forWriting(queue), dueMs, batch);
    }

    private QueueKey admit(OpenTopic topic, QueueKey key, long dueMs, Batch batch) {
        if (stopping) {
            throw new SluiceException(ErrorCode.UNAVAILABLE, "The broker is stopping.");
        }
        if (!takesTraces && topic.name().equals(Names.TRACES)) {
            throw new SluiceException(
                    ErrorCode.NOT_WRITABLE, "The broker takes no traces: its traceTopicEnable is false.");
        }
        checkDue(dueMs);
        batch.validate(maxMessageBytes);
        toll.take(topic.name(), batch);
        return key;
    }

    /** Throws unless the batch may be written to that retry topic, which has no queues of its own. */
    public void admitRetry(String topic, Batch batch) {
        batch.validate(maxMessageBytes);
        toll.take(topic, batch);
    }

    /** As {@link #send}, for a batch that has been admitted. */
    public Future<Write.Append> store(Write.Append append) {
        long startNs = System.nanoTime();
        return writes.submit(append, append.batch().sizeBytes()).andThen((stored, failure) -> count(append, startNs));
    }

    /** Fails a send that did not get as far as {@link #send}. */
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

    private static void checkDue(long dueMs) {
        if (dueMs > 0 && dueMs - System.currentTimeMillis() > Limits.MAX_DELAY_MS) {
            throw new SluiceException(
                    ErrorCode.INVALID_MESSAGE,
                    "The message is due at %s, which is more than a year ahead."
                            .formatted(Instant.ofEpochMilli(dueMs)));
        }
    }

    private void count(Write.Append append, long startNs) {
        stats.sendTimes().recordSince(startNs);
        if (append.failure() != null) {
            stats.failedBatches().increment();
        } else if (append.position() >= 0) {
            stats.messagesIn().add(append.batch().count());
            stats.bytesIn().add(append.batch().sizeBytes());
            stats.traffic()
                    .countIn(
                            append.queue(),
                            append.batch().count(),
                            append.batch().sizeBytes());
        }
    }
}
