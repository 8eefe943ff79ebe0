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
 * @param remoting the checkpoint for RocketMQ's requests
 */
public record SecureListener(ConnectionLimiter limiter, Guard guard, Authorizer remoting) {
    /** What answers one connection's requests, once they have been let in. */
    public record Protocols(Protocol sluice, Protocol remoting) {}

    public FrameServer server(Vertx vertx, BiFunction<Connection, SecurityContext, Protocols> protocols) {
        return new FrameServer(vertx, limiter, connection -> {
            SecurityContext security = guard.newContext(connection.remoteAddress());
            Protocols protocol = protocols.apply(connection, security);
            return new Responder(
                    connection,
                    new AuthFilter(connection, security, new CallAuthorizer(connection.allocator()), protocol.sluice()),
                    new AuthFilter(connection, security, remoting, protocol.remoting()));
        });
    }
}
