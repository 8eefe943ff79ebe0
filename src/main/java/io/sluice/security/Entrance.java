package io.sluice.security;

import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Door;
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
public record Entrance(Door door, Guard guard, Checkpoint stock) {
    /** What answers one connection's requests, once they have been let in. */
    public record Protocols(Protocol sluice, Protocol stock) {}

    public FrameServer server(Vertx vertx, BiFunction<Connection, Visitor, Protocols> protocols) {
        return new FrameServer(vertx, door, connection -> {
            Visitor visitor = guard.visitorFrom(connection.remoteAddress());
            Protocols inside = protocols.apply(connection, visitor);
            return new Responder(
                    connection,
                    new Gate(connection, visitor, new CallCheckpoint(connection.allocator()), inside.sluice()),
                    new Gate(connection, visitor, stock, inside.stock()));
        });
    }
}
