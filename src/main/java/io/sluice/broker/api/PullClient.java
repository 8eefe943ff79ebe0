package io.sluice.broker.api;

import io.sluice.model.Filter;
import io.vertx.core.Future;
import java.util.Map;

/** What the broker asks of the protocol of a {@link PullConsumer}, on its event loop. */
public interface PullClient {
    /**
     * Whether this is a second connection of its client, which asks for members and offsets without saying who it is.
     * The broker then finds the member by its host and user.
     */
    boolean isSideChannel();

    /** The client is to divide the group's queues again. */
    void onMembersChanged(String group);

    /** For a side channel: what its client reads for the group, by topic. */
    Future<Map<String, Filter>> askFilters(String group);
}
