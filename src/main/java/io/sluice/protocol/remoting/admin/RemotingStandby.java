package io.sluice.protocol.remoting.admin;

import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests of RocketMQ's tools that a replica answers itself, since they are about its node. */
public record RemotingStandby(String broker, Connection connection, Supplier<Operations> ops, String version) {
    /** Null for a request that is the master's to answer. */
    public @Nullable Future<Frame> handle(Frame request) {
        return switch (RequestCode.of(request)) {
            case BROKER_STATUS -> Future.succeededFuture(StatusHandler.ofStandby(request, version));
            case GET_BROKER_CONFIG ->
                connection.holdUntil(new ConfigHandler(connection, ops.get().config()).get(request, broker));
            case SET_BROKER_CONFIG ->
                connection.holdUntil(new ConfigHandler(connection, ops.get().config()).set(request));
            default -> null;
        };
    }
}
