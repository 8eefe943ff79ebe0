package io.sluice.cluster.bus;

import io.sluice.catalog.Node;
import io.sluice.cluster.MasterNode;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;

/**
 * Where a node listens on the event bus. The address names the node's host and port, so nothing has to be looked up,
 * and its id, so that another node which comes to have that port does not answer.
 *
 * @param target the broker that a call is for; empty for the node itself
 * @param label names the listener in errors, as in "broker broker-a"
 */
public record BusAddress(String address, String target, String label) {
    static final char SEPARATOR = '@';

    /** What a node listens for. The names are part of the addresses, and never change. */
    public enum Service {
        NODE,
        BROKERS,
        LINKS,
        LEASES;

        public String at(Node node) {
            return at(node.id(), node.member().address());
        }

        private String at(String nodeId, Address node) {
            return "sluice." + name() + SEPARATOR + nodeId + SEPARATOR + node;
        }
    }

    public static BusAddress of(Service service, MasterNode master) {
        return new BusAddress(
                service.at(master.nodeId(), master.address()), master.broker(), "broker " + master.broker());
    }

    public static BusAddress of(Node node) {
        return new BusAddress(Service.NODE.at(node), "", "node " + node.name());
    }

    /** An address on the same node at which nothing listens. */
    String unheard() {
        return "unheard." + address;
    }

    SluiceException unanswered(Throwable failure) {
        return failure instanceof ReplyException reply && reply.failureType() == ReplyFailure.TIMEOUT
                ? ErrorCode.TIMED_OUT.exception("The " + label + " did not answer in time.", failure)
                : ErrorCode.UNAVAILABLE.exception("The " + label + " cannot be reached.", failure);
    }
}
