package io.sluice.protocol.remoting.admin;

import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.codec.RequestCode;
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
        return switch (RequestCode.of(request)) {
            case BROKER_STATUS -> Future.succeededFuture(StatusHandler.ofStandby(request, version));
            case GET_BROKER_CONFIG -> new ConfigHandler(connection, ops.get().config()).get(request);
            case SET_BROKER_CONFIG -> new ConfigHandler(connection, ops.get().config()).set(request);
            default -> null;
        };
    }
}
