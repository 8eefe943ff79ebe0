package io.sluice.broker.session;

import io.sluice.broker.api.PassedReply;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;

/** A replier picks any broker, and one of RocketMQ's requesters is connected only to those that it uses. */
record ReplyForwarder(String broker, RouteTable routes, Context context) {
    Future<Void> offerToOthers(PassedReply reply) {
        SluiceException gone = new SluiceException(
                ErrorCode.NO_SUCH_CLIENT,
                "The requester " + Text.quote(reply.to()) + " is not connected to any broker.");
        List<Future<Void>> offers = routes.liveBrokers().stream()
                .filter(other -> !other.name().equals(broker))
                .map(other -> BrokerCall.PASS_REPLY
                        .send(BusAddress.of(other), reply, context)
                        .expecting(PassedReply.Outcome::taken)
                        .<Void>mapEmpty())
                .toList();
        return offers.isEmpty()
                ? Future.failedFuture(gone)
                : Future.any(offers).<Void>mapEmpty().recover(failure -> Future.failedFuture(gone));
    }
}
