package io.sluice.broker.topic;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.TopicRoute;
import io.vertx.core.Context;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** This broker's topics for one client, on its event loop. */
public final class Topics implements TopicDirectory {
    private static final char NAMESPACE_END = '%';

    private final OpenTopics open;
    private final CatalogStore catalog;
    private final RouteTable routes;
    private final Context context;
    private final FirstSendQueue firstSends;

    public Topics(OpenTopics open, CatalogStore catalog, RouteTable routes, CallerContext caller) {
        this.routes = routes;
        this.open = open;
        this.catalog = catalog;
        this.context = caller.context();
        this.firstSends = new FirstSendQueue(catalog, open.firstSends(), caller);
    }

    @Override
    public @Nullable OpenTopic find(String name) {
        return open.find(name);
    }

    @Override
    public String inNamespaceOf(String group, String topic) {
        String whole = group.substring(0, group.indexOf(NAMESPACE_END) + 1) + topic;
        // The catalog decides, because the topic need not be on this broker.
        return catalog.current().findTopic(whole) == null ? topic : whole;
    }

    @Override
    public boolean isElsewhere(String name) {
        Topic topic = catalog.current().findTopic(name);
        return topic != null && !topic.placement().containsKey(open.broker());
    }

    @Override
    public OpenTopic get(String name) {
        OpenTopic topic = open.find(name);
        if (topic == null) {
            throw isElsewhere(name)
                    ? ErrorCode.NO_SUCH_TOPIC.exception(
                            "The topic '%s' is not on %s. Fetch its route again.".formatted(name, open.broker()))
                    : Existing.noSuchTopic(name);
        }
        return topic;
    }

    @Override
    public TopicRoute route(String name) {
        return routes.route(name);
    }

    @Override
    public Future<?> apply(Command command) {
        return catalog.submit(command, context);
    }

    @Override
    public Future<?> createUnordered(CreateOnFirstSend command) {
        return firstSends.create(command);
    }
}
