package io.sluice.ops.topic;

import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.ChangeTopic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.PlaceTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.model.Text;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.Paging;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicFigures;
import io.sluice.ops.view.TopicView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists, shows, creates, changes and deletes topics. */
public final class TopicOps {
    private final CatalogStore catalog;
    private final RouteTable routes;
    private final StatsOps stats;
    private final TopicViews views;
    private final Context context;

    public TopicOps(CatalogStore catalog, RouteTable routes, Brokers brokers, StatsOps stats, Context context) {
        this.catalog = catalog;
        this.routes = routes;
        this.stats = stats;
        this.views = new TopicViews(brokers, stats, context);
        this.context = context;
    }

    /** Without anything about single queues. */
    public Future<Page<TopicView>> list(TopicFilter filter, Paging paging) {
        return views.list(catalog.current(), filter, paging);
    }

    public Future<TopicView> show(String name) {
        return show(catalog.current(), name);
    }

    /** Unlike {@link #show}, it has the template as writable whatever its permission, as clients do. */
    public Future<RouteView> route(String name) {
        return routes.settledRoute(name, context).map(RouteView::of);
    }

    public Action<TopicView> create(String name, TopicEdit values, Placing placing, RequestContext requestContext) {
        return applyAndShow(name, new CreateTopic(name, values, placing, false, requestContext));
    }

    public Action<TopicView> change(
            String name,
            TopicEdit edit,
            Placing placing,
            @Nullable Long expectedVersion,
            RequestContext requestContext) {
        return applyAndShow(name, new ChangeTopic(name, edit, placing, expectedVersion, requestContext));
    }

    /** Without values, the topic leaves the broker. */
    public Action<TopicView> place(
            String name,
            String broker,
            @Nullable TopicEdit values,
            @Nullable Long expectedVersion,
            RequestContext requestContext) {
        return applyAndShow(name, new PlaceTopic(name, broker, values, expectedVersion, requestContext));
    }

    public Action<Catalog> delete(DeleteTopic command) {
        return Action.of(command, catalog, context).losing(() -> losses(command.name()));
    }

    Action<TopicView> applyAndShow(String name, Command command) {
        return Action.of(command, catalog, context).then(after -> show(after, name));
    }

    /** The brokers are given a moment to follow a change, or they would say that they know nothing of it. */
    private Future<TopicView> show(Catalog now, String name) {
        Topic topic = Existing.topic(now, name);
        return routes.settledRoute(name, context).transform(settled -> views.show(now, topic));
    }

    private Future<List<String>> losses(String name) {
        Topic topic = Existing.topic(catalog.current(), name);
        return stats.of(List.of(topic)).map(report -> {
            List<String> losses = new ArrayList<>();
            TopicFigures held = report.find(topic);
            if (held != null) {
                losses.add("%s messages (about %s) would be destroyed."
                        .formatted(held.messages(), Text.bytes(held.estimatedBytes())));
                held.groups()
                        .forEach(group -> losses.add("The group '%s' would lose its offsets, with %s messages unread."
                                .formatted(group.group(), group.backlog())));
            }
            report.errors()
                    .forEach(error ->
                            losses.add("What is on " + error.broker() + " is not counted: it did not answer."));
            return losses;
        });
    }
}
