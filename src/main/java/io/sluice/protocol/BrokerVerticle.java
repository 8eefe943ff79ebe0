package io.sluice.protocol;

import io.sluice.security.SecureListener;
import io.sluice.wire.server.FrameServer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.ArrayList;
import java.util.List;

/**
 * One event loop on the ports of one replica. All its loops listen on the same ports, and each serves the connections
 * that it gets. The ports stay open whether or not the replica is the master.
 */
public final class BrokerVerticle extends VerticleBase {
    /** More than a replica has ports. */
    private static final int ANY_PORTS_PER_SLOT = 16;

    private final BrokerConnections connections;
    private final String host;
    private final List<BrokerPort> ports;
    private final int slot;
    private final SecureListener secureListener;
    private final List<FrameServer> servers = new ArrayList<>();

    /** {@code ports} are those of the node's own broker, from which the ones of that slot follow. */
    public BrokerVerticle(
            BrokerConnections connections,
            String host,
            List<BrokerPort> ports,
            int slot,
            SecureListener secureListener) {
        this.connections = connections;
        this.host = host;
        this.ports = ports;
        this.slot = slot;
        this.secureListener = secureListener;
    }

    @Override
    public Future<?> start() {
        return Future.join(ports.stream().map(port -> listen(port.inSlot(slot))).toList());
    }

    @Override
    public Future<?> stop() {
        return Future.join(servers.stream().map(FrameServer::stop).toList());
    }

    private Future<?> listen(BrokerPort port) {
        int vipPort = port.port() - BrokerPort.VIP_PORT_BELOW;
        FrameServer server = secureListener.server(vertx, (connection, principal) -> {
            boolean isVipChannel = connection.localPort() == vipPort;
            return connections.accept(
                    new ClientOrigin(connection, principal, context, port.listener(), isVipChannel, false));
        });
        servers.add(server);

        String setting = port.listener().isEmpty() ? "listenPort" : "brokerListeners";
        String name = slot == 0
                ? setting
                : "the port of %s here, which follows from %s".formatted(connections.broker(), setting);
        // Verticles that ask Vert.x for the same negative port share a free one.
        int asked = port.port() == 0 ? -(ANY_PORTS_PER_SLOT * slot + servers.size()) : port.port();
        return server.listen(host, asked, name).compose(actual -> {
            connections.onListening(port, actual);
            return port.port() == 0
                    ? Future.succeededFuture()
                    : server.listen(host, vipPort, name + " less 2, the VIP channel");
        });
    }
}
