package io.sluice.broker.group;

import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import org.jspecify.annotations.Nullable;

/**
 * A consumer in a group. {@link Members} calls it from any thread and under its lock, so a member only passes the
 * call on to its own event loop.
 */
public sealed interface Member {
    String id();

    /** One that picks its own queues from the list of members, as RocketMQ's clients do. It is never fenced. */
    non-sealed interface SelfAssigning extends Member {
        void onMembersChanged();

        /** Where it wants its group to start in a topic, if the broker is to decide that. */
        @Nullable
        StartAt startIn(String topic);
    }

    /** One that the broker gives queues of one topic to. */
    non-sealed interface Assigned extends Member {
        long topicId();

        void onGrant(int queue, long token);

        /** The member is to stop reading the queue, commit, and then {@link Members#release} it. */
        void onRevoke(int queue, long token);

        /** It is no longer a member. */
        void onEnded(SluiceException reason);
    }
}
