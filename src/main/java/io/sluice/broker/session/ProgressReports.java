package io.sluice.broker.session;

import io.sluice.broker.api.QueueBrowser.GroupOffset;
import io.sluice.broker.api.QueueBrowser.QueueOffset;
import io.sluice.broker.api.QueueBrowser.TopicProgress;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.QueueViews;
import io.sluice.broker.group.Lags;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.traffic.Traffic;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.LeaseTable;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Says where groups are in the topics that clients see, the groups' own included. It reads the disk. */
record ProgressReports(Store store, ConsumerServices services, Traffic traffic, Catalog catalog) {
    private static final int MAX_QUEUES = 75_000;

    private record Place(long offset, long inFlight) {
        Place slower(Place other) {
            return offset <= other.offset ? this : other;
        }
    }

    /** No topics are all of them. */
    List<TopicProgress> of(Group group, Set<String> wanted) throws IOException {
        OpenTopic only =
                wanted.size() == 1 ? services.topics().find(wanted.iterator().next()) : null;
        List<QueueKey> deadLetters =
                only != null && !GroupTopics.isDerived(only.id()) ? List.of() : usedDeadLetterQueues();
        return of(group, only == null ? 0 : only.id(), deadLetters).stream()
                .filter(topic -> wanted.isEmpty() || wanted.contains(topic.topic()))
                .toList();
    }

    Map<String, List<TopicProgress>> ofAll() throws IOException {
        List<QueueKey> deadLetters = usedDeadLetterQueues();
        Map<String, List<TopicProgress>> byGroup = new TreeMap<>();
        long queues = 0;
        for (Group group : catalog.groups()) {
            List<TopicProgress> topics = of(group, 0, deadLetters);
            byGroup.put(group.name(), topics);
            queues += topics.stream().mapToInt(topic -> topic.queues().size()).sum();
            if (queues > MAX_QUEUES) {
                throw ErrorCode.LIMIT_REACHED.exception(
                        "The groups read over " + MAX_QUEUES + " queues here. Ask for one group at a time.");
            }
        }
        return byGroup;
    }

    Stream<Group> readersOf(long topicId) {
        if (GroupTopics.isRetryTopic(topicId)) {
            return Stream.ofNullable(catalog.findGroup(GroupTopics.recordId(topicId)));
        }
        return GroupTopics.isDerived(topicId)
                ? catalog.groups().stream()
                        .filter(group -> services.offsets().committed(group, new QueueKey(topicId, 0)) != null)
                : catalog.readersOf(topicId);
    }

    QueueOffset describe(OpenTopic topic, int queue, long wanted) throws IOException {
        QueueKey key = new QueueKey(topic.id(), queue);
        OffsetRange range = services.fetcher().range(key);
        long offset = Math.min(wanted, range.max());
        return new QueueOffset(
                topic.name(), queue, offset, range, services.fetcher().views().storeTimeMs(key, offset - 1));
    }

    private List<TopicProgress> of(Group group, long topicId, List<QueueKey> deadLetters) throws IOException {
        Map<OpenTopic, List<GroupOffset>> byTopic = new TreeMap<>(Comparator.comparing(OpenTopic::name));
        for (Map.Entry<QueueKey, Place> each :
                places(group, topicId, deadLetters).entrySet()) {
            OpenTopic topic = services.topics().find(each.getKey().topicId());
            if (topic != null) {
                byTopic.computeIfAbsent(topic, first -> new ArrayList<>())
                        .add(new GroupOffset(
                                describe(
                                        topic,
                                        each.getKey().queue(),
                                        each.getValue().offset()),
                                each.getValue().inFlight()));
            }
        }
        return byTopic.entrySet().stream()
                .map(each -> new TopicProgress(
                        each.getKey().name(),
                        traffic.outTo(group.id(), each.getKey().id()).messagesPerSecond(),
                        each.getValue()))
                .toList();
    }

    private Map<QueueKey, Place> places(Group group, long topicId, List<QueueKey> deadLetters) throws IOException {
        boolean broadcasts = group.mode() == GroupSettings.Mode.BROADCAST;
        Map<QueueKey, Place> places = new TreeMap<>();
        for (Lags.Row row : new Lags(store, services.topics(), services.members(), catalog)
                .of(group, topicId)
                .rows()) {
            OpenTopic topic = services.topics().find(row.topic());
            if (topic != null && (row.member() != null || !broadcasts)) {
                places.merge(
                        new QueueKey(topic.id(), row.queue()), new Place(row.offset(), row.inFlight()), Place::slower);
            }
        }
        QueueKey retries = GroupTopics.retryTopic(group.id());
        List<QueueViews.Part> parts = services.fetcher().views().parts(retries);
        if (!parts.isEmpty() && !broadcasts) {
            // As far below the view's end as the group has retries left to acknowledge.
            long offset = 0;
            long leased = 0;
            for (QueueViews.Part part : parts) {
                LeaseTable.Counts leases = store.leases().count(new GroupQueue(group.id(), part.queue()));
                offset += services.offsets().position(group, part.queue()) + leases.acknowledged();
                leased += leases.leased();
            }
            places.put(retries, new Place(offset, leased));
        }
        deadLetters.stream()
                .filter(queue -> services.offsets().committed(group, queue) != null)
                .forEach(queue -> places.put(queue, new Place(services.offsets().position(group, queue), 0)));
        return places;
    }

    /** No subscription records who reads one. */
    private List<QueueKey> usedDeadLetterQueues() {
        return catalog.groups().stream()
                .map(group -> GroupTopics.deadLetters(group.id()))
                .filter(queue -> store.queues().range(queue).max() > 0)
                .toList();
    }
}
