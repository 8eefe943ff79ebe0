package io.sluice.ops.topic;

import io.sluice.broker.move.RemovalStatus;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.ForceRemoval;
import io.sluice.catalog.command.RebalancePlan;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RebalanceView;
import io.sluice.ops.view.RemovalView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows and forces the removal of queues, and plans and applies rebalances. */
public record MoveOps(CatalogStore catalog, Brokers brokers, Context context) implements CatalogOps {

    /** By topic and then broker, each with what it waits for. A filter that is null matches everything. */
    public Future<Page<RemovalView>> removals(@Nullable String topic, @Nullable String broker, Paging paging) {
        Catalog now = catalog.current();
        if (topic != null) {
            Existing.topic(now, topic);
        }
        if (broker != null) {
            Existing.broker(now, broker);
        }
        Stream<RemovalView> rest = now.topics().stream()
                .filter(each -> topic == null || topic.equals(each.name()))
                .flatMap(each -> each.shrinks().keySet().stream().map(on -> RemovalView.of(each, on)))
                .filter(each -> (broker == null || broker.equals(each.broker())) && paging.includes(cursorOf(each)));
        Page<RemovalView> page = Page.of(rest, paging.limit(), MoveOps::cursorOf);
        List<Future<RemovalView>> asked = page.items().stream()
                .map(each -> withProgress(Objects.requireNonNull(now.findTopic(each.topic())), each, brokers))
                .toList();
        return Future.all(asked).map(all -> new Page<>(all.list(), page.nextCursor()));
    }

    /** At least one of the topic and the broker must be given. */
    public Action<Catalog> force(@Nullable String topic, @Nullable String broker, RequestContext requestContext) {
        ForceRemoval command = new ForceRemoval(topic, broker, requestContext);
        return act(command)
                .losing(() -> losses(topic, broker))
                .then(after -> after.topics().stream().anyMatch(command::covers)
                        ? force(topic, broker, requestContext).run()
                        : Future.succeededFuture(after));
    }

    private Future<List<Effect>> losses(@Nullable String topic, @Nullable String broker) {
        return removals(topic, broker, new Paging(null, Integer.MAX_VALUE - 1, null))
                .map(page -> {
                    List<RemovalStatus> known = page.items().stream()
                            .flatMap(each -> Stream.ofNullable(each.progress()))
                            .toList();
                    List<Effect> losses = new ArrayList<>();
                    known.stream()
                            .flatMap(each -> each.behind().stream())
                            .collect(Collectors.toMap(
                                    RemovalStatus.Unread::group,
                                    RemovalStatus.Unread::messages,
                                    Long::sum,
                                    TreeMap::new))
                            .forEach((group, unread) -> losses.add(Effect.Kind.LEFT_UNREAD.of(unread, group)));
                    losses.addAll(Effect.Kind.QUEUES_REMOVED.ifAny(
                            known.stream().mapToLong(RemovalStatus::messages).sum()));
                    losses.addAll(Effect.Kind.TIMERS_DESTROYED.ifAny(
                            known.stream().mapToLong(RemovalStatus::timers).sum()));
                    losses.addAll(Effect.Kind.DEAD_LETTERS_STRANDED.ifAny(
                            known.stream().mapToLong(RemovalStatus::deadLetters).sum()));
                    page.items().stream()
                            .filter(each -> each.error() != null)
                            .map(RemovalView::broker)
                            .distinct()
                            .forEach(silent -> losses.add(Effect.Kind.NOT_COUNTED.about(silent)));
                    return losses;
                });
    }

    /** Plans are worked out one at a time, because each takes memory for every topic. */
    public Future<RebalanceView> plan(@Nullable String cluster, @Nullable String topic) {
        return context.executeBlocking(
                () -> RebalanceView.of(RebalancePlan.of(catalog.current(), cluster, topic)), true);
    }

    static Future<RemovalView> withProgress(Topic topic, RemovalView removal, Brokers brokers) {
        return brokers.call(removal.broker(), BrokerCall.REMOVAL, new BrokerCall.OfTopic(topic.id()))
                .map(status -> removal.with(status, null))
                .otherwise(failure -> removal.with(null, failure.getMessage()));
    }

    /** A space sorts before every character of a name, so these sort as the list does. */
    private static String cursorOf(RemovalView removal) {
        return removal.topic() + " " + removal.broker();
    }
}
