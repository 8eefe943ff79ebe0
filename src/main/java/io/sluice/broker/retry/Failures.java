package io.sluice.broker.retry;

import io.sluice.broker.BrokerStats;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.Limits;
import io.sluice.security.SecurityContext;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.BatchCursor;
import io.vertx.core.Future;
import java.util.concurrent.atomic.LongAdder;

/**
 * Takes one client's failed messages, for its event loop. Each future completes once the copy is durable, and only then
 * may the group's offset pass the original.
 */
public final class Failures {
    private final OpenTopics topics;
    private final Fetcher fetcher;
    private final Writes writes;
    private final BrokerStats stats;

    /** Gives the verdict on a RocketMQ consumer's message, which only the broker can look up. */
    public interface Judge {
        /** {@code topicId} is that of the topic that it was first delivered from, or 0 if that is not here. */
        RetryDecision on(Attributes message, long topicId);
    }

    public Failures(OpenTopics topics, Fetcher fetcher, Writes writes, BrokerStats stats) {
        this.topics = topics;
        this.fetcher = fetcher;
        this.writes = writes;
        this.stats = stats;
    }

    /**
     * For a member that the broker assigns queues to. {@code queue} is one of the topic's, or the group's {@link
     * GroupTopics#retries} in it. Completes with false if the message is no longer there to be copied.
     */
    public Future<Boolean> fail(long groupId, QueueKey queue, long offset, RetryDecision verdict) {
        QueueKey retries = GroupTopics.retries(groupId, queue.topicId());
        return fetcher.batches()
                .atOffset(queue, offset, this::copy)
                .compose(found -> found.map(copy -> store(groupId, copy, queue.topicId(), retries, verdict)
                                .map(true))
                        .orElse(Future.succeededFuture(false)));
    }

    /** For a RocketMQ consumer, which names a message by its position. */
    public Future<?> sendBack(long groupId, long position, SecurityContext sender, Judge judge) {
        return fetcher.batches()
                .atPosition(position, (batch, message) -> {
                    sender.checkMayRead(batch.queue());
                    return copy(batch, message);
                })
                .compose(copy -> receive(groupId, copy, judge));
    }

    /** For a RocketMQ consumer that sends the message itself. */
    public Future<Write.Append> receive(long groupId, Copy copy, Judge judge) {
        long topicId = topicIdOf(copy);
        return store(groupId, copy, topicId, GroupTopics.stockRetries(groupId), judge.on(copy.attributes(), topicId));
    }

    /**
     * For a message that the group cannot be given where it is. A retry waits with its topic for a member that reads
     * that, and an unreadable message becomes a dead letter.
     */
    public Future<?> divert(long groupId, Copy copy) {
        Write.Append append = RetryRelay.toAssigned(topics, groupId, copy);
        return append.queue().equals(GroupTopics.deadLetters(groupId))
                ? submit(append, stats.deadLetters())
                : writes.submit(append, append.batch().sizeBytes());
    }

    /** Runs on any thread. A retry keeps the marks of its first failure. */
    public Copy copy(LogRecord batch, BatchCursor message) {
        Copy copy = Copy.at(batch, message);
        QueueKey queue = batch.queue();
        OpenTopic topic = topics.find(queue.topicId());
        boolean isRetry = GroupTopics.isStockRetries(queue.topicId()) || queue.queue() >= Limits.MAX_QUEUES_PER_BROKER;
        return isRetry || topic == null
                ? copy
                : copy.marked(
                        topic.name(),
                        topics.broker() + ":" + queue.queue() + ":" + (batch.firstOffset() + message.index()));
    }

    private long topicIdOf(Copy copy) {
        OpenTopic topic = copy.topic() == null ? null : topics.find(copy.topic());
        return topic == null ? 0 : topic.id();
    }

    private Future<Write.Append> store(long groupId, Copy copy, long topicId, QueueKey retries, RetryDecision verdict) {
        Future<Copy> verified = copy.compression() == Compression.NONE
                ? Future.succeededFuture(copy)
                : fetcher.onWorker(copy::verified);
        return verified.compose(checked -> {
            Copy failed = checked.failed(verdict);
            Write.Append retry = verdict.givesUp() ? null : failed.to(retries);
            return retry == null
                    ? submit(
                            failed.toDeadLetters(
                                    groupId, topicId, verdict.properties().keySet()),
                            stats.deadLetters())
                    : submit(
                            retry.dueAt(fetcher.nowMs() + Math.min(verdict.retryAfterMs(), Limits.MAX_DELAY_MS)),
                            stats.retries());
        });
    }

    private Future<Write.Append> submit(Write.Append append, LongAdder counter) {
        return writes.submit(append, append.batch().sizeBytes()).onSuccess(stored -> counter.increment());
    }
}
