package io.sluice.ops.topic;

import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.broker.operate.SortKeys;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.Group;
import io.sluice.catalog.Topic;
import io.sluice.model.Names;
import io.sluice.model.Queues;
import io.sluice.ops.common.Paging;
import io.sluice.ops.stats.Spread;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RemovalView;
import io.sluice.ops.view.TopicFigures;
import io.sluice.ops.view.TopicView;
import io.sluice.ops.view.TopicView.Offsets;
import io.sluice.ops.view.TopicView.Placement;
import io.sluice.wire.OffsetRange;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the views of topics together, from the catalog and from what their brokers say. */
record TopicViews(Brokers brokers, StatsOps stats, Context context) {
    private record Ranked(Topic topic, double rank) {}

    Future<Page<TopicView>> list(Catalog now, TopicFilter filter, Paging paging) {
        return choose(now, filter, paging)
                .compose(page -> stats.of(page.items())
                        .compose(report ->
                                context.executeBlocking(() -> page.map(topic -> brief(now, topic, report)), false)));
    }

    Future<TopicView> show(Catalog now, Topic topic) {
        Future<StatsOps.Report> report = stats.of(List.of(topic));
        List<Future<Placement>> placements = topic.placement().keySet().stream()
                .map(broker -> withOffsets(topic, broker))
                .toList();
        return Future.all(placements)
                .compose(all -> report.map(found -> view(now, topic, all.list(), found.find(topic), true)));
    }

    private Future<Page<Topic>> choose(Catalog now, TopicFilter filter, Paging paging) {
        Stream<Topic> admitted =
                now.topics().stream().filter(topic -> filter.admits(now, topic) && paging.matches(topic.name()));
        if (filter.order() == TopicFilter.Order.NAME) {
            return context.executeBlocking(() -> paging.byName(admitted, Topic::name), false);
        }
        SortKeys.Measure measure = filter.measure();
        Future<ToDoubleFunction<Topic>> ranks = measure == null
                ? Future.succeededFuture(Topic::createdAtMs)
                : stats.rank(measure).map(ranking -> ranking::of);
        return ranks.compose(rank -> context.executeBlocking(
                () -> paging.slice(admitted.map(topic -> new Ranked(topic, rank.applyAsDouble(topic)))
                        .sorted(Comparator.comparingDouble(Ranked::rank).reversed())
                        .map(Ranked::topic)),
                false));
    }

    private static TopicView brief(Catalog now, Topic topic, StatsOps.Report report) {
        List<Placement> placements = topic.placement().keySet().stream()
                .map(broker -> placement(topic, broker, RemovalView.of(topic, broker), null, report.errorOf(broker)))
                .toList();
        return view(now, topic, placements, report.find(topic), false);
    }

    private Future<Placement> withOffsets(Topic topic, String broker) {
        RemovalView begun = RemovalView.of(topic, broker);
        Future<RemovalView> progress =
                begun == null ? Future.succeededFuture() : MoveOps.withProgress(topic, begun, brokers);
        Future<List<OffsetRange>> offsets = brokers.call(broker, BrokerCall.OFFSETS, new BrokerCall.OfTopic(topic.id()))
                .map(BrokerCall.Ranges::ranges);
        return progress.compose(
                removal -> offsets.map(ranges -> placement(topic, broker, removal, numbered(ranges), null))
                        .otherwise(failure -> placement(topic, broker, removal, null, failure.getMessage())));
    }

    private static Placement placement(
            Topic topic,
            String broker,
            @Nullable RemovalView removal,
            @Nullable List<Offsets> offsets,
            @Nullable String error) {
        Queues queues = topic.offeredOn(broker);
        int perm = queues.permission().bits();
        return new Placement(broker, queues.readQueues(), queues.writeQueues(), perm, removal, offsets, error);
    }

    private static List<Offsets> numbered(List<OffsetRange> ranges) {
        return IntStream.range(0, ranges.size())
                .mapToObj(queue -> new Offsets(
                        queue, ranges.get(queue).min(), ranges.get(queue).max()))
                .toList();
    }

    private static TopicView view(
            Catalog now, Topic topic, List<Placement> placements, @Nullable TopicFigures stats, boolean withQueues) {
        CreationPolicy policy = now.policy();
        return new TopicView(
                topic.name(),
                topic.id(),
                topic.version(),
                topic.origin(),
                Instant.ofEpochMilli(topic.createdAtMs()),
                topic.createdBy(),
                topic.settings(),
                now.governance().isWild(topic),
                stats != null
                        && new Spread(topic, stats).skewedQueue(now.governance().alerting()) != null,
                now.readersOf(topic.id()).map(Group::name).sorted().toList(),
                placements,
                stats == null || withQueues ? stats : stats.withoutQueues(),
                topic.name().equals(Names.TEMPLATE) ? new TopicView.Creation(policy.enabled(), policy.rule()) : null);
    }
}
