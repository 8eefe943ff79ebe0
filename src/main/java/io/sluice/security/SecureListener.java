package io.sluice.security;

import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.ConnectionLimiter;
import io.sluice.wire.server.FrameServer;
import io.sluice.wire.server.Protocol;
import io.sluice.wire.server.Responder;
import io.vertx.core.Vertx;
import java.util.function.BiFunction;

/**
 * The one way in to a node's name server and broker: whatever listens for frames gets its server here.
 *
 * @param stock the checkpoint for RocketMQ's requests
 */
public record SecureListener(ConnectionLimiter door, Guard guard, Authorizer stock) {
    /** What answers one connection's requests, once they have been let in. */
    public record Protocols(Protocol sluice, Protocol stock) {}

    public FrameServer server(Vertx vertx, BiFunction<Connection, SecurityContext, Protocols> protocols) {
        return new FrameServer(vertx, door, connection -> {
            SecurityContext visitor = guard.visitorFrom(connection.remoteAddress());
            Protocols inside = protocols.apply(connection, visitor);
            return new Responder(
                    connection,
                    new AuthFilter(connection, visitor, new CallAuthorizer(connection.allocator()), inside.sluice()),
                    new AuthFilter(connection, visitor, stock, inside.stock()));
        });
    }
}
