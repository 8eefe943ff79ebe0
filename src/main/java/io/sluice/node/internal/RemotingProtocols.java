package io.sluice.node.internal;

import io.sluice.admin.Administered;
import io.sluice.admin.Version;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.cluster.RouteTable;
import io.sluice.model.SluiceException;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.RemotingBroker;
import io.sluice.protocol.remoting.RemotingEndpoint;
import io.sluice.protocol.remoting.RemotingNamesrv;
import io.sluice.protocol.remoting.RemotingStandby;
import io.sluice.protocol.remoting.admin.AdminProtocol;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Makes the handlers for RocketMQ's requests on each connection. Thread-safe. */
final class RemotingProtocols {
    private final Administered node;

    /** By event loop, and made when that loop gets its first admin request. */
    private final Map<Context, Operations> operations = new ConcurrentHashMap<>();

    RemotingProtocols(Administered node) {
        this.node = node;
    }

    Protocol onBroker(Connection connection, CallerContext caller, BrokerSession session, RemotingEndpoint endpoint) {
        RemotingBroker clients = new RemotingBroker(connection, caller, session, endpoint);
        return AdminProtocol.onBroker(
                connection, caller, session, clients.offsets(), on(caller.context()), Version.current(), clients);
    }

    Protocol onStandby(Connection connection, Context context, Supplier<SluiceException> refusal) {
        return AdminProtocol.onStandby(connection, on(context), Version.current(), new RemotingStandby(refusal));
    }

    Protocol onNamesrv(RouteTable routes, Connection connection, Context context) {
        return AdminProtocol.onNamesrv(connection, on(context), new RemotingNamesrv(routes, context));
    }

    private Supplier<Operations> on(Context context) {
        return () -> operations.computeIfAbsent(context, node::operations);
    }
}
