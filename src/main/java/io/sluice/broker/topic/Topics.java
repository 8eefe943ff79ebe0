package io.sluice.broker.topic;

import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Finds, creates and changes this broker's topics, for one event loop. */
public final class Topics {
    private final OpenTopics open;
    private final CatalogStore catalog;
    private final RouteTable routes;
    private final Context context;

    public Topics(OpenTopics open, CatalogStore catalog, RouteTable routes, Context context) {
        this.routes = routes;
        this.open = open;
        this.catalog = catalog;
        this.context = context;
    }

    public @Nullable OpenTopic find(String name) {
        return open.find(name);
    }

    public String broker() {
        return open.broker();
    }

    /** Whether the topic exists, on other brokers only. */
    public boolean isElsewhere(String name) {
        Topic topic = catalog.current().findTopic(name);
        return topic != null && !topic.placement().containsKey(broker());
    }

    /** Throws {@code NO_SUCH_TOPIC} if it is not on this broker. */
    public OpenTopic get(String name) {
        OpenTopic topic = open.find(name);
        if (topic == null) {
            throw isElsewhere(name)
                    ? new SluiceException(
                            ErrorCode.NO_SUCH_TOPIC,
                            "The topic '%s' is not on %s. Fetch its route again.".formatted(name, broker()))
                    : Transition.Refused.noSuchTopic(name).toException();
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

    /** Runs a command that creates or changes a topic, and completes once this broker has followed it. */
    public Future<?> apply(Command command) {
        return catalog.submit(command, context);
    }

    public FirstSendQueue firstSendsOf(Connection connection) {
        return new FirstSendQueue(catalog, open.firstSends(), connection, context);
    }
}
