package io.sluice.ops.topic;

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
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RebalanceView;
import io.sluice.ops.view.RemovalView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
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
                .then(after -> after.topics().stream().anyMatch(command::covers)
                        ? force(topic, broker, requestContext).run()
                        : Future.succeededFuture(after));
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
