package io.sluice.broker.group;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Subscription;
import io.sluice.model.ErrorCode;
import io.sluice.model.StartAt;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fixes where a group starts that has never consumed a topic here, for one client's event loop. Only brokers' clocks
 * count. The start is fixed in all the queues that the topic had when the group came, so a queue without an offset is
 * then one that was added later, and is read from its beginning.
 */
public record Starts(Store store, ConsumerOffsets progress, Fetcher fetcher) {
    /**
     * RocketMQ's clients find a new topic up to half a minute late, and are often started beside its producer. So their
     * default start takes in the whole of a queue whose first message is no older than this.
     */
    private static final long YOUNG_QUEUE_MS = Duration.ofMinutes(10).toMillis();

    /**
     * Turns "latest" into a time, which means the same on a broker that the group reaches only later.
     *
     * @param agoMs since the application asked
     */
    public StartAt pin(StartAt start, long agoMs) {
        return start.equals(StartAt.LATEST) ? new StartAt(fetcher.nowMs() + 1 - agoMs) : start;
    }

    /** The time that a member asks for. Its default gives way to {@code givenMs}. */
    static long resolve(StartAt asked, @Nullable Long givenMs) {
        return asked.equals(StartAt.DEFAULT)
                ? Objects.requireNonNullElse(givenMs, StartAt.EARLIEST.timeMs())
                : asked.timeMs();
    }

    /** The subscription's start counts, unless the member has chosen an earlier one. */
    public Future<?> start(Group group, OpenTopic topic, Subscription subscription, StartAt asked) {
        long askedMs = resolve(asked, subscription.startMs());
        long givenMs = Objects.requireNonNullElse(subscription.startMs(), askedMs);
        List<QueueKey> queues = firstQueues(topic, subscription);
        // A start that overrides the subscription's needs offsets, or the lag would still count from the later one.
        if (givenMs == StartAt.EARLIEST.timeMs() || queues.isEmpty()) {
            return Future.succeededFuture();
        }
        Reader reader = Reader.group(group.id(), topic.id());
        if (hasOwnOffsets(group, topic) && new Positions(store).hasStarted(reader, topic)) {
            return progress.settled(); // the writer may be halfway through applying another member's start
        }
        return startAt(reader, queues, Math.min(askedMs, givenMs), queue -> false);
    }

    /**
     * As {@link #start}, except that in a broadcast group it fixes where the member starts, if its name is new here.
     */
    public Future<?> startMember(Group group, String name, OpenTopic topic, Subscription subscription, StartAt asked) {
        if (group.mode() != GroupSettings.Mode.BROADCAST) {
            return start(group, topic, subscription, asked);
        }
        Reader member = new Reader(group.id(), topic.id(), name);
        if (member.isFilter()) {
            throw ErrorCode.INVALID_NAME.exception("A member's name cannot begin with the character U+0000.");
        }
        return store.broadcast().offsets(member).isEmpty()
                ? startAt(member, topic.keys(), resolve(asked, operatorsStartMs(subscription)), queue -> false)
                : progress.begin(member, Map.of());
    }

    /**
     * The default start of RocketMQ's clients, unless the subscription has a start of its own: the beginning of a young
     * queue, and in any other the moment when the group appeared.
     *
     * @param subscribedAtMs when this broker first heard of a member that reads the topic
     */
    public Future<?> startByDefault(Group group, OpenTopic topic, Subscription subscription, long subscribedAtMs) {
        if (subscription.startMs() != null) {
            return start(group, topic, subscription, StartAt.LATEST);
        }
        Reader reader = Reader.group(group.id(), topic.id());
        List<QueueKey> queues = firstQueues(topic, subscription).stream()
                .filter(queue ->
                        !hasOwnOffsets(group, topic) || new Positions(store).committed(reader, queue.queue()) == null)
                .toList();
        long appearedAtMs = appearedAtMs(subscription, subscribedAtMs);
        return queues.isEmpty()
                ? Future.succeededFuture()
                : startAt(reader, queues, appearedAtMs, queue -> isYoung(queue, appearedAtMs));
    }

    /**
     * Where a RocketMQ consumer that broadcasts, and has no offset, is to read the queue from. Only the first members
     * of a group go back to an operator's start, or get a young queue's earlier messages.
     *
     * @param end the offset that the consumer would start at by itself
     */
    public Future<Long> startAlone(Subscription subscription, QueueKey queue, long subscribedAtMs, long end) {
        long appearedAtMs = appearedAtMs(subscription, subscribedAtMs);
        boolean isAmongFirst = subscribedAtMs - appearedAtMs < YOUNG_QUEUE_MS;
        Long givenMs = operatorsStartMs(subscription);
        if (isAmongFirst && givenMs != null) {
            return fetcher.onWorker(() -> Math.min(end, store.reader().offsetAt(queue, givenMs)));
        }
        boolean isReadWhole = store.queues().firstStoredAtMs(queue) >= subscribedAtMs
                || (isAmongFirst && isYoung(queue, appearedAtMs));
        return Future.succeededFuture(
                isReadWhole ? Math.min(end, fetcher.range(queue).min()) : end);
    }

    /** Whether a group that appeared at that time gets the whole queue by default. */
    public boolean isYoung(QueueKey queue, long appearedAtMs) {
        return store.queues().firstStoredAtMs(queue) > appearedAtMs - YOUNG_QUEUE_MS;
    }

    /** Broadcast members start apart, so the first one's choice does not bind the others. */
    private static @Nullable Long operatorsStartMs(Subscription subscription) {
        return subscription.startedByOperator() ? subscription.startMs() : null;
    }

    private long appearedAtMs(Subscription subscription, long subscribedAtMs) {
        return Math.min(fetcher.nowMs(), Math.min(subscription.createdAtMs(), subscribedAtMs));
    }

    /** The offsets of a deleted subscription may still be on their way out. */
    private boolean hasOwnOffsets(Group group, OpenTopic topic) {
        return store.jumps().droppedThrough() >= group.orders().unsubscribed().getOrDefault(topic.id(), 0L);
    }

    private Future<?> startAt(Reader reader, List<QueueKey> queues, long timeMs, Predicate<QueueKey> isReadWhole) {
        return fetcher.onWorker(() -> {
                    Map<Integer, Long> offsets = new HashMap<>();
                    for (QueueKey queue : queues) {
                        offsets.put(
                                queue.queue(),
                                isReadWhole.test(queue)
                                        ? fetcher.range(queue).min()
                                        : store.reader().offsetAt(queue, timeMs));
                    }
                    return offsets;
                })
                .compose(offsets -> progress.begin(reader, offsets));
    }

    private static List<QueueKey> firstQueues(OpenTopic topic, Subscription subscription) {
        return topic.keys().stream()
                .limit(subscription.firstQueuesOn(topic.broker().name()))
                .toList();
    }
}
