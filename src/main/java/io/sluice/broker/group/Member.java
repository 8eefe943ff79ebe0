package io.sluice.broker.group;

import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Consumption;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A consumer in a group. {@link GroupCoordinator} calls it from any thread and under its lock, so a member only passes
 * the call on to its own event loop.
 */
public sealed interface Member {
    String id();

    /** Where it connects from; null for the broker's own, which reads for a group in proxy mode. */
    @Nullable
    InetSocketAddress address();

    /** Whether it comes through a replica. Another with its id is then the same client, on its own connection. */
    default boolean isForwarded() {
        return false;
    }

    /** The offset up to which it has been sent the queue's messages, committed or not; 0 if that is not known. */
    default long deliveredTo(QueueKey queue) {
        return 0;
    }

    /** It is no longer a member. */
    void onEnded(SluiceException reason);

    /** One that picks its own queues from the list of members, as RocketMQ's clients do. It is never fenced. */
    non-sealed interface SelfAssigning extends Member {
        /** What it asks for, by topic, without the group's own topics. */
        Map<String, Filter> interests();

        /** Whether it reads every queue and keeps its offsets to itself, whatever the group's mode. */
        boolean readsAlone();

        /** When it last read the queue; 0 if it never has. */
        long readAtMs(QueueKey queue);

        /** {@code members} is how many the group has now. */
        void onMembersChanged(MemberState standing, int members);

        /** When this broker first heard that it reads the topic, by the broker's clock; the end of time if never. */
        long subscribedAtMs(String topic);
    }

    /** One that the broker gives queues of one topic to. {@link OwnedQueues} keeps track of them. */
    non-sealed interface Assigned extends Member {
        long topicId();

        /** The same after a restart. A broadcast group keeps its offsets under it. */
        String name();

        /** What its application asks for. The {@link SubscriptionConfig} say what it gets. */
        Filter filter();

        default Presence.Kind kind() {
            return Presence.Kind.SLUICE;
        }

        /** Whether it is the broker's own, which holds a shared group's queues for all. It is in no list of members. */
        default boolean isPool() {
            return false;
        }

        /** Whether it is about to leave, and is to have no queues. */
        default boolean isDraining() {
            return false;
        }

        /** Comes before the first grant, and at each change. */
        void onConfig(SubscriptionConfig config);

        /** The queue is one of the topic's, or {@link Consumption#RETRY_QUEUE}. */
        void onGrant(int queue, long token);

        /** The member is to stop reading the queue, commit, and then {@link GroupCoordinator#release} it. */
        void onRevoke(int queue, long token);
    }
}
