package io.sluice.node.internal;

import io.sluice.admin.Administered;
import io.sluice.admin.Version;
import io.sluice.broker.Session;
import io.sluice.cluster.RouteTable;
import io.sluice.model.SluiceException;
import io.sluice.ops.Operations;
import io.sluice.rocketmq.EndQueries;
import io.sluice.rocketmq.StockBroker;
import io.sluice.rocketmq.StockNamesrv;
import io.sluice.rocketmq.StockStandby;
import io.sluice.rocketmq.admin.AdminProtocol;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Makes the handlers for RocketMQ's requests on each connection. Thread-safe. */
final class StockProtocols {
    private final Administered node;
    private final EndQueries ends = new EndQueries();

    /** By event loop, and made when that loop gets its first admin request. */
    private final Map<Context, Operations> operations = new ConcurrentHashMap<>();

    StockProtocols(Administered node) {
        this.node = node;
    }

    Protocol onBroker(Session session) {
        return AdminProtocol.onBroker(
                session, on(session.context()), Version.current(), new StockBroker(session, ends));
    }

    Protocol onStandby(Connection connection, Context context, Supplier<SluiceException> refusal) {
        return AdminProtocol.onStandby(connection, on(context), Version.current(), new StockStandby(refusal));
    }

    Protocol onNamesrv(RouteTable routes, Connection connection, Context context) {
        return AdminProtocol.onNamesrv(connection, on(context), new StockNamesrv(routes, context));
    }

    private Supplier<Operations> on(Context context) {
        return () -> operations.computeIfAbsent(context, node::operations);
    }
}
