package io.sluice.protocol.remoting.admin;

import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;
import java.util.function.Supplier;

/**
 * RocketMQ's requests to a replica that is not the master. Its consumers greet every address in a route, and its tools
 * send some admin requests to every replica.
 */
public record RemotingStandby(
        Connection connection, Supplier<Operations> ops, String version, Supplier<SluiceException> refusal)
        implements Protocol {
    @Override
    public Future<Frame> handle(Frame request) {
        return switch (RequestCode.of(request)) {
            case HEARTBEAT, LEAVE -> Future.succeededFuture(Responses.success(request));
            case BROKER_STATUS -> Future.succeededFuture(StatusHandler.ofStandby(request, version));
            case GET_BROKER_CONFIG ->
                connection.holdUntil(new ConfigHandler(connection, ops.get().config()).get(request));
            case SET_BROKER_CONFIG ->
                connection.holdUntil(new ConfigHandler(connection, ops.get().config()).set(request));
            case SEND, SEND_BATCH, SEND_WITH_LONG_NAMES -> Future.failedFuture(SendFailure.notStored(refusal.get()));
            default -> Future.failedFuture(refusal.get());
        };
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Responses.refusal(request, failure);
    }
}
