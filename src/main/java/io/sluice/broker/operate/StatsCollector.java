package io.sluice.broker.operate;

import io.sluice.broker.BrokerState;
import io.sluice.broker.api.Flow;
import io.sluice.broker.api.StatsReport;
import io.sluice.broker.group.Lags;
import io.sluice.broker.operate.SortKeys.Measure;
import io.sluice.broker.operate.SortKeys.SortKey;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.traffic.Traffic;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.ArchivedTopic;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects a broker's {@link StatsReport}. It may read the disk, so do not call it on an event loop. */
record StatsCollector(BrokerState broker, MessageSizes sizes, Lags lags) {
    /** Null stands for all topics but the system's. */
    StatsReport of(@Nullable List<Long> topicIds) throws IOException {
        List<StatsReport.OfTopic> topics = new ArrayList<>();
        for (OpenTopic topic : open(topicIds == null ? usersTopics() : topicIds)) {
            topics.add(of(topic));
        }
        return new StatsReport(topics);
    }

    SortKeys sortKeys(Measure measure) throws IOException {
        List<SortKey> keys = new ArrayList<>();
        for (OpenTopic topic : open(usersTopics())) {
            sortKeys(measure, topic).stream().filter(each -> each.value() > 0).forEach(keys::add);
        }
        return new SortKeys(keys);
    }

    private List<SortKey> sortKeys(Measure measure, OpenTopic topic) throws IOException {
        Traffic traffic = broker.stats().traffic();
        long id = topic.id();
        return switch (measure) {
            case IN -> List.of(new SortKey(id, 0, traffic.in(id).messagesPerSecond()));
            case OUT -> List.of(new SortKey(id, 0, traffic.out(id).messagesPerSecond()));
            case SIZE -> List.of(new SortKey(id, 0, estimatedBytes(topic, traffic.in(id))));
            case BACKLOG ->
                groupsOf(topic).stream()
                        .map(group -> new SortKey(id, group.id(), group.backlog()))
                        .toList();
            case OUT_TO_GROUP ->
                groupsOf(topic).stream()
                        .map(group -> new SortKey(id, group.id(), group.out().messagesPerSecond()))
                        .toList();
        };
    }

    private List<Long> usersTopics() {
        return lags.catalog().topics().stream()
                .filter(topic -> topic.origin() != Topic.Origin.SYSTEM)
                .map(Topic::id)
                .toList();
    }

    private List<OpenTopic> open(List<Long> topicIds) {
        return topicIds.stream()
                .map(broker.topics()::find)
                .filter(Objects::nonNull)
                .toList();
    }

    Map<Long, Long> lagByGroupId() throws IOException {
        Map<Long, Long> found = new HashMap<>();
        for (Subscription subscription : lags.catalog().subscriptions().all().toList()) {
            OpenTopic topic = broker.topics().find(subscription.topicId());
            if (topic != null) {
                found.merge(subscription.groupId(), backlog(subscription, topic), Long::sum);
            }
        }
        return found;
    }

    private long backlog(Subscription subscription, OpenTopic topic) throws IOException {
        return lags.totals(subscription, topic).stream()
                .mapToLong(Lags.Total::messages)
                .max()
                .orElse(0);
    }

    private StatsReport.OfTopic of(OpenTopic topic) throws IOException {
        Traffic traffic = broker.stats().traffic();
        Flow in = traffic.in(topic.id());
        List<StatsReport.OfQueue> queues = topic.keys().stream()
                .map(queue -> new StatsReport.OfQueue(retained(queue), traffic.messagesInPerSecond(queue)))
                .toList();
        long bytes = estimatedBytes(topic, in);
        ArchivedTopic archived = broker.store().archive().of(topic.id());
        long logBytes = archived.isEmpty() ? bytes : broker.store().sizes().bytesFrom(topic.id(), 0);
        return new StatsReport.OfTopic(
                topic.id(), in, traffic.out(topic.id()), bytes, logBytes, archived.bytes(), queues, groupsOf(topic));
    }

    private long estimatedBytes(OpenTopic topic, Flow in) throws IOException {
        ArchivedTopic archived = broker.store().archive().of(topic.id());
        if (!archived.isEmpty()) {
            return archived.bytes() + broker.store().sizes().bytesFrom(topic.id(), archived.position());
        }
        double bytes = 0;
        for (QueueKey queue : topic.keys()) {
            long messages = retained(queue);
            bytes += messages == 0 ? 0 : messages * sizes.meanBytes(queue, in);
        }
        return Math.round(bytes);
    }

    private long retained(QueueKey queue) {
        OffsetRange range = broker.store().queues().range(queue);
        return range.max() - range.min();
    }

    private List<StatsReport.OfGroup> groupsOf(OpenTopic topic) throws IOException {
        List<StatsReport.OfGroup> groups = new ArrayList<>();
        for (Subscription subscription : lags.catalog().subscriptions().to(topic.id())) {
            Flow out = broker.stats().traffic().outTo(subscription.groupId(), topic.id());
            groups.add(new StatsReport.OfGroup(subscription.groupId(), out, backlog(subscription, topic)));
        }
        return groups;
    }
}
