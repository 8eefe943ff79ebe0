package io.sluice.broker.topic;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.broker.fetch.Turns;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** This broker's topics for one client, on its event loop. */
public final class Topics implements TopicDirectory {
    private static final char NAMESPACE_END = '%';

    /** Enough to hide the round trip to a cluster's leader, and few enough that other commands get their turn. */
    private static final int MAX_FIRST_SENDS = 8;

    private final OpenTopics open;
    private final CatalogStore catalog;
    private final RouteTable routes;
    private final CallerContext caller;
    private final Turns firstSends = new Turns(() -> MAX_FIRST_SENDS);

    public Topics(OpenTopics open, CatalogStore catalog, RouteTable routes, CallerContext caller) {
        this.routes = routes;
        this.open = open;
        this.catalog = catalog;
        this.caller = caller;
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
        return catalog.submit(command, caller.context());
    }

    /** The connection is read on while these wait, so that a refusal need not wait behind them. */
    @Override
    public Future<?> createUnordered(CreateOnFirstSend command) {
        try {
            if (!open.firstSends().enter(command)) {
                return caller.holdUntil(apply(command));
            }
        } catch (SluiceException refusal) {
            catalog.noteRefusal(command, refusal);
            return Future.failedFuture(refusal);
        }
        return firstSends
                .take(() -> caller.isOpen()
                        ? catalog.submit(command, caller.context())
                        : Future.failedFuture(ErrorCode.CLOSED.exception("The sender has gone.")))
                .andThen(done -> open.firstSends().leave(command));
    }
}
