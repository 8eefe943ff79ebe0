package io.sluice.protocol.grpc;

import io.netty.channel.Channel;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerConfig;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerConnection;
import io.vertx.core.http.impl.tcp.TcpHttpServer;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.spi.metrics.HttpServerMetrics;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * Lets Vert.x serve HTTP/2 on a socket that another server has accepted. It has no public way to do that, so this takes
 * the connect handler out of an HTTP server, which makes one only when it listens.
 */
final class Http2Handover {
    private Http2Handover() {}

    static Future<Handler<NetSocket>> open(
            Context context, HttpServerOptions options, Handler<HttpServerRequest> requests) {
        // Its own metrics keep these calls out of the HTTP API's.
        TcpHttpServer server = new TcpHttpServer(
                (VertxInternal) context.owner(),
                new HttpServerConfig(options),
                null,
                null,
                new HttpServerMetrics<Void, Void>() {},
                false);
        server.requestHandler(requests);
        SocketAddress anyPort =
                SocketAddress.inetSocketAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return server.listen((ContextInternal) context, anyPort).compose(listening -> {
            Handler<NetSocket> sockets = server.tcpServer().connectHandler();
            return server.close().map(sockets);
        });
    }

    static Channel channelOf(HttpServerRequest request) {
        return ((HttpServerConnection) request.connection())
                .channelHandlerContext()
                .channel();
    }
}
