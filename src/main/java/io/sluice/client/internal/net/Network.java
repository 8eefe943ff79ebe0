package io.sluice.client.internal.net;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens a client's connections, and closes them all at the end. */
public final class Network {
    private static final long MAX_CONNECT_MS = 5_000;

    private final Vertx vertx;
    private final Loop loop;
    private final String clientId;
    private final Security security;
    private final long requestTimeoutMs;
    private final Map<Address, Future<Link>> shared = new HashMap<>();

    private @Nullable NetClient client;
    private boolean closed;

    public Network(Vertx vertx, Loop loop, String clientId, long requestTimeoutMs, Security security) {
        this.security = security;
        this.clientId = clientId;
        this.vertx = vertx;
        this.loop = loop;
        this.requestTimeoutMs = requestTimeoutMs;
    }

    public static SluiceException clientClosed() {
        return ErrorCode.CLOSED.exception("The client has been closed.");
    }

    /** A new connection, which the caller closes. */
    public Future<Link> connect(Address address, Link.Listener listener) {
        if (closed) {
            return Future.failedFuture(clientClosed());
        }
        return open(address)
                .recover(failure -> Future.failedFuture(unreachable(address, failure)))
                .compose(socket -> security.introduce(new Link(loop, address, socket, clientId, requestTimeoutMs)))
                .map(link -> link.listenWith(listener));
    }

    /**
     * The connection for lookups and other small requests, which must not queue behind messages. It keeps the listener
     * of the caller who opened it.
     */
    public Future<Link> shared(Address address, Link.Listener listener) {
        Future<Link> known = shared.get(address);
        if (known != null) {
            return known;
        }
        Future<Link> link = connect(address, new Link.Listener() {
            @Override
            public void onPush(Frame push) {
                listener.onPush(push);
            }

            @Override
            public void onClose(SluiceException why) {
                shared.remove(address);
                listener.onClose(why);
            }
        });
        shared.put(address, link);
        return link.onFailure(failure -> shared.remove(address));
    }

    public Future<Void> close() {
        closed = true;
        return client == null ? Future.succeededFuture() : client.close();
    }

    private Future<NetSocket> open(Address address) {
        try {
            // Made here, on the loop, so that it is not closed with the verticle that happened to create the client.
            if (client == null) {
                int timeoutMs = (int) Math.min(MAX_CONNECT_MS, requestTimeoutMs);
                client = vertx.createNetClient(security.applyTo(new NetClientOptions().setConnectTimeout(timeoutMs)));
            }
            return client.connect(address.port(), address.host());
        } catch (IllegalStateException | IllegalArgumentException e) {
            return Future.failedFuture(e);
        }
    }

    private SluiceException unreachable(Address address, Throwable cause) {
        return closed
                ? clientClosed()
                : ErrorCode.UNAVAILABLE.exception(
                        "Cannot connect to %s (%s).".formatted(address, cause.getMessage()), cause);
    }
}
