package io.sluice.protocol.remoting.admin;

import io.sluice.ops.Operations;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The admin requests that tools send to every replica of a cluster, and not only to its masters. */
record StandbyRequests(Connection connection, Supplier<Operations> ops, String version)
        implements AdminProtocol.Requests {
    @Override
    public @Nullable Future<Frame> handle(Frame request) {
        return switch (request.code()) {
            case AdminCode.BROKER_STATUS -> Future.succeededFuture(StatusHandler.ofStandby(request, version));
            case AdminCode.GET_BROKER_CONFIG ->
                new ConfigHandler(connection, ops.get().config()).get(request);
            case AdminCode.SET_BROKER_CONFIG ->
                new ConfigHandler(connection, ops.get().config()).set(request);
            default -> null;
        };
    }
}
