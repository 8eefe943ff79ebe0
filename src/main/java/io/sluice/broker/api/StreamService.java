package io.sluice.broker.api;

import io.sluice.catalog.GroupSettings;
import io.sluice.model.Filter;
import io.sluice.model.StartAt;
import io.vertx.core.Future;

/** Joins groups whose queues the broker assigns, and streams those queues against credit. */
public interface StreamService {
    /**
     * @param member the same on every broker, and unique in the group
     * @param name the same after a restart; a broadcast group keeps the member's offsets under it
     * @param mode of the group, if this creates it
     * @param startedMsAgo how far back {@link StartAt#LATEST} lies, if the application had to wait for this broker
     * @param handlerWaitMs how long the member waits for its handlers before it releases a revoked queue
     */
    record Request(
            String group,
            GroupSettings.Mode mode,
            String member,
            String name,
            long topicId,
            Filter filter,
            StartAt start,
            long startedMsAgo,
            int creditBytes,
            long handlerWaitMs) {}

    /** The listener hears nothing until after the result has completed. */
    Future<StreamSubscription> subscribe(Request request, StreamListener listener);
}
