package io.sluice.ops.group;

import io.sluice.broker.api.Flow;
import io.sluice.broker.operate.SortKeys;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.Topic;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Paging;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.BacklogView;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.TopicFigures.GroupFigures;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists groups with their lag and their rate, summed over their topics. */
public record BacklogOps(CatalogStore catalog, StatsOps stats, Context context) {
    /** By name from A on, and by the others from the largest down. */
    public enum Order {
        NAME,
        BACKLOG,
        OUT
    }

    /** Full stats are asked only for the page's own topics. */
    public Future<Page<BacklogView>> list(
            GroupOps.Filter filter,
            @Nullable String ownerSearch,
            Order order,
            Paging paging,
            Predicate<String> showsUrl) {
        Catalog now = catalog.current();

        Stream<Group> admitted = now.groups().stream()
                .filter(group -> paging.matches(group.name()) && filter.admits(group.settings()))
                .filter(group -> Paging.anyHas(group.settings().owners(), ownerSearch));
        return choose(admitted, order, paging).compose(page -> measure(now, page, showsUrl));
    }

    private Future<Page<Group>> choose(Stream<Group> admitted, Order order, Paging paging) {
        if (order == Order.NAME) {
            return Future.succeededFuture(paging.byName(admitted, Group::name));
        }
        return stats.rank(order == Order.OUT ? SortKeys.Measure.OUT_TO_GROUP : SortKeys.Measure.BACKLOG)
                .compose(ranking -> context.executeBlocking(
                        () -> paging.slice(admitted.sorted(Comparator.comparingDouble(group -> -ranking.of(group)))),
                        false));
    }

    private Future<Page<BacklogView>> measure(Catalog now, Page<Group> page, Predicate<String> showsUrl) {
        return context.executeBlocking(
                        () -> page.items().stream()
                                .flatMap(now::topicsOf)
                                .collect(Collectors.toMap(Topic::id, topic -> topic, (same, again) -> same)),
                        false)
                .compose(topics -> stats.of(topics.values()))
                .compose(report -> context.executeBlocking(() -> views(now, page, report, showsUrl), false));
    }

    private static Page<BacklogView> views(
            Catalog now, Page<Group> page, StatsOps.Report report, Predicate<String> showsUrl) {
        Map<String, GroupFigures> byName = report.topics().values().stream()
                .flatMap(topic -> topic.groups().stream())
                .collect(Collectors.toMap(GroupFigures::group, each -> each, GroupFigures::plus));
        return page.map(group -> {
            GroupFigures sum = byName.getOrDefault(group.name(), new GroupFigures(group.name(), Flow.NONE, 0));
            List<String> missing = report.errors().stream()
                    .map(BrokerError::broker)
                    .filter(broker -> now.topicsOf(group)
                            .anyMatch(topic -> topic.placement().containsKey(broker)))
                    .toList();
            return new BacklogView(GroupView.of(now, group, showsUrl), sum.out(), sum.backlog(), missing);
        });
    }
}
