package io.sluice.broker.operate;

import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.cluster.bus.NodeCall;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls any broker by name, for one event loop: directly if this node is its master, or else over the event bus. */
public final class Brokers {

    private final Supplier<@Nullable StorageProbe> own;
    private final RouteTable routes;
    private final Context context;
    private volatile @Nullable LocalBroker local;

    /** {@code own} gives null while this node is not a master. */
    public Brokers(Supplier<@Nullable StorageProbe> own, RouteTable routes, Context context) {
        this.own = own;
        this.routes = routes;
        this.context = context;
    }

    /** A failure comes in the future, and is never thrown. */
    public <Q, A> Future<A> call(String broker, NodeCall<LocalBroker, Q, A> call, Q request) {
        LocalBroker here = findLocal(broker);
        if (here != null) {
            return call.answer(here, request);
        }
        LiveBroker live = routes.serving().findBroker(broker);
        return live == null
                ? Future.failedFuture(unreachable(broker))
                : call.send(BusAddress.of(live), request, context);
    }

    /** Fails only with a {@link SendFailure}. */
    public Future<Stored> store(String broker, BrokerCall.StoreMessages request) {
        if (findLocal(broker) == null && routes.serving().findBroker(broker) == null) {
            return Future.failedFuture(SendFailure.notStored(unreachable(broker)));
        }
        return call(broker, BrokerCall.STORE, request).recover(failure -> {
            SluiceException cause = SluiceException.from(failure);
            return Future.failedFuture(
                    cause instanceof SendFailure ? cause : SendFailure.unknown(cause.code(), cause.getMessage()));
        });
    }

    private @Nullable LocalBroker findLocal(String name) {
        StorageProbe storage = own.get();
        if (storage == null) {
            local = null;
        } else if (storage.broker().options().name().equals(name)) {
            LocalBroker known = local;
            if (known == null || !known.probe.equals(storage)) {
                known = new LocalBroker(storage, context);
                local = known;
            }
            return known;
        }
        return null;
    }

    private static SluiceException unreachable(String name) {
        return ErrorCode.UNAVAILABLE.exception("The broker " + name + " cannot be reached.");
    }
}
