package io.sluice.client.internal.produce;

import io.sluice.model.BrokerRoute;
import io.sluice.model.Message;
import io.sluice.model.TopicRoute;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The queues of a topic that a message may go to, numbered from 0 by broker and then by queue. */
public record WritableQueues(long topicId, List<BrokerRoute> brokers) {
    /** {@code queue} is its number on that broker. */
    public record Place(long topicId, BrokerRoute broker, int queue) {
        /** The same broker's queue for that priority, or this place if there is none. */
        public Place withPriority(@Nullable Integer priority) {
            return priority == null
                    ? this
                    : new Place(
                            topicId, broker, queueOf(priority, broker.queues().writable()));
        }
    }

    /** What keeps a message in one queue with others: its group, or else its key. */
    public static @Nullable String keyOf(Message message) {
        String group = message.group();
        return group != null ? group : message.key();
    }

    /** A priority is the number of its queue on a broker. The last queue takes all higher ones too. */
    static int queueOf(int priority, int queueCount) {
        return Math.min(priority, queueCount - 1);
    }

    /** The offline ones too, so that a key keeps its queue. */
    public static WritableQueues of(TopicRoute route) {
        return new WritableQueues(route.id(), route.brokers())
                .only(each -> each.queues().writable() > 0);
    }

    /** Those that are online, unless none is. */
    public WritableQueues preferOnline() {
        WritableQueues online = only(each -> each.master() != null);
        return online.brokers.isEmpty() ? this : online;
    }

    public int count() {
        int count = 0;
        for (BrokerRoute broker : brokers) {
            count += broker.queues().writable();
        }
        return count;
    }

    public Place forKey(String key) {
        return at(KeyHash.queueOf(key, count()));
    }

    public Place at(int index) {
        int rest = index;
        for (BrokerRoute broker : brokers) {
            if (rest < broker.queues().writable()) {
                return new Place(topicId, broker, rest);
            }
            rest -= broker.queues().writable();
        }
        throw new IndexOutOfBoundsException(index);
    }

    /** Every send over HTTP or gRPC comes here, and nearly always keeps all. */
    private WritableQueues only(Predicate<BrokerRoute> wanted) {
        for (BrokerRoute broker : brokers) {
            if (!wanted.test(broker)) {
                return new WritableQueues(
                        topicId, brokers.stream().filter(wanted).toList());
            }
        }
        return this;
    }
}
