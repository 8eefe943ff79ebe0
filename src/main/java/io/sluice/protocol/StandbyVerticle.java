package io.sluice.protocol;

import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.security.SecureListener;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Holds a broker's ports on a replica that is not its master, and tells clients that come there to go elsewhere. */
public final class StandbyVerticle extends VerticleBase {
    /** Makes the handler for RocketMQ's requests on a connection. */
    public interface Remoting {
        Protocol on(Connection connection, Context context, Supplier<SluiceException> refusal);
    }

    private final String broker;
    private final Listeners listeners;
    private final SecureListener secureListener;
    private final Remoting remoting;

    public StandbyVerticle(
            String broker, String host, List<BrokerPort> ports, SecureListener secureListener, Remoting remoting) {
        this.secureListener = secureListener;
        this.broker = broker;
        this.listeners = new Listeners(host, ports);
        this.remoting = remoting;
    }

    /** As in {@link BrokerVerticle#addresses}. */
    public Map<String, Address> addresses() {
        return listeners.addresses();
    }

    @Override
    public Future<?> start() {
        return listeners.start(port -> secureListener.server(
                vertx,
                (connection, security) -> new SecureListener.Protocols(
                        new Refusing(connection, context, this::refusal),
                        remoting.on(connection, context, this::refusal))));
    }

    @Override
    public Future<?> stop() {
        return listeners.stop();
    }

    private SluiceException refusal() {
        return ErrorCode.UNAVAILABLE.exception(
                "This is a replica of " + broker + ". A name server says where its master is.");
    }
}
