package io.sluice.protocol;

import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.SessionFactory;
import io.sluice.model.Address;
import io.sluice.protocol.remoting.RemotingEndpoint;
import io.sluice.protocol.remoting.admin.RemotingStandby;
import io.sluice.security.SecureListener;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Protocol;
import io.vertx.core.CompositeFuture;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The clients of one replica, on all event loops. They are served here while it is the master, and keep their
 * connections when it no longer is. Thread-safe.
 */
public final class BrokerConnections {
    /** Makes the handlers for RocketMQ's requests on a connection. */
    public interface Remoting {
        Protocol onMaster(
                Connection connection, CallerContext caller, BrokerSession session, RemotingEndpoint endpoint);

        RemotingStandby onStandby(String broker, Connection connection, Context context);
    }

    private record Listening(Address advertised, InetAddress ip) {}

    private final String broker;
    private final Remoting remoting;
    private final @Nullable Forwarding forwarding;
    private final Map<String, Listening> listening = new ConcurrentHashMap<>();
    /** Each set belongs to its event loop. */
    private final Map<Context, Set<BrokerConnection>> open = new ConcurrentHashMap<>();

    private final AtomicInteger remotingClients = new AtomicInteger();
    private volatile @Nullable Function<Context, SessionFactory> master;
    private volatile long forwardedAtMs = Long.MIN_VALUE / 2;

    /** {@code forwarding} is null on a standalone node. */
    public BrokerConnections(String broker, Remoting remoting, @Nullable Forwarding forwarding) {
        this.broker = broker;
        this.remoting = remoting;
        this.forwarding = forwarding;
    }

    public String broker() {
        return broker;
    }

    /** As they are advertised, by listener. Known once the verticles have started. */
    public Map<String, Address> addresses() {
        return listening.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, each -> each.getValue().advertised()));
    }

    /** From now on this replica is the master. {@code sessions} is called on each event loop that it is given. */
    public void serve(Function<Context, SessionFactory> sessions) {
        master = sessions;
        open.forEach((loop, all) -> loop.runOnContext(turn -> List.copyOf(all).forEach(BrokerConnection::onServing)));
    }

    /** Completes when every request that the master had been given is answered. Later ones wait for the next master. */
    public Future<?> stopServing() {
        master = null;
        List<Future<?>> loops = new ArrayList<>();
        open.forEach((loop, all) -> {
            Promise<CompositeFuture> ended = Promise.promise();
            loops.add(ended.future());
            loop.runOnContext(turn -> Future.join(List.copyOf(all).stream()
                            .map(BrokerConnection::endSession)
                            .toList())
                    .onComplete(ended));
        });
        return Future.join(loops);
    }

    /** Whether one of RocketMQ's remoting clients is connected. */
    public boolean hasRemotingClients() {
        return remotingClients.get() > 0;
    }

    /** When a client last sent something here that was for the master, by the {@link MonotonicClock}. */
    public long forwardedAtMs() {
        return forwardedAtMs;
    }

    void onListening(BrokerPort port, int actualPort) {
        listening.put(port.listener(), new Listening(port.advertised(actualPort), port.advertisedIp()));
    }

    boolean isServing() {
        return master != null;
    }

    SecureListener.Protocols accept(ClientOrigin origin) {
        Set<BrokerConnection> ofLoop = open.computeIfAbsent(origin.context(), first -> new HashSet<>());
        BrokerConnection connection = new BrokerConnection(origin, this, forwarding, ofLoop::remove);
        ofLoop.add(connection);
        connection.onServing();
        return connection.protocols();
    }

    /** Null unless this replica is the master. */
    @Nullable
    LocalSession openSession(ClientOrigin origin, Runnable onResumed) {
        Function<Context, SessionFactory> sessions = master;
        if (sessions == null) {
            return null;
        }
        Listening port = Objects.requireNonNull(listening.getOrDefault(origin.listener(), listening.get("")));
        RemotingEndpoint endpoint = new RemotingEndpoint(
                new InetSocketAddress(port.ip(), port.advertised().port()), origin.isVipChannel());
        return new LocalSession(origin, sessions.apply(origin.context()), remoting, endpoint, onResumed);
    }

    RemotingStandby standby(ClientOrigin origin) {
        return remoting.onStandby(broker, origin.connection(), origin.context());
    }

    void countRemotingClient(int change) {
        remotingClients.addAndGet(change);
    }

    void noteForwarded() {
        forwardedAtMs = MonotonicClock.nowMs();
    }
}
