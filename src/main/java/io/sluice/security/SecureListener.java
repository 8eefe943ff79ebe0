package io.sluice.security;

import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.ConnectionLimiter;
import io.sluice.wire.server.FrameServer;
import io.sluice.wire.server.Protocol;
import io.sluice.wire.server.Responder;
import io.vertx.core.Vertx;
import java.util.function.BiFunction;

/**
 * Creates the frame servers of a node's name server and broker, so that every connection passes the same checks.
 *
 * @param remoting the authorizer of RocketMQ's requests
 */
public record SecureListener(int eventLoops, ConnectionLimiter limiter, Guard guard, Authorizer remoting) {
    /** The handlers of one connection's authorized requests. */
    public record Protocols(Protocol sluice, Protocol remoting) {}

    public FrameServer server(Vertx vertx, BiFunction<Connection, SecurityContext, Protocols> protocols) {
        return new FrameServer(vertx, eventLoops, limiter, connection -> {
            SecurityContext security = guard.newContext(connection.remoteAddress());
            Protocols protocol = protocols.apply(connection, security);
            return new Responder(
                    connection,
                    new AuthFilter(connection, security, new CallAuthorizer(connection.allocator()), protocol.sluice()),
                    guarded(connection, security, protocol.remoting()));
        });
    }

    /** Puts the checks for RocketMQ's requests before their handler. */
    public Protocol guarded(Connection connection, SecurityContext security, Protocol handler) {
        return new AuthFilter(connection, security, remoting, handler);
    }
}
