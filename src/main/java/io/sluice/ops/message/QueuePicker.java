package io.sluice.ops.message;

import io.sluice.client.internal.produce.WritableQueues;
import io.sluice.client.internal.produce.WritableQueues.Place;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.ops.common.QueueName;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks a message's queue as the Sluice client would. It belongs to one context. */
public final class QueuePicker {
    private static final int TURN_SLOTS = 4096;

    /**
     * By topic id: with one turn for all, a sender that alternates two topics would use half the queues of each. They
     * begin apart, or every quiet topic would favour the first broker.
     */
    private final int[] turns = IntStream.range(0, TURN_SLOTS).toArray();

    /** Throws unless that queue is online. Only a message with neither key nor queue passes over those that are not. */
    Place choose(TopicRoute route, @Nullable String key, @Nullable QueueName named) {
        Place place = find(route, key, named);
        if (place.broker().master() == null) {
            throw ErrorCode.UNAVAILABLE.exception("The broker " + place.broker().broker() + " is offline.");
        }
        if (key == null && named == null) {
            turns[slotOf(route)]++;
        }
        return place;
    }

    /** By the message's group, or else in turn. A priority names the queue on the broker whose turn it is. */
    public Place choose(TopicRoute route, Attributes message) {
        return choose(route, message.messageGroup(), null).withPriority(message.priority());
    }

    /** Whether {@link #choose} would throw because a broker is offline. */
    public boolean isOffline(TopicRoute route, @Nullable String key, @Nullable QueueName named) {
        try {
            return find(route, key, named).broker().master() == null;
        } catch (SluiceException noSuchQueue) {
            return false;
        }
    }

    private Place find(TopicRoute route, @Nullable String key, @Nullable QueueName named) {
        if (named != null) {
            return new Place(route.id(), named.brokerIn(route), named.queue());
        }
        WritableQueues queues = WritableQueues.of(route);
        if (queues.count() == 0) {
            throw ErrorCode.NOT_WRITABLE.exception("The topic '" + route.topic()
                    + "' may not be written to: its perm is neither 2 nor 6," + " or no broker of it is read-write.");
        }
        if (key != null) {
            return queues.forKey(key);
        }
        WritableQueues inTurn = queues.preferOnline();
        return inTurn.at(Integer.remainderUnsigned(turns[slotOf(route)], inTurn.count()));
    }

    private static int slotOf(TopicRoute route) {
        return Math.floorMod(route.id(), TURN_SLOTS);
    }
}
