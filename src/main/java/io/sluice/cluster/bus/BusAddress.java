package io.sluice.cluster.bus;

import io.sluice.catalog.Node;
import io.sluice.cluster.LiveBroker;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;

/**
 * Where a node or a broker listens on the event bus. Each run has its own address, so that a call never goes to a run
 * that has ended.
 *
 * @param label names the listener in errors, as in "broker broker-a"
 */
public record BusAddress(String address, String label) {
    public static BusAddress of(LiveBroker broker) {
        return new BusAddress("sluice.broker." + broker.name() + "." + broker.epoch(), "broker " + broker.name());
    }

    public static BusAddress of(Node node) {
        long run = node.membership() == null ? 0 : node.member().run();
        return new BusAddress("sluice.node." + node.id() + "." + run, "node " + node.name());
    }

    SluiceException unanswered(Throwable failure) {
        return failure instanceof ReplyException reply && reply.failureType() == ReplyFailure.TIMEOUT
                ? ErrorCode.TIMED_OUT.exception("The " + label + " did not answer in time.", failure)
                : ErrorCode.UNAVAILABLE.exception("The " + label + " cannot be reached.", failure);
    }
}
