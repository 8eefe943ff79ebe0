package io.sluice.client.internal.produce;

import io.sluice.model.BrokerRoute;
import io.sluice.model.Message;
import io.sluice.model.SendFailure;
import io.sluice.model.TopicRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topic's writable queues, ordered by broker and number, and the choice among them. */
final class ProducerQueues {
    /** So that a burst of small messages is still shared among the consumers. */
    private static final int MAX_RUN_MESSAGES = 128;

    private record BrokerQueues(String broker, int queues) {}

    private final TopicRoute route;
    private final List<BrokerAccumulators> brokers = new ArrayList<>();
    private final int queueCount;
    private final int batchBytes;

    private int brokerIndex;
    private int queue;
    private @Nullable QueueAccumulator current;
    private long runBytes;
    private int runMessages;

    ProducerQueues(ProducerServices parts, AccumulatorListener listener, TopicRoute route) {
        this.route = route;
        this.batchBytes = parts.settings().batchBytes();
        writable(route).forEach(broker -> brokers.add(new BrokerAccumulators(parts, listener, route.id(), broker)));
        this.queueCount =
                brokers.stream().mapToInt(BrokerAccumulators::queueCount).sum();
        if (queueCount > 0) {
            // Otherwise short-lived producers would all favour the first queue.
            brokerIndex = parts.random().nextInt(brokers.size());
            queue = parts.random().nextInt(brokers.get(brokerIndex).queueCount());
        }
        follow(route);
    }

    /** Whether every key and index means the same queue in that route. */
    boolean fits(TopicRoute other) {
        return route.id() == other.id() && layoutOf(route).equals(layoutOf(other));
    }

    /** Takes the route's addresses. A broker that it leaves out keeps its own, to settle what was sent there. */
    void follow(TopicRoute newer) {
        for (BrokerAccumulators broker : brokers) {
            newer.brokers().stream()
                    .filter(entry -> entry.broker().equals(broker.name()))
                    .forEach(entry -> broker.moveTo(entry.master()));
        }
    }

    /** Returns null if there is no such queue. */
    @Nullable
    QueueAccumulator choose(PendingSend send) {
        if (queueCount == 0) {
            return null;
        }
        if (!send.isFree()) {
            return atQueueOf(send, BrokerAccumulators::accumulator);
        }
        Integer priority = send.message.priority();
        return priority == null ? nextInTurn(send) : nextWith(priority);
    }

    /** Whether the queue of a send that has a key or an index has an accumulator. */
    boolean hasAccumulatorFor(PendingSend send) {
        return queueCount > 0 && Boolean.TRUE.equals(atQueueOf(send, BrokerAccumulators::hasAccumulator));
    }

    /** Why {@link #choose} found no queue. */
    SendFailure noQueueFor(PendingSend send) {
        return SendFailure.notStored(RouteRefusals.noQueueFor(send.message, route, queueCount));
    }

    /** Takes the sends that wait for one broker, if a healthier broker could take them. */
    List<PendingSend> takeFromAvoidedBrokers() {
        return take(brokers.stream().filter(this::isAvoided), PendingSend::isFree);
    }

    /** Takes every send that is certainly not stored. */
    List<PendingSend> takeAll() {
        return take(brokers.stream(), send -> true);
    }

    /** Whether a send is waiting for a broker that a newer route may help to reach. */
    boolean awaitsBroker() {
        return brokers.stream()
                .filter(broker -> broker.isOffline() || broker.health() == Health.UNREACHABLE)
                .flatMap(broker -> broker.accumulators().stream())
                .anyMatch(accumulator -> accumulator.hasQueued() || !accumulator.isSettled());
    }

    /** Whether a broker is left that has not just refused a batch, and can be reached. */
    boolean hasWillingBroker() {
        return brokers.stream().anyMatch(broker -> broker.health().isBetterThan(Health.REFUSING));
    }

    /**
     * Whether its retired accumulators need no more waiting. Those on a broker that is not answering are left behind,
     * unless the next route has no other broker to go on with.
     */
    boolean mayGiveWayTo(@Nullable TopicRoute next) {
        Set<String> unsettled = brokers.stream()
                .filter(broker -> !broker.isSettled())
                .map(BrokerAccumulators::name)
                .collect(Collectors.toSet());
        if (unsettled.isEmpty()) {
            return true;
        }
        return brokers.stream().noneMatch(BrokerAccumulators::isAnswering)
                && (next == null || writable(next).anyMatch(broker -> !unsettled.contains(broker.broker())));
    }

