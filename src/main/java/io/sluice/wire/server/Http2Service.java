package io.sluice.wire.server;

import io.netty.handler.ssl.SslContext;
import io.vertx.core.Future;
import io.vertx.core.net.NetSocket;
import org.jspecify.annotations.Nullable;

/**
 * Takes the connections of a {@link FrameServer} that turn out to be HTTP/2. It is called on that server's event loop.
 */
public interface Http2Service {
    /** For a node that has been given no certificate. Null if TLS is turned off. */
    @Nullable
    Future<SslContext> ownCertificate();

    /** Readies the service, which costs nothing until its first client comes. */
    Future<?> load();

    /** Only after {@link #load}. Its buffers count against the budget. */
    void accept(NetSocket socket, BufferBudget budget);

    /** Completes once the requests that were read have been answered. */
    Future<?> stop();
}
