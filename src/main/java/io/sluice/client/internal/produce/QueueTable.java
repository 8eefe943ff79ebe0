package io.sluice.client.internal.produce;

import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.SendFailure;
import io.sluice.model.TopicRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topic's writable queues, ordered by broker and number, and the choice among them. */
final class QueueTable {
    /** So that a burst of small messages is still shared among the consumers. */
    private static final int MAX_RUN_MESSAGES = 128;

    private record Share(String broker, int queues) {}

    private final TopicRoute route;
    private final List<BrokerLanes> brokers = new ArrayList<>();
    private final int queueCount;
    private final int batchBytes;

    private int brokerIndex;
    private int queue;
    private @Nullable Lane current;
    private long runBytes;
    private int runMessages;

    QueueTable(Parts parts, LaneListener listener, TopicRoute route) {
        this.route = route;
        this.batchBytes = parts.settings().batchBytes();
        writable(route).forEach(broker -> brokers.add(new BrokerLanes(parts, listener, route.id(), broker)));
        this.queueCount = brokers.stream().mapToInt(BrokerLanes::queueCount).sum();
        if (queueCount > 0) {
            // Otherwise short-lived producers would all favour the first queue.
            brokerIndex = parts.random().nextInt(brokers.size());
            queue = parts.random().nextInt(brokers.get(brokerIndex).queueCount());
        }
        follow(route);
    }

    /** Whether every key and index means the same queue in that route. */
    boolean fits(TopicRoute other) {
        return route.id() == other.id() && shares(route).equals(shares(other));
    }

    /** Takes the route's addresses. A broker that it leaves out keeps its own, to settle what was sent there. */
    void follow(TopicRoute newer) {
        for (BrokerLanes broker : brokers) {
            newer.brokers().stream()
                    .filter(entry -> entry.broker().equals(broker.name()))
                    .forEach(entry -> broker.moveTo(entry.master()));
        }
    }

    /** Returns null if there is no such queue. */
    @Nullable
    Lane choose(Send send) {
        String key = send.message.key();
        if (queueCount == 0) {
            return null;
        }
        if (send.message.queue() != Message.ANY_QUEUE) {
            return laneAt(send.message.queue());
        }
        return key != null ? laneAt(KeyHash.queueOf(key, queueCount)) : nextInTurn(send);
    }

    /** Why {@link #choose} found no queue. */
    SendFailure noQueueFor(Send send) {
        return queueCount == 0
                ? SendFailure.notStored(ErrorCode.NOT_WRITABLE, "The topic " + route.topic() + " is not writable.")
                : SendFailure.notStored(
                        ErrorCode.NO_SUCH_QUEUE,
                        "The message names queue %s, but %s has the writable queues 0 to %s."
                                .formatted(send.message.queue(), route.topic(), queueCount - 1));
    }

    /** Takes the sends that wait for an unreachable broker, if another broker would do for them. */
    List<Send> takeStranded() {
        List<Send> stranded = new ArrayList<>();
        if (brokers.stream().anyMatch(BrokerLanes::isReachable)) {
            brokers.stream()
                    .filter(broker -> !broker.isReachable())
                    .flatMap(broker -> broker.lanes().stream())
                    .forEach(lane -> stranded.addAll(lane.take(Send::isFree)));
        }
        return stranded;
    }

    /** Whether a send is waiting for a broker that only a newer route can help to reach. */
    boolean awaitsBroker() {
        return brokers.stream()
                .filter(broker -> !broker.isReachable())
                .flatMap(broker -> broker.lanes().stream())
                .anyMatch(lane -> lane.hasQueued() || !lane.isSettled());
    }

    boolean hasOfflineBroker() {
        return brokers.stream().anyMatch(BrokerLanes::isOffline);
    }

    Stream<Lane> lanes() {
        return brokers.stream().flatMap(broker -> broker.lanes().stream());
    }

    void dropIdleLanes() {
        current = null;
        brokers.forEach(broker -> broker.lanes().removeIf(Lane::checkIdle));
    }

    void close() {
        brokers.forEach(broker -> broker.moveTo(null));
    }

    private @Nullable Lane laneAt(int index) {
        int rest = index;
        for (BrokerLanes broker : brokers) {
            if (rest < broker.queueCount()) {
                return broker.lane(rest);
            }
            rest -= broker.queueCount();
        }
        return null;
    }

    /** Stays with a queue while the message can still join the last one's batch, and otherwise moves on. */
    private Lane nextInTurn(Send send) {
        runBytes += send.sizeBytes;
        runMessages++;
        boolean fits = runBytes <= batchBytes && runMessages <= MAX_RUN_MESSAGES;
        if (current == null
                || !fits
                || !current.hasQueued()
                || !brokers.get(brokerIndex).isReachable()) {
            advance();
            current = brokers.get(brokerIndex).lane(queue);
            runBytes = send.sizeBytes;
            runMessages = 1;
        }
        return current;
    }

    private void advance() {
        if (++queue == brokers.get(brokerIndex).queueCount()) {
            brokerIndex = (brokerIndex + 1) % brokers.size();
            queue = 0;
        }
        for (int step = 0; step < brokers.size(); step++) {
            int index = (brokerIndex + step) % brokers.size();
            if (brokers.get(index).isReachable()) {
                queue = step == 0 ? queue : 0;
                brokerIndex = index;
                return;
            }
        }
    }

    private static List<Share> shares(TopicRoute route) {
        return writable(route)
                .map(broker -> new Share(broker.broker(), broker.queues().writable()))
                .toList();
    }

    private static Stream<BrokerRoute> writable(TopicRoute route) {
        return route.brokers().stream().filter(broker -> broker.queues().writable() > 0);
    }
}
