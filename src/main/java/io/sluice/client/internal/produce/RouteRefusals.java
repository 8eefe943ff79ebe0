package io.sluice.client.internal.produce;

import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;

/** The refusals that a newer route might lift, which are the same for plain sends and for transactions. */
public final class RouteRefusals {
    private RouteRefusals() {}

    public static boolean include(ErrorCode code) {
        return code == ErrorCode.NO_SUCH_TOPIC || code == ErrorCode.NO_SUCH_QUEUE || code == ErrorCode.NOT_WRITABLE;
    }

    /** Why a route with this many writable queues has none for the message. */
    public static SluiceException noQueueFor(Message message, TopicRoute route, int queueCount) {
        return queueCount == 0
                ? ErrorCode.NOT_WRITABLE.exception("The topic " + route.topic() + " is not writable.")
                : ErrorCode.NO_SUCH_QUEUE.exception(
                        "The message names queue %s, but %s has the writable queues 0 to %s."
                                .formatted(message.queue(), route.topic(), queueCount - 1));
    }
}
