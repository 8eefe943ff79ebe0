package io.sluice.client.internal.produce;

import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The accumulators of a topic's writable queues on one broker. A queue has one only while it is in use. */
final class BrokerAccumulators {
    private final ProducerServices parts;
    private final AccumulatorListener listener;
    private final long topicId;
    private final String name;
    private final int queueCount;
    private final Map<Integer, QueueAccumulator> accumulators = new HashMap<>();

    private @Nullable Pipeline pipeline;
    private @Nullable SluiceException offline;
    private boolean listed;

    BrokerAccumulators(ProducerServices parts, AccumulatorListener listener, long topicId, BrokerRoute route) {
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

    AccumulatorListener listener() {
        return listener;
    }

    QueueAccumulator accumulator(int queue) {
        QueueAccumulator accumulator = accumulators.get(queue);
        if (accumulator == null) {
            accumulator = new QueueAccumulator(parts, this, queue);
            accumulators.put(queue, accumulator);
        }
        return accumulator;
    }

    boolean hasAccumulator(int queue) {
        return accumulators.containsKey(queue);
    }

    Collection<QueueAccumulator> accumulators() {
        return accumulators.values();
    }

    /**
     * Sends to this master from now on. With none, a connection that is open stays in use: closing it would leave its
     * requests in doubt, and the name server may be the one that is cut off. No new one is made, because the address
     * may be another broker's by then.
     */
    void moveTo(@Nullable Address master) {
        listed = master != null;
        if (pipeline != null && (listed ? pipeline.address().equals(master) : pipeline.isConnected())) {
            return;
        }
        close();
        pipeline = master == null ? null : parts.pipelines().join(master, this);
        accumulators.values().forEach(QueueAccumulator::offer);
    }

    /** Takes over the connection of the table that this one's replaces, whether or not the route lists it. */
    void inherit(BrokerAccumulators former) {
        if (pipeline == null && former.pipeline != null && former.pipeline.isConnected()) {
            pipeline = parts.pipelines().join(former.pipeline.address(), this);
        }
    }

    void onDisconnected() {
        if (!listed) {
            close();
            listener.onHealthChanged();
        }
    }

    void onRefused() {
        if (pipeline != null) {
            pipeline.latency().refused();
        }
    }

    void close() {
        if (pipeline != null) {
            parts.pipelines().leave(pipeline, this);
            pipeline = null;
        }
    }

    void offer(QueueAccumulator accumulator) {
        if (pipeline != null) {
            pipeline.offer(accumulator);
        }
    }

    boolean isOffline() {
        return !listed;
    }

    Health health() {
        Health health = pipeline == null ? Health.UNREACHABLE : pipeline.health();
        return health == Health.GOOD && !listed ? Health.UNLISTED : health;
    }

    boolean isSettled() {
        return accumulators.values().stream().allMatch(QueueAccumulator::isSettled);
    }

    /** Whether batches are in flight that should soon be answered. */
    boolean isAnswering() {
        return pipeline != null
                && !pipeline.latency().isOverdue()
                && accumulators.values().stream().anyMatch(QueueAccumulator::hasInFlight);
    }

    @Nullable
    SluiceException blockedBy() {
        if (pipeline != null) {
            return pipeline.blockedBy();
        }
        if (offline == null) {
            offline = ErrorCode.UNAVAILABLE.exception("The queue is on " + name + ", which is offline.");
        }
        return offline;
    }
}
