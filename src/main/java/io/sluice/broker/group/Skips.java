package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Subscription;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Counts the stored messages that groups never got and did not ask to skip: they expired first, are damaged, or were
 * wanted only by a member that did not come back. It costs subscriptions times queues, so it is not for an event loop.
 */
public record Skips(Store store, OpenTopics topics, Catalog catalog) {
    private static final long RECENT_MS = Duration.ofDays(1).toMillis();

    /**
     * One group's in one topic, on this broker. A broadcast group's are added up over its members.
     *
     * @param isRecent whether some were skipped in the last day, or the group has yet to move past them
     */
    public record Skipped(String group, String topic, long messages, boolean isRecent) {
        public Skipped plus(Skipped more) {
            return new Skipped(group, topic, messages + more.messages, isRecent || more.isRecent);
        }
    }

    public List<Skipped> count() {
        Map<Reader, Skipped> counts = new TreeMap<>();
        long recentMs = store.clock().millis() - RECENT_MS;
        store.jumps()
                .all()
                .forEach((key, jumps) -> add(counts, key.reader(), jumps.skipped(), jumps.skippedAtMs() > recentMs));
        Positions positions = new Positions(store);
        for (Group group : catalog.groups()) {
            addAhead(counts, group, GroupTopics.retryTopic(group.id()));
            for (Subscription subscription : catalog.subscriptions().of(group.id())) {
                OpenTopic topic = topics.find(subscription.topicId());
                if (topic != null) {
                    addAhead(counts, group, GroupTopics.retries(group.id(), topic.id()));
                    for (Reader reader : positions.readersOf(group, topic.id())) {
                        long ahead = IntStream.range(0, topic.queues().count())
                                .mapToLong(queue -> positions.skippedAhead(reader, queue, subscription))
                                .sum();
                        add(counts, reader, ahead, true);
                    }
                }
            }
        }
        return List.copyOf(counts.values());
    }

    /**
     * For subscriptions that have a start and no offsets yet, records which offsets that start means. Once the
     * messages there have expired, nothing could tell. It blocks.
     *
     * @return whether any start is still in the future
     */
    public boolean recordStarts() throws IOException {
        Positions positions = new Positions(store);
        List<Write> writes = new ArrayList<>();
        boolean anyAhead = false;
        for (Subscription subscription : catalog.subscriptions().all().toList()) {
            Reader reader = Reader.group(subscription.groupId(), subscription.topicId());
            OpenTopic topic = topics.find(subscription.topicId());
            Long startMs = subscription.startMs();
            if (startMs == null || topic == null || positions.hasStarted(reader, topic)) {
                continue;
            }
            anyAhead |= startMs > store.clock().millis();
            for (int queue = 0;
                    queue < topic.queues().count() && startMs <= store.clock().millis();
                    queue++) {
                QueueKey key = topic.queue(queue);
                if (store.queues().range(key).max() > 0 && positions.expected(reader, queue, subscription) == null) {
                    long offset = store.reader().offsetAt(key, startMs);
                    writes.add(new Write.Update(new ReaderMutation.Skip(reader, queue, offset, offset)));
                }
            }
        }
        store.blocking().write(writes);
        return anyAhead;
    }

    private void addAhead(Map<Reader, Skipped> counts, Group group, QueueKey retries) {
        Reader reader = Reader.group(group.id(), retries.topicId());
        add(counts, reader, new Positions(store).skippedAhead(reader, retries.queue(), null), true);
    }

    private void add(Map<Reader, Skipped> counts, Reader reader, long messages, boolean isRecent) {
        Group group = messages == 0 ? null : catalog.findGroup(reader.groupId());
        OpenTopic topic = group == null ? null : topics.find(reader.topicId());
        if (group != null && topic != null) {
            Skipped skipped = new Skipped(group.name(), topic.name(), messages, isRecent);
            counts.merge(Reader.group(group.id(), topic.id()), skipped, Skipped::plus);
        }
    }
}