    void inherit(ProducerQueues former) {
        for (BrokerAccumulators broker : brokers) {
            former.brokers.stream()
                    .filter(other -> other.name().equals(broker.name()))
                    .forEach(broker::inherit);
        }
    }

    boolean hasAccumulators() {
        return accumulators().findAny().isPresent();
    }

    void dropSettledAccumulators() {
        current = null;
        brokers.forEach(broker -> broker.accumulators().removeIf(QueueAccumulator::isSettled));
    }

    boolean hasOfflineBroker() {
        return brokers.stream().anyMatch(BrokerAccumulators::isOffline);
    }

    Stream<QueueAccumulator> accumulators() {
        return brokers.stream().flatMap(broker -> broker.accumulators().stream());
    }

    void dropIdleAccumulators() {
        current = null;
        brokers.forEach(broker -> broker.accumulators().removeIf(QueueAccumulator::checkIdle));
    }

    void close() {
        brokers.forEach(BrokerAccumulators::close);
    }

    private static List<PendingSend> take(Stream<BrokerAccumulators> from, Predicate<PendingSend> wanted) {
        List<PendingSend> taken = new ArrayList<>();
        from.flatMap(broker -> broker.accumulators().stream())
                .forEach(accumulator -> taken.addAll(accumulator.take(wanted)));
        return taken;
    }

    private boolean isAvoided(BrokerAccumulators broker) {
        Health health = broker.health();
        return health != Health.GOOD
                && brokers.stream().anyMatch(other -> other.health().isBetterThan(health));
    }

    /** Looks at the queue that a send's index or key names. Returns null if there is none. */
    private <T> @Nullable T atQueueOf(PendingSend send, BiFunction<BrokerAccumulators, Integer, T> look) {
        String key = WritableQueues.keyOf(send.message);
        Integer priority = send.message.priority();
        int rest = send.message.queue();
        if (rest == Message.ANY_QUEUE && key != null) {
            rest = KeyHash.queueOf(key, queueCount);
        }
        for (BrokerAccumulators broker : brokers) {
            if (rest < broker.queueCount()) {
                return look.apply(
                        broker, priority == null ? rest : WritableQueues.queueOf(priority, broker.queueCount()));
            }
            rest -= broker.queueCount();
        }
        return null;
    }

    /** Stays with a queue while the message can still join the last one's batch, and otherwise moves on. */
    private QueueAccumulator nextInTurn(PendingSend send) {
        runBytes += send.sizeBytes;
        runMessages++;
        boolean fits = runBytes <= batchBytes && runMessages <= MAX_RUN_MESSAGES;
        if (current == null || !fits || !current.hasQueued() || isAvoided(brokers.get(brokerIndex))) {
            advance();
            current = brokers.get(brokerIndex).accumulator(queue);
            runBytes = send.sizeBytes;
            runMessages = 1;
        }
        return current;
    }

    /** The brokers take turns, and the priority names the queue. */
    private QueueAccumulator nextWith(int priority) {
        advance();
        current = null;
        BrokerAccumulators broker = brokers.get(brokerIndex);
        return broker.accumulator(WritableQueues.queueOf(priority, broker.queueCount()));
    }

    private void advance() {
        if (++queue == brokers.get(brokerIndex).queueCount()) {
            brokerIndex = (brokerIndex + 1) % brokers.size();
            queue = 0;
        }
        for (int step = 0; step < brokers.size(); step++) {
            int index = (brokerIndex + step) % brokers.size();
            if (!isAvoided(brokers.get(index))) {
                queue = step == 0 ? queue : 0;
                brokerIndex = index;
                return;
            }
        }
    }

    private static List<BrokerQueues> layoutOf(TopicRoute route) {
        return writable(route)
                .map(broker -> new BrokerQueues(broker.broker(), broker.queues().writable()))
                .toList();
    }

    private static Stream<BrokerRoute> writable(TopicRoute route) {
        return WritableQueues.of(route).brokers().stream();
    }
}
