package io.sluice.node.internal;

import io.sluice.admin.Administered;
import io.sluice.admin.Version;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.cluster.RouteTable;
import io.sluice.config.Keys;
import io.sluice.ops.Operations;
import io.sluice.protocol.BrokerConnections;
import io.sluice.protocol.remoting.RemotingBroker;
import io.sluice.protocol.remoting.RemotingEndpoint;
import io.sluice.protocol.remoting.RemotingNamesrv;
import io.sluice.protocol.remoting.admin.BrokerRequests;
import io.sluice.protocol.remoting.admin.NamesrvRequests;
import io.sluice.protocol.remoting.admin.RemotingStandby;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Makes the handlers for RocketMQ's requests on each connection. Thread-safe. */
final class RemotingProtocols implements BrokerConnections.Remoting {
    private final Administered node;
    private final long startedAtMs = System.currentTimeMillis();

    /** By event loop, and made when that loop gets its first admin request. */
    private final Map<Context, Operations> operations = new ConcurrentHashMap<>();

    RemotingProtocols(Administered node) {
        this.node = node;
    }

    @Override
    public Protocol onMaster(
            Connection connection, CallerContext caller, BrokerSession session, RemotingEndpoint endpoint) {
        return new RemotingBroker(
                connection,
                caller,
                session,
                endpoint,
                offsets -> new BrokerRequests(
                        connection, caller, session, offsets, on(caller.context()), Version.current()));
    }

    @Override
    public RemotingStandby onStandby(String broker, Connection connection, Context context) {
        return new RemotingStandby(broker, connection, on(context), Version.current(), startedAtMs);
    }

    Protocol onNamesrv(RouteTable routes, Connection connection, Context context) {
        boolean fixesOrder = node.settings().atStart().get(Keys.ORDER_MESSAGE_ENABLE);
        return new RemotingNamesrv(routes, context, fixesOrder, new NamesrvRequests(connection, context, on(context)));
    }

    private Supplier<Operations> on(Context context) {
        return () -> operations.computeIfAbsent(context, node::operations);
    }
}
