package io.sluice.broker.session;

import io.sluice.broker.BrokerState;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.SessionFactory;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.write.LogPort;
import io.sluice.broker.write.Writes;
import io.sluice.cluster.RouteTable;
import io.vertx.core.Context;

/** What the clients of one event loop share. */
public final class BrokerLoop implements SessionFactory {
    private final BrokerState broker;
    private final RouteTable routes;
    private final LogPort log;
    private final Fetcher fetcher;

    /** Call it from the verticle that owns the context. */
    public BrokerLoop(BrokerState broker, RouteTable routes, Context context) {
        this.broker = broker;
        this.routes = routes;
        this.log = broker.ports().open(context);
        this.fetcher = new Fetcher(broker.store(), broker.stats(), context);
    }

    @Override
    public BrokerSession connect(CallerContext caller, String listener) {
        broker.stats().connections().increment();
        caller.closed().onComplete(done -> {
            broker.stats().connections().decrement();
            log.flush();
        });
        Writes writes = new Writes(log, broker.bytesInFlight(), caller::hold, caller::resume);
        return new LocalSession(broker, routes.forListener(listener), caller, writes, fetcher);
    }
}
