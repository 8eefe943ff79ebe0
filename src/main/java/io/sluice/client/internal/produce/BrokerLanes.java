package io.sluice.client.internal.produce;

import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A topic's writable queues on one broker. A queue has a lane only while it is in use. */
final class BrokerLanes {
    private final Parts parts;
    private final LaneListener listener;
    private final long topicId;
    private final String name;
    private final int queueCount;
    private final Map<Integer, Lane> lanes = new HashMap<>();

    private @Nullable Pipeline pipeline;
    private @Nullable SluiceException offline;

    BrokerLanes(Parts parts, LaneListener listener, long topicId, BrokerRoute route) {
        this.parts = parts;
        this.listener = listener;
        this.topicId = topicId;
        this.name = route.broker();
        this.queueCount = route.queues().writable();
    }

    long topicId() {
        return topicId;
    }

    String name() {
        return name;
    }

    int queueCount() {
        return queueCount;
    }

    LaneListener listener() {
        return listener;
    }

    Lane lane(int queue) {
        Lane lane = lanes.get(queue);
        if (lane == null) {
            lane = new Lane(parts, this, queue);
            lanes.put(queue, lane);
        }
        return lane;
    }

    Collection<Lane> lanes() {
        return lanes.values();
    }

    /** Sends to this master from now on; with none, the lanes wait. */
    void moveTo(@Nullable Address master) {
        if (pipeline != null && pipeline.address().equals(master)) {
            return;
        }
        if (pipeline != null) {
            parts.pipelines().leave(pipeline, this);
        }
        pipeline = master == null ? null : parts.pipelines().join(master, this);
        lanes.values().forEach(Lane::offer);
    }

    void offer(Lane lane) {
        if (pipeline != null) {
            pipeline.offer(lane);
        }
    }

    boolean isOffline() {
        return pipeline == null;
    }

    boolean isReachable() {
        return pipeline != null && pipeline.trouble() == null;
    }

    @Nullable
    SluiceException trouble() {
        if (pipeline != null) {
            return pipeline.trouble();
        }
        if (offline == null) {
            offline = new SluiceException(ErrorCode.UNAVAILABLE, "The queue is on " + name + ", which is offline.");
        }
        return offline;
    }
}
