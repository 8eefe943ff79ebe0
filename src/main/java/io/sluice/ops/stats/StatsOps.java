package io.sluice.ops.stats;

import io.sluice.broker.api.Counter;
import io.sluice.broker.api.Flow;
import io.sluice.broker.api.StatsReport;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.broker.operate.SortKeys;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.TopicFigures;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sums the brokers' stats for topics. */
public record StatsOps(CatalogStore catalog, Brokers brokers, Context context) {
    /** {@code topics} go by id, and lack those for which no broker answered. */
    public record Report(Map<Long, TopicFigures> topics, List<BrokerError> errors) {
        public @Nullable TopicFigures find(Topic topic) {
            return topics.get(topic.id());
        }

        public @Nullable String errorOf(String broker) {
            return errors.stream()
                    .filter(each -> each.broker().equals(broker))
                    .map(BrokerError::error)
                    .findAny()
                    .orElse(null);
        }
    }

    /** Asks only the brokers that have these topics. It never fails. */
    public Future<Report> of(Collection<Topic> topics) {
        Map<String, List<Long>> ids = new TreeMap<>();
        for (Topic topic : topics) {
            topic.placement()
                    .keySet()
                    .forEach(broker -> ids.computeIfAbsent(broker, first -> new ArrayList<>())
                            .add(topic.id()));
        }
        return gather(ids.keySet(), ids::get);
    }

    /** Of every topic but the system's. It never fails. */
    public Future<Report> all() {
        return gather(Answers.everyBroker(catalog.current()), broker -> null);
    }

    /** It never fails. */
    public Future<Ranking> rank(SortKeys.Measure measure) {
        long index = catalog.current().index();
        return Answers.gather(
                        Answers.everyBroker(catalog.current()),
                        broker ->
                                brokers.call(broker, BrokerCall.SORT_KEYS, new BrokerCall.GetSortKeys(index, measure)))
                .compose(answers -> context.executeBlocking(() -> new Ranking(answers.given()), false));
    }

    /** One broker's own, which fails if it does not answer. */
    public Future<Counter.Value> count(String broker, Counter counter) {
        return brokers.call(broker, BrokerCall.COUNT, counter);
    }

    private Future<Report> gather(Collection<String> asked, Function<String, @Nullable List<Long>> ids) {
        Catalog now = catalog.current();
        return Answers.gather(
                        asked,
                        broker -> brokers.call(
                                broker, BrokerCall.STATS, new BrokerCall.GetStats(now.index(), ids.apply(broker))))
                .compose(answers -> context.executeBlocking(() -> report(now, answers), false));
    }

    private static Report report(Catalog now, Answers<StatsReport> answers) {
        Map<Long, Map<String, StatsReport.OfTopic>> parts = new HashMap<>();
        answers.given()
                .forEach((broker, stats) -> stats.topics()
                        .forEach(part -> parts.computeIfAbsent(part.id(), first -> new TreeMap<>())
                                .put(broker, part)));
        Map<Long, TopicFigures> topics = new HashMap<>();
        parts.forEach((id, byBroker) -> {
            Topic topic = GroupTopics.isDerived(id) ? GroupTopics.find(now, id) : now.findTopic(id);
            if (topic != null) {
                topics.put(id, sum(now, topic, byBroker));
            }
        });
        return new Report(topics, answers.errors());
    }

    private static TopicFigures sum(Catalog now, Topic topic, Map<String, StatsReport.OfTopic> byBroker) {
        Collection<StatsReport.OfTopic> parts = byBroker.values();
        List<TopicFigures.QueueFigures> queues = new ArrayList<>();
        byBroker.forEach((broker, part) -> {
            for (int number = 0; number < part.queues().size(); number++) {
                StatsReport.OfQueue queue = part.queues().get(number);
                queues.add(new TopicFigures.QueueFigures(broker, number, queue.messages(), queue.inPerSecond()));
            }
        });
        List<TopicFigures.GroupFigures> groups = groups(now, parts);
        return new TopicFigures(
                parts.stream().map(StatsReport.OfTopic::in).reduce(Flow.NONE, Flow::plus),
                parts.stream().map(StatsReport.OfTopic::out).reduce(Flow.NONE, Flow::plus),
                queues.stream().mapToLong(TopicFigures.QueueFigures::messages).sum(),
                parts.stream().mapToLong(StatsReport.OfTopic::estimatedBytes).sum(),
                parts.stream().mapToLong(StatsReport.OfTopic::logBytes).sum(),
                parts.stream().mapToLong(StatsReport.OfTopic::archiveBytes).sum(),
                groups.stream()
                        .mapToLong(TopicFigures.GroupFigures::backlog)
                        .max()
                        .orElse(0),
                queues,
                groups,
                topic.placement().keySet().stream()
                        .filter(broker -> !byBroker.containsKey(broker))
                        .toList());
    }

    private static List<TopicFigures.GroupFigures> groups(Catalog now, Collection<StatsReport.OfTopic> parts) {
        Map<String, TopicFigures.GroupFigures> byName = new TreeMap<>();
        parts.stream().flatMap(part -> part.groups().stream()).forEach(part -> {
            Group group = now.findGroup(part.id());
            if (group != null) {
                byName.merge(
                        group.name(),
                        new TopicFigures.GroupFigures(group.name(), part.out(), part.backlog()),
                        TopicFigures.GroupFigures::plus);
            }
        });
        return List.copyOf(byName.values());
    }
}
