package io.sluice.broker.retry;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.traffic.BrokerStats;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SendFailure;
import io.sluice.security.SecurityContext;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.BatchCursor;
import io.vertx.core.Future;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;

/**
 * Takes one client's failed messages, for its event loop. Each future completes once the copy is durable, and only then
 * may the group's offset pass the original.
 */
public record Failures(OpenTopics topics, Fetcher fetcher, Writes writes, BrokerStats stats) {

    /** Decides about a RocketMQ consumer's message, which only the broker can look up. */
    public interface Judge {
        /** {@code topicId} is that of the topic that it was first delivered from, or 0 if that is not here. */
        RetryDecision on(Attributes message, long topicId);
    }

    /** Sees the copy just before it is submitted, on the client's event loop. If it throws, nothing is stored. */
    public interface LastStep extends UnaryOperator<Write.Append> {
        LastStep NONE = copy -> copy;
    }

    /**
     * For a member that the broker assigns queues to. {@code queue} is one of the topic's, or the group's {@link
     * GroupTopics#retries} in it. Completes with false if the message is no longer there to be copied.
     */
    public Future<Boolean> fail(long groupId, QueueKey queue, long offset, RetryDecision decision, LastStep last) {

        return fetcher.batches()
                .atOffset(queue, offset, this::copy)
                .compose(found -> found.map(copy -> store(groupId, copy, queue.topicId(), decision, last)
                                .map(true))
                        .orElse(Future.succeededFuture(false)));
    }

    /** For a RocketMQ consumer, which names a message by its position. */
    public Future<?> sendBack(long groupId, long position, SecurityContext sender, Judge judge) {
        return fetcher.batches()
                .atPosition(position, (batch, message) -> {
                    sender.checkMayRead(batch.queue());
                    long topicId = batch.queue().topicId();
                    Copy copy = copy(batch, message);
                    return GroupTopics.isRetryTopic(topicId)
                            ? receive(groupId, copy, judge)
                            : store(groupId, copy, topicId, judge.on(copy.attributes(), topicId), LastStep.NONE);
                })
                .compose(stored -> stored);
    }

    /**
     * For a RocketMQ consumer that sends the message itself, to any broker. A retry whose topic is not here is refused,
     * so that the client tries another.
     */
    public Future<Write.Append> receive(long groupId, Copy copy, Judge judge) {
        long topicId = topicIdOf(copy);
        RetryDecision decision = judge.on(copy.attributes(), topicId);
        if (topicId == 0 && !decision.givesUp()) {
            throw SendFailure.notStored(
                    ErrorCode.NO_SUCH_TOPIC, "the topic of this retry is not on " + topics.broker() + ".");
        }
        return store(groupId, copy, topicId, decision, LastStep.NONE);
    }

    /** Makes a dead letter of a message that no consumer could read. */
    public Future<?> divert(long groupId, Copy unreadable) {
        return submit(unreadable.toDeadLetters(groupId, topicIdOf(unreadable), Set.of()), stats.deadLetters());
    }

    /** Runs on any thread. A retry keeps the marks of its first failure. */
    public Copy copy(LogRecord batch, BatchCursor message) {
        Copy copy = Copy.at(batch, message);
        QueueKey queue = batch.queue();
        OpenTopic topic = topics.find(queue.topicId());
        boolean isRetry = GroupTopics.isRetryTopic(queue.topicId()) || queue.queue() >= Limits.MAX_QUEUES_PER_BROKER;
        String origin = topics.broker() + ":" + queue.queue() + ":" + (batch.firstOffset() + message.index());
        return isRetry || topic == null ? copy : copy.marked(topic.name(), origin);
    }

    private long topicIdOf(Copy copy) {
        OpenTopic topic = copy.topic() == null ? null : topics.find(copy.topic());
        return topic == null ? 0 : topic.id();
    }

    private Future<Write.Append> store(long groupId, Copy copy, long topicId, RetryDecision decision, LastStep last) {
        Future<Copy> verified = copy.compression() == Compression.NONE
                ? Future.succeededFuture(copy)
                : fetcher.onWorker(copy::verified);
        return verified.<Write.Append>compose(checked -> {
                    Copy failed = checked.failed(decision);
                    Write.Append retry = decision.givesUp() ? null : failed.to(GroupTopics.retries(groupId, topicId));
                    if (retry == null) {
                        return submit(
                                last.apply(failed.toDeadLetters(
                                        groupId, topicId, decision.properties().keySet())),
                                stats.deadLetters());
                    }
                    long waitMs = Math.min(decision.retryAfterMs(), Limits.MAX_DELAY_MS);
                    return submit(last.apply(retry.dueAt(fetcher.nowMs() + waitMs)), stats.retries());
                })
                .onSuccess(stored -> stats.traffic()
                        .countFailure(groupId, topicId, stored.batch().sizeBytes()));
    }

    private Future<Write.Append> submit(Write.Append append, LongAdder counter) {
        return writes.submit(append, append.batch().sizeBytes()).onSuccess(stored -> counter.increment());
    }
}
