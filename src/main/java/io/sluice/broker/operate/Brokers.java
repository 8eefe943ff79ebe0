package io.sluice.broker.operate;

import io.sluice.cluster.MasterNode;
import io.sluice.cluster.MasterRetry;
import io.sluice.cluster.NotMasterException;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.cluster.bus.NodeCall;
import io.vertx.core.Context;
import io.vertx.core.Future;

/** Calls any broker by name, for one event loop: directly if this node is its master, or else over the event bus. */
public record Brokers(LocalMasters masters, RouteTable routes, Context context) {
    /** A failure comes in the future, and is never thrown. */
    public <Q, A> Future<A> call(String broker, NodeCall<LocalBroker, Q, A> call, Q request) {
        return acrossHandovers().retry(broker, () -> callOnce(broker, call, request));
    }

    /** Fails only with a {@link SendFailure}. */
    public Future<Stored> store(String broker, BrokerCall.StoreMessages request) {
        return acrossHandovers()
                .retry(broker, () -> MasterRetry.withOutcome(callOnce(broker, BrokerCall.STORE, request)));
    }

    private <Q, A> Future<A> callOnce(String broker, NodeCall<LocalBroker, Q, A> call, Q request) {
        LocalMaster here = masters.find(broker);
        if (here != null) {
            return call.answer(LocalBroker.of(here, context), request);
        }
        MasterNode master = routes.serving().findMaster(broker);
        return master == null
                ? Future.failedFuture(NotMasterException.of(broker))
                : call.send(BusAddress.of(BusAddress.Service.BROKERS, master), request, context);
    }

    private MasterRetry acrossHandovers() {
        return new MasterRetry(routes.serving(), context.owner());
    }
}
