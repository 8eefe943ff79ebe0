package io.sluice.broker.group;

import io.sluice.broker.api.StreamSubscription;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Reader;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The queues that one assigned member holds, and what it may do with them, on its own event loop. It needs no
 * connection. Queues go by the numbers that members know them by.
 */
public final class OwnedQueues {
    /**
     * One queue under one token.
     *
     * @param reader whose offsets it is committed to, by the group's mode when it was granted
     * @param offset where the member is to begin
     */
    public record Held(int number, QueueKey queue, long token, Reader reader, long offset) {
        public GroupQueue key() {
            return reader.in(queue.queue());
        }
    }

    private final Group group;
    private final Member.Assigned member;
    private final GroupCoordinator members;
    private final ConsumerOffsets progress;
    private final Failures failures;

    /** A revoked queue stays here, so that it can be committed, until it is released. */
    private final Map<Integer, Held> held = new HashMap<>();

    public OwnedQueues(
            Group group,
            Member.Assigned member,
            GroupCoordinator members,
            ConsumerOffsets progress,
            Failures failures) {
        this.group = group;
        this.member = member;
        this.members = members;
        this.progress = progress;
        this.failures = failures;
    }

    /** For {@link Member.Assigned#onGrant}, under the config that came last. */
    public Held take(int number, long token, SubscriptionConfig config) {
        boolean retries = number == Consumption.RETRY_QUEUE;
        QueueKey queue =
                retries ? GroupTopics.retries(group.id(), member.topicId()) : new QueueKey(member.topicId(), number);
        Reader reader = new Reader(group.id(), member.topicId(), config.isBroadcast() ? member.name() : "");

        Held taken = new Held(number, queue, token, reader, progress.resume(reader, queue.queue()));
        held.put(number, taken);
        return taken;
    }

    /** As {@link StreamSubscription#commit}. */
    public Future<?> commit(List<QueueCommit> positions) {
        Map<Reader, Map<Integer, Long>> offsets = new HashMap<>();
        boolean allHeld = true;
        for (QueueCommit position : positions) {
            Held queue = find(position.queue(), position.token());
            if (queue != null) {
                offsets.computeIfAbsent(queue.reader(), first -> new HashMap<>())
                        .put(queue.queue().queue(), position.offset());
            }
            allHeld &= queue != null;
        }
        Future<?> stored = Future.all(offsets.entrySet().stream()
                .map(each -> progress.commit(each.getKey(), each.getValue()))
                .toList());
        positions.stream().filter(QueueCommit::release).forEach(each -> release(each.queue(), each.token()));
        return allHeld
                ? stored
                : stored.compose(done -> Future.failedFuture(ErrorCode.NOT_OWNER.exception(
                        "Some of these queues have passed to another member, and were not committed.")));
    }

    /** Completes once the message is kept for a retry, or as a dead letter. Throws if the token is not current. */
    public Future<?> fail(int number, long token, long offset, RetryDecision decision) {
        return fail(number, token, offset, decision, Failures.LastStep.NONE);
    }

    public Future<?> fail(int number, long token, long offset, RetryDecision decision, Failures.LastStep last) {
        Held queue = find(number, token);
        if (queue == null) {
            throw ErrorCode.NOT_OWNER.exception("The queue has passed to another member.");
        }
        if (!queue.reader().isGroup() && decision.retryAfterMs() >= 0) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "A broadcast group has no retry queue: its members retry by themselves.");
        }
        return failures.fail(group.id(), queue.queue(), offset, decision, last).andThen((kept, failure) -> {
            if (failure == null && !kept) {
                progress.notePassedOver(queue.reader(), queue.queue().queue());
            }
        });
    }

    /** Gives the queue back once what has been committed is durable.  */
    public void release(int number, long token) {
        if (find(number, token) != null) {
            held.remove(number);
            progress.settled().onComplete(done -> members.release(group, member.topicId(), number, token));
        }
    }

    /** Completes once the queues have passed on, which is after the last commit. See {@link GroupCoordinator#leave}. */
    public Future<?> leave(String how) {
        held.clear();
        return progress.settled().andThen(done -> members.leave(group, member, how));
    }

    public @Nullable Held find(int number, long token) {
        Held queue = held.get(number);
        return queue != null && queue.token() == token ? queue : null;
    }
}
