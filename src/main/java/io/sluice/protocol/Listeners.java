package io.sluice.protocol;

import io.sluice.model.Address;
import io.sluice.wire.server.FrameServer;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** One event loop's servers on a broker's ports. */
final class Listeners {
    /** RocketMQ's clients with {@code vipChannelEnabled} dial this far below the broker's port. */
    private static final int VIP_PORT_BELOW = 2;

    private final String host;
    private final List<BrokerPort> ports;
    private final List<FrameServer> servers = new ArrayList<>();
    private final Map<String, Address> addresses = new ConcurrentHashMap<>();

    Listeners(String host, List<BrokerPort> ports) {
        this.host = host;
        this.ports = ports;
    }

    /** As they are advertised, by listener. Any thread may ask, once they have started. */
    Map<String, Address> addresses() {
        return addresses;
    }

    boolean isVipChannel(BrokerPort port, int localPort) {
        return port.listener().isEmpty() && localPort == port.port() - VIP_PORT_BELOW;
    }

    Future<?> start(Function<BrokerPort, FrameServer> serverFor) {
        return Future.all(
                ports.stream().map(port -> listen(port, serverFor.apply(port))).toList());
    }

    Future<?> stop() {
        return Future.join(servers.stream().map(FrameServer::stop).toList());
    }

    private Future<?> listen(BrokerPort port, FrameServer server) {
        servers.add(server);
        boolean usual = port.listener().isEmpty();

        // Verticles that ask Vert.x for the same negative port share a free one.
        Future<Integer> listening = server.listen(
                        host,
                        port.port() == 0 ? -servers.size() : port.port(),
                        usual ? "listenPort" : "brokerListeners")
                .andThen((actual, failure) -> {
                    if (failure == null) {
                        addresses.put(port.listener(), port.advertised(actual));
                    }
                });
        return usual && port.port() != 0
                ? listening.compose(
                        main -> server.listen(host, main - VIP_PORT_BELOW, "listenPort less 2, the VIP channel"))
                : listening;
    }
}
