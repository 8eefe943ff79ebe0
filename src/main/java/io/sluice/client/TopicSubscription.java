package io.sluice.client;

import io.sluice.client.internal.consume.Interest;
import io.sluice.client.internal.consume.Members;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Multi;

/** A group, a topic and tags. It holds nothing open: the streams and receivers that it makes do. */
public final class TopicSubscription {
    private final Members members;
    private final Interest interest;

    TopicSubscription(Members members, Interest interest) {
        this.members = members;
        this.interest = interest;
    }

    /**
     * The messages, each queue's in order, as fast as they are requested. Each subscriber is one member of the group
     * until it cancels. The stream waits for a topic that does not exist yet, and outlasts brokers' restarts. It
     * completes when the client is closed, and fails only if a server refuses it outright.
     *
     * <p>Deliveries that have been emitted can still be acknowledged for 5 s after a cancellation.
     */
    @CheckReturnValue
    public Multi<Delivery> deliveries() {
        return members.deliveries(interest);
    }

    /** Joins the group now, as a member that is read by blocking calls. */
    @CheckReturnValue
    public BlockingReceiver openReceiver() {
        return new BlockingReceiver(members.taker(interest));
    }
}
