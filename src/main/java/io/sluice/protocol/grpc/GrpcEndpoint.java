package io.sluice.protocol.grpc;

import io.netty.channel.Channel;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.sluice.broker.api.Gateway;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.BufferBudget;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.NetSocket;
import io.vertx.core.tracing.TracingPolicy;
import io.vertx.grpc.common.WireFormat;
import io.vertx.grpc.server.GrpcProtocol;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes one event loop's gRPC connections, and gives each call to its handler. */
final class GrpcEndpoint {
    static final int MAX_STREAMS = 1024;

    /** The most that a client can send on a stream that is not being read. */
    static final int STREAM_WINDOW_BYTES = 65_535;

    /** For every call but a send. */
    private static final int MAX_REQUEST_BYTES = 256 << 10;

    /** Room in a send for what surrounds its body. */
    private static final int SEND_OVERHEAD_BYTES = 128 << 10;

    /**
     * With Netty's 16, one turn would take all of a busy client's calls. The client would be idle until they were
     * answered, and the collector would have to copy them all.
     */
    private static final int READS_PER_TURN = 2;

    private static final long TICK_MS = 1000;
    private static final long STOP_WITHIN_SECONDS = 5;

    private final GrpcService.Shared node;
    private final Gateway gateway;
    private final Context context;
    private final Map<String, Rpc<?>> calls;
    private final Map<Channel, GrpcConnection> connections = new HashMap<>();
    private final GrpcServer sends;
    private final GrpcServer others;
    private Handler<NetSocket> http2 = NetSocket::close;

    /** Set only while a server takes its request, since the call that it makes of that has no way back to it. */
    private @Nullable GrpcCall starting;

    /** It loads the protocol's classes, which is too slow for an event loop. */
    GrpcEndpoint(GrpcService.Shared node, Gateway gateway, Context context) {
        this.node = node;
        this.gateway = gateway;
        this.context = context;
        this.calls = MessagingCalls.byPath(node, context);
        this.sends = server(node.maxMessageBytes() + SEND_OVERHEAD_BYTES);
        this.others = server(MAX_REQUEST_BYTES);
    }

    Future<GrpcEndpoint> start() {
        HttpServerOptions options = new HttpServerOptions()
                .setInitialSettings(new Http2Settings()
                        .setMaxConcurrentStreams(MAX_STREAMS)
                        .setInitialWindowSize(STREAM_WINDOW_BYTES))
                // Streams that wait must not use up the window of those that are read.
                .setHttp2ConnectionWindowSize(4 * MAX_STREAMS * STREAM_WINDOW_BYTES)
                // A client that stops, or whose deadlines pass, cancels all its calls at once.
                .setHttp2RstFloodMaxRstFramePerWindow(10 * MAX_STREAMS)
                .setTracingPolicy(TracingPolicy.IGNORE);
        return Http2Handover.open(context, options, this::onRequest).map(sockets -> {
            http2 = sockets;
            context.owner()
                    .setPeriodic(
                            TICK_MS, tick -> List.copyOf(connections.values()).forEach(GrpcConnection::onTick));
            return this;
        });
    }

    void accept(NetSocket socket, BufferBudget budget) {
        Channel channel = Connection.channelOf(socket);
        GrpcConnection connection = new GrpcConnection(channel, budget, node, gateway, context);
        connections.put(channel, connection);
        connection.closed().onComplete(done -> connections.remove(channel));
        channel.pipeline().addBefore("handler", null, new WriteCoalescer());
        channel.config()
                .<MaxMessagesRecvByteBufAllocator>getRecvByteBufAllocator()
                .maxMessagesPerRead(READS_PER_TURN);
        http2.handle(socket);
    }

    Future<?> stop() {
        return Future.join(List.copyOf(connections.values()).stream()
                .map(connection -> connection.stop(STOP_WITHIN_SECONDS))
                .toList());
    }

    private GrpcServer server(int maxBytes) {
        GrpcServerOptions options = new GrpcServerOptions()
                .setMaxMessageSize(maxBytes)
                .removeEnabledProtocol(GrpcProtocol.WEB)
                .removeEnabledProtocol(GrpcProtocol.WEB_TEXT)
                .removeEnabledProtocol(GrpcProtocol.TRANSCODING)
                .removeEnabledFormat(WireFormat.JSON);
        return GrpcServer.server(context.owner(), options)
                .callHandler(request -> Objects.requireNonNull(starting).serve(request, maxBytes));
    }

    private void onRequest(HttpServerRequest request) {
        GrpcConnection connection = connections.get(Http2Handover.channelOf(request));
        if (connection == null || request.version() != HttpVersion.HTTP_2) {
            request.connection().close();
            return;
        }
        Rpc<?> rpc = calls.get(request.path());
        starting = connection.open(request, rpc);
        try {
            (rpc != null && rpc.isSend() ? sends : others).handle(request);
        } finally {
            starting = null;
        }
    }
}
