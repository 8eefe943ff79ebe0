package io.sluice.ops.topic;

import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.Answers;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicFigures;
import io.sluice.ops.view.TopicView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Lists, shows, creates, changes and deletes topics. */
public record TopicOps(CatalogStore catalog, RouteTable routes, Brokers brokers, StatsOps stats, Context context)
        implements CatalogOps {

    /** Without anything about single queues. */
    public Future<Page<TopicView>> list(TopicFilter filter, Paging paging) {
        return views().list(catalog.current(), filter, paging);
    }

    public Future<TopicView> show(String name) {
        return show(catalog.current(), name);
    }

    /** Unlike {@link #show}, it has the template as writable whatever its permission, as clients do. */
    public Future<RouteView> route(String name) {
        return routes.settledRoute(name, context).map(RouteView::of);
    }

    public Action<Catalog> delete(DeleteTopic command) {
        return act(command).losing(() -> losses(command.name()));
    }

    public Action<TopicView> applyAndShow(String name, Command command) {
        return act(command).then(after -> show(after, name));
    }

    /** The brokers are given a moment to follow a change, or they would say that they know nothing of it. */
    private Future<TopicView> show(Catalog now, String name) {
        Topic topic = Existing.topic(now, name);
        return routes.settledRoute(name, context).transform(settled -> views().show(now, topic));
    }

    private Future<List<Effect>> losses(String name) {
        Topic topic = Existing.topic(catalog.current(), name);
        Future<Answers<BrokerCall.Ranges>> ends = Answers.gather(
                topic.placement().keySet(),
                broker -> brokers.call(broker, BrokerCall.OFFSETS, new BrokerCall.OfTopic(topic.id())));
        return stats.of(List.of(topic))
                .compose(report -> ends.map(answers -> {
                    List<Effect> losses = new ArrayList<>(
                            Effect.Kind.TIMERS_DESTROYED.ifAny(answers.sum(BrokerCall.Ranges::pending)));
                    TopicFigures held = report.find(topic);
                    if (held != null) {
                        losses.add(Effect.Kind.MESSAGES_DESTROYED.of(held.messages(), null));
                        held.groups()
                                .forEach(group ->
                                        losses.add(Effect.Kind.GROUP_OFFSETS_LOST.of(group.backlog(), group.group())));
                    }
                    report.errors().forEach(error -> losses.add(Effect.Kind.NOT_COUNTED.about(error.broker())));
                    return losses;
                }));
    }

    private TopicViews views() {
        return new TopicViews(brokers, stats, context);
    }
}
