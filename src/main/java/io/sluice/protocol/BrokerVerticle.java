package io.sluice.protocol;

import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.SessionFactory;
import io.sluice.model.Address;
import io.sluice.protocol.remoting.RemotingEndpoint;
import io.sluice.protocol.sluice.BrokerCalls;
import io.sluice.security.SecureListener;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** One of a broker's event loops. They all listen on the same ports, and each serves the connections that it gets. */
public final class BrokerVerticle extends VerticleBase {
    /** Makes the handler for RocketMQ's requests on a connection. */
    public interface Remoting {
        Protocol on(Connection connection, CallerContext caller, BrokerSession session, RemotingEndpoint endpoint);
    }

    private final Function<Context, SessionFactory> broker;
    private final Listeners listeners;
    private final SecureListener secureListener;
    private final Remoting remoting;

    public BrokerVerticle(
            Function<Context, SessionFactory> broker,
            String host,
            List<BrokerPort> ports,
            SecureListener secureListener,
            Remoting remoting) {
        this.broker = broker;
        this.listeners = new Listeners(host, ports);
        this.secureListener = secureListener;
        this.remoting = remoting;
    }

    /** As they are advertised, by listener. Known once it has started. */
    public Map<String, Address> addresses() {
        return listeners.addresses();
    }

    @Override
    public Future<?> start() {
        SessionFactory api = broker.apply(context);
        return listeners.start(port -> secureListener.server(vertx, (connection, principal) -> {
            CallerContext caller = new ConnectionCaller(connection, principal, context);
            BrokerSession session = api.connect(caller, port.listener());
            int advertisedPort =
                    Objects.requireNonNull(addresses().get(port.listener())).port();
            RemotingEndpoint endpoint = new RemotingEndpoint(
                    new InetSocketAddress(port.advertisedIp(), advertisedPort),
                    listeners.isVipChannel(port, connection.localPort()));
            return new SecureListener.Protocols(
                    new BrokerCalls(connection, caller, session), remoting.on(connection, caller, session, endpoint));
        }));
    }

    @Override
    public Future<?> stop() {
        return listeners.stop();
    }
}
