package io.sluice.client.internal.route;

import io.sluice.model.TopicRoute;
import org.jspecify.annotations.Nullable;

/** Is notified when a topic's cached route changes. */
public interface RouteWatcher {
    /** The route is null if a name server now says that there is no such topic. */
    void onRoute(@Nullable TopicRoute route);
}
