package io.sluice.client.internal.produce;

import io.sluice.model.BrokerRoute;
import io.sluice.model.Message;
import io.sluice.model.TopicRoute;
import java.util.List;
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
        return new WritableQueues(
                route.id(),
                route.brokers().stream()
                        .filter(each -> each.queues().writable() > 0)
                        .toList());
    }

    /** Those that are online, unless none is. */
    public WritableQueues preferOnline() {
        List<BrokerRoute> online =
                brokers.stream().filter(each -> each.master() != null).toList();
        return online.isEmpty() ? this : new WritableQueues(topicId, online);
    }

    public int count() {
        return brokers.stream().mapToInt(each -> each.queues().writable()).sum();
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
}
