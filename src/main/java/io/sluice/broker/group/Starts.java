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

    /** The earlier of {@code asked} and the subscription's start counts. */
    public Future<?> start(Group group, OpenTopic topic, Subscription subscription, StartAt asked) {
        long startMs = Math.min(asked.timeMs(), Objects.requireNonNullElse(subscription.startMs(), Long.MAX_VALUE));
        List<QueueKey> queues = firstQueues(topic, subscription);
        if (startMs == StartAt.EARLIEST.timeMs() || queues.isEmpty()) {
            return Future.succeededFuture();
        }
        Reader reader = Reader.group(group.id(), topic.id());
        if (hasOwnOffsets(group, topic) && new Positions(store).hasStarted(reader, topic)) {
            return progress.settled(); // the writer may be halfway through applying another member's start
        }
        return startAt(reader, queues, startMs, queue -> false);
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
                ? startAt(member, topic.keys(), asked.timeMs(), queue -> false)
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
     * Whether a RocketMQ consumer that broadcasts, and has no offset, is to read the queue from its beginning. Only
     * the first members of a group get a young queue's earlier messages.
     */
    public boolean startsAtBeginning(Subscription subscription, QueueKey queue, long subscribedAtMs) {
        long appearedAtMs = appearedAtMs(subscription, subscribedAtMs);
        return store.queues().firstStoredAtMs(queue) >= subscribedAtMs
                || (subscribedAtMs - appearedAtMs < YOUNG_QUEUE_MS && isYoung(queue, appearedAtMs));
    }

    /** Whether a group that appeared at that time gets the whole queue by default. */
    public boolean isYoung(QueueKey queue, long appearedAtMs) {
        return store.queues().firstStoredAtMs(queue) > appearedAtMs - YOUNG_QUEUE_MS;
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
