package io.sluice.broker.topic;

import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.journal.CatalogKeeper;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.vertx.core.Context;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Finds, creates and changes this broker's topics, for one event loop. */
public final class Topics {
    private final OpenTopics open;
    private final CatalogKeeper catalog;
    private final RouteTable routes;
    private final Context context;

    public Topics(OpenTopics open, CatalogKeeper catalog, RouteTable routes, Context context) {
        this.routes = routes;
        this.open = open;
        this.catalog = catalog;
        this.context = context;
    }

    public @Nullable OpenTopic find(String name) {
        return open.find(name);
    }

    /** Throws {@code NO_SUCH_TOPIC} if it is not on this broker. */
    public OpenTopic get(String name) {
        OpenTopic topic = open.find(name);
        if (topic == null) {
            throw Transition.Refused.noSuchTopic(name).toException();
        }
        return topic;
    }

    public OpenTopic get(long id) {
        OpenTopic topic = open.find(id);
        if (topic == null) {
            throw new SluiceException(
                    ErrorCode.NO_SUCH_TOPIC,
                    "The topic with id " + id + " has been deleted, or is not on this broker.");
        }
        return topic;
    }

    /** As a name server would give it. */
    public TopicRoute route(String name) {
        return routes.route(name);
    }

    /** Runs a command that creates or changes this topic, and completes once the topic is open and in the routes. */
    public Future<OpenTopic> apply(String name, Command command) {
        return catalog.submit(command, context).map(after -> get(name));
    }
}
