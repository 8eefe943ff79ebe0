package io.sluice.broker.retry;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.store.log.Write;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.batch.BatchCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Moves a group's retries to where they will be read. The two kinds of consumer read them from different queues, so
 * those that one kind leaves behind, or is not dealt, are handed to the other. A crash in between repeats a retry, and
 * never loses one. Thread-safe.
 */
public final class RetryRelay {
    /** After a pull could have ended, this long passes before the consumer is taken to have gone. */
    private static final long PULL_GAP_MS = 5000;

    private static final int ROUND_MESSAGES = 1000;
    private static final int ROUND_BYTES = 2 << 20;

    private final Store store;
    private final OpenTopics topics;
    /** By group: the topics whose retries RocketMQ consumers are pulling, and until when. */
    private final Map<Long, Map<String, Long>> stockReaders = new ConcurrentHashMap<>();

    private final Map<QueueKey, Integer> assignedReaders = new ConcurrentHashMap<>();

    public RetryRelay(Store store, OpenTopics topics) {
        this.store = store;
        this.topics = topics;
    }

    /** A RocketMQ consumer of these topics is pulling the group's retry topic, and may wait for this long. */
    public void notePull(Group group, Set<String> subscribed, long waitMs) {
        long untilMs = MonotonicClock.nowMs() + waitMs + PULL_GAP_MS;
        stockReaders.compute(group.id(), (id, known) -> {
            Map<String, Long> pulled = known == null ? new ConcurrentHashMap<>() : known;
            subscribed.forEach(topic -> pulled.put(topic, untilMs));
            return pulled;
        });
    }

    /**
     * An assigned member reads the group's {@link GroupTopics#retries} in the topic, until it runs the result, once.
     */
    public Runnable noteReader(Group group, long topicId) {
        QueueKey queue = GroupTopics.retries(group.id(), topicId);
        assignedReaders.merge(queue, 1, Integer::sum);
        return () -> assignedReaders.computeIfPresent(queue, (key, count) -> count > 1 ? count - 1 : null);
    }

    /** One round for each queue that needs it. It blocks, and is for one thread. */
    public void advance() throws IOException {
        for (long group : stockReaders.keySet()) {
            stockReaders.computeIfPresent(group, (id, pulled) -> {
                pulled.values().removeIf(untilMs -> untilMs < MonotonicClock.nowMs());
                return pulled.isEmpty() ? null : pulled;
            });
        }
        for (long group :
                assignedReaders.keySet().stream().map(GroupTopics::groupOf).collect(Collectors.toSet())) {
            if (!stockReaders.containsKey(group)) {
                move(group, GroupTopics.stockRetries(group), copy -> toAssigned(topics, group, copy));
            }
        }
        for (Map.Entry<Long, Map<String, Long>> reader : stockReaders.entrySet()) {
            long group = reader.getKey();
            for (String name : reader.getValue().keySet()) {
                OpenTopic topic = topics.find(name);
                QueueKey queue = topic == null ? null : GroupTopics.retries(group, topic.id());
                if (queue != null && !assignedReaders.containsKey(queue)) {
                    move(group, queue, copy -> toStock(group, copy, queue.topicId(), name));
                }
            }
        }
    }

    /** To the retry queue of its own topic, or else to the dead letters. */
    public static Write.Append toAssigned(OpenTopics topics, long group, Copy copy) {
        OpenTopic topic = copy.topic() == null ? null : topics.find(copy.topic());
        Write.Append moved = topic == null ? null : copy.to(GroupTopics.retries(group, topic.id()));
        return moved != null ? moved : copy.toDeadLetters(group, topic == null ? 0 : topic.id(), Set.of());
    }

    private static Write.Append toStock(long group, Copy copy, long topicId, String topic) {
        Write.Append moved = copy.with(copy.attributes().attempts(), Map.of(Copy.TOPIC, topic))
                .to(GroupTopics.stockRetries(group));
        return moved != null ? moved : copy.toDeadLetters(group, topicId, Set.of());
    }

    private void move(long group, QueueKey from, Function<Copy, Write.Append> destination) throws IOException {
        GroupQueue progress = new GroupQueue(group, from);
        long offset = Objects.requireNonNullElse(store.offsets().find(progress), 0L);
        if (offset >= store.queues().range(from).max()) {
            return;
        }
        List<Write> copies = new ArrayList<>();
        try (Fetched fetched = store.reader().read(new Read(from, offset, ROUND_MESSAGES, ROUND_BYTES))) {
            for (LogRecord batch : fetched.batches()) {
                for (BatchCursor cursor = batch.batch().cursor(); cursor.next(); ) {
                    if (batch.firstOffset() + cursor.index() >= offset) {
                        copies.add(destination.apply(Copy.at(batch, cursor)));
                    }
                }
            }
            store.blocking().write(copies);
            store.blocking()
                    .write(new Write.Update(new Mutation.CommitOffsets(Map.of(progress, fetched.nextOffset()), false)));
        }
    }
}
