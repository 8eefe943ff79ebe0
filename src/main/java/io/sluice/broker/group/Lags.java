package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Subscription;
import io.sluice.model.ErrorCode;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.LeaseTable;
import io.sluice.store.state.Reader;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out how far groups are behind on this broker. It reads the disk, so it is not for an event loop. */
public record Lags(Store store, OpenTopics topics, GroupCoordinator members, Catalog catalog) {
    private static final int MAX_ROWS = 50_000;

    /**
     * One reader in one queue.
     *
     * @param member a broadcast member's name; null for the group as a whole
     * @param offset where it goes on
     * @param ageMs of the oldest unread message; 0 if there is none
     * @param owner null if nobody reads the queue
     * @param skipped messages that it never got, as {@link Skips} counts them
     * @param leases of a shared group
     * @param inFlight messages that have been delivered, and are not yet committed or acknowledged
     */
    public record Row(
            String topic,
            int queue,
            @Nullable String member,
            long offset,
            long endOffset,
            long ageMs,
            @Nullable String owner,
            long skipped,
            boolean paused,
            LeaseTable.Counts leases,
            long inFlight) {
        public long lag() {
            return Math.max(0, endOffset - offset - leases.acknowledged());
        }
    }

    /**
     * Failed messages that will come again.
     *
     * @param topic null for those of RocketMQ's consumers, which are kept together
     * @param waiting for their back-off to end
     * @param due and not yet acknowledged
     */
    public record Retries(@Nullable String topic, long waiting, long due) {}

    public record Report(List<Row> rows, List<Retries> retries) {}

    /** The lag of a reader over this broker's queues. */
    public record Total(Reader reader, long messages) {}

    /** {@code topicId} 0 is all of the group's. */
    public Report of(Group group, long topicId) throws IOException {
        List<Row> rows = new ArrayList<>();
        List<Retries> retries = new ArrayList<>();
        for (Subscription subscription : catalog.subscriptions().of(group.id())) {
            OpenTopic topic = topics.find(subscription.topicId());
            if (topic != null && (topicId == 0 || topicId == topic.id())) {
                addRows(group, subscription, topic, rows);
                QueueKey queue = GroupTopics.retries(group.id(), topic.id());
                retries.add(retries(
                        store, group, topic.name(), queue, store.timers().pendingRetries(queue)));
            }
        }
        QueueKey puller = GroupTopics.retryTopic(group.id());
        retries.add(retries(store, group, null, puller, store.timers().pendingIn(puller.topicId())));
        return new Report(rows, retries);
    }

    /** For the subscriptions that have an alarm. */
    public List<Total> watched() throws IOException {
        List<Total> totals = new ArrayList<>();
        for (Subscription subscription :
                catalog.subscriptions().all().filter(Lags::hasAlarm).toList()) {
            OpenTopic topic = topics.find(subscription.topicId());
            if (topic != null) {
                totals.addAll(totals(subscription, topic));
            }
        }
        return totals;
    }

    /** One for the group, or for each member of a broadcast group. */
    public List<Total> totals(Subscription subscription, OpenTopic topic) throws IOException {
        Positions positions = new Positions(store);
        Group group = Objects.requireNonNull(catalog.findGroup(subscription.groupId()));
        List<Total> totals = new ArrayList<>();
        for (Reader reader : positions.readersOf(group, topic.id())) {
            long[] offsets = positions.next(reader, subscription, topic);
            long messages = 0;
            for (int queue = 0; queue < offsets.length; queue++) {
                long done = offsets[queue] + leases(reader, queue).acknowledged();
                messages += Math.max(0, range(topic, queue).max() - done);
            }
            totals.add(new Total(reader, messages));
        }
        return totals;
    }

    private void addRows(Group group, Subscription subscription, OpenTopic topic, List<Row> rows) throws IOException {
        Positions positions = new Positions(store);
        SubscriptionConfig config = SubscriptionConfig.of(group, subscription, topics.broker());
        for (Reader reader : positions.readersOf(group, topic.id())) {
            long[] offsets = positions.next(reader, subscription, topic);
            if (rows.size() + offsets.length > MAX_ROWS) {
                throw ErrorCode.LIMIT_REACHED.exception(
                        "The lag has more than " + MAX_ROWS + " rows here. Ask for one topic.");
            }
            for (int queue = 0; queue < offsets.length; queue++) {
                QueueKey key = topic.queue(queue);

                long endOffset = Math.max(offsets[queue], range(topic, queue).max());
                long deliveredTo = Math.min(endOffset, members.inspect(group, state -> state.deliveredTo(reader, key)));
                LeaseTable.Counts leases = leases(reader, queue);
                rows.add(new Row(
                        topic.name(),
                        queue,
                        reader.isGroup() ? null : reader.member(),
                        offsets[queue],
                        endOffset,
                        ageMs(key, offsets[queue]),
                        members.inspect(group, state -> state.ownerOf(reader, key))
                                .orElse(null),
                        store.jumps().of(reader, queue).skipped() + positions.skippedAhead(reader, queue, subscription),
                        config.isPaused(queue),
                        leases,
                        Math.max(leases.leased(), deliveredTo - offsets[queue])));
            }
        }
    }

    static Retries retries(Store store, Group group, @Nullable String topic, QueueKey queue, long waiting) {
        Reader reader = Reader.group(group.id(), queue.topicId());
        long unread = new Positions(store).unread(reader, queue.queue());
        return new Retries(
                topic,
                waiting,
                Math.max(
                        0,
                        unread - store.leases().count(reader.in(queue.queue())).acknowledged()));
    }

    private LeaseTable.Counts leases(Reader reader, int queue) {
        return reader.isGroup() ? store.leases().count(reader.in(queue)) : LeaseTable.Counts.NONE;
    }

    private long ageMs(QueueKey queue, long offset) throws IOException {
        long storedAtMs = store.reader().storeTimeMs(queue, offset);
        return storedAtMs == 0 ? 0 : Math.max(0, store.clock().millis() - storedAtMs);
    }

    private OffsetRange range(OpenTopic topic, int queue) {
        return store.queues().range(topic.queue(queue));
    }

    private static boolean hasAlarm(Subscription subscription) {
        return Objects.requireNonNullElse(subscription.settings().lagAlarm(), 0L) > 0;
    }
}
