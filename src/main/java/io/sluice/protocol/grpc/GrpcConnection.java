package io.sluice.protocol.grpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.HeapBudget;
import io.sluice.generated.rocketmq.Code;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.wire.server.BufferBudget;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One HTTP/2 connection: its clients, of which Node.js and load balancers put several on one, and its buffers. */
final class GrpcConnection implements BufferBudget.Holder {
    static final int MAX_CLIENTS = 256;

    /** The other streams are kept for acknowledgements and heartbeats, which a client would otherwise hold back. */
    static final int MAX_WAITING_RECEIVES = GrpcEndpoint.MAX_STREAMS * 3 / 4;

    private static final long PING_WITHIN_MS = 1000;
    private static final int CALL_BYTES = HeapLimit.GRPC_CALLS.entryBytes();
    private static final int RECOUNT_EVERY_BYTES = 1 << 20;
    private static final CharSequence CLIENT_ID = HttpHeaders.createOptimized("x-mq-client-id");

    private final Channel channel;
    private final InetSocketAddress address;
    private final BufferBudget.Account account;
    private final GrpcService.Shared node;
    private final HeapBudget.Account heap;
    private final Gateway gateway;
    private final Context context;
    private final Promise<Void> closed = Promise.promise();
    private final Map<String, GrpcClient> clients = new HashMap<>();
    private final Set<GrpcCall> calls = new LinkedHashSet<>();
    /** The sends that began in a recent read, and are neither complete nor known to be large. */
    private final List<GrpcCall> beginning = new ArrayList<>();

    private @Nullable HttpConnection http;
    private long readBytes;
    private long uncountedBytes;
    private boolean discarding;

    GrpcConnection(Channel channel, BufferBudget budget, GrpcService.Shared node, Gateway gateway, Context context) {
        this.channel = channel;
        this.address = (InetSocketAddress) channel.remoteAddress();
        this.node = node;
        this.heap = node.heap().open();
        this.gateway = gateway;
        this.context = context;
        this.account = budget.open(this);
        channel.pipeline().addBefore("handler", null, new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext pipeline, Object bytes) {
                int length = ((ByteBuf) bytes).readableBytes();
                readBytes += length;
                pipeline.fireChannelRead(bytes);
                beginning.removeIf(GrpcCall::pauseIfLarge);
                onBuffered(length);
            }
        });
        channel.closeFuture().addListener(done -> context.runOnContext(turn -> onClose()));
    }

    /** {@code rpc} is null if there is no such call. */
    GrpcCall open(HttpServerRequest request, @Nullable Rpc<?> rpc) {
        boolean isSend = rpc != null && rpc.isSend();
        http = request.connection();
        Future<GrpcClient> client = Future.succeededFuture(request.headers()).map(headers -> {
            if (node.needsTls() && channel.pipeline().get(SslHandler.class) == null) {
                throw ErrorCode.UNAUTHENTICATED.exception("This port accepts only TLS. Turn on TLS in the client.");
            }
            GrpcClient found = clientOf(headers);
            // Only for that code do producers back off.
            return isSend ? Refusal.as(Code.TOO_MANY_REQUESTS, () -> admit(found)) : admit(found);
        });
        GrpcCall call = new GrpcCall(request, rpc, client, readBytes, this::onBuffered);
        calls.add(call);
        call.closed().onComplete(done -> {
            calls.remove(call);
            heap.add(client.succeeded() ? -CALL_BYTES : 0);
        });
        if (client.failed()) {
            onBuffered(CALL_BYTES);
        } else if (isSend) {
            beginning.add(call);
        }
        return call;
    }

    /** What has come since the oldest request that is incomplete bounds them all, and so does each stream's window. */
    @Override
    public long bufferedBytes() {
        long oldestAt = readBytes;
        long arriving = 0;
        long unsent = 0;
        for (GrpcCall call : calls) {
            unsent += call.unsentBytes() + (call.isAdmitted() ? 0 : CALL_BYTES);
            if (call.isArriving()) {
                oldestAt = Math.min(oldestAt, call.beganAtByte());
                arriving += call.readBytes() + GrpcEndpoint.STREAM_WINDOW_BYTES;
            }
        }
        return discarding ? 0 : unsent + Math.min(arriving, readBytes - oldestAt);
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return address;
    }

    @Override
    public void close() {
        discarding = true;
        // Past the HTTP/2 handler, which would first wait for streams that may never end.
        ChannelHandlerContext first = channel.pipeline().firstContext();
        (first == null ? channel.close() : first.close()).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    Future<Void> closed() {
        return closed.future();
    }

    void onTick() {
        account.onTick();
        List.copyOf(calls).forEach(GrpcCall::onTick);
        List.copyOf(clients.values()).forEach(GrpcClient::onTick);
    }

    /** The client is told to make its next calls elsewhere, and those that it has made are answered. */
    @SuppressWarnings("deprecation") // shutdown, which replaces goAway, cannot leave out the last stream
    Future<?> stop(long withinSeconds) {
        HttpConnection open = http;
        if (open == null) {
            close();
            return closed();
        }

        // A GOAWAY that names the last stream fails the calls that are on their way, so a first one names none.
        // When the ping is answered the client has read it, and all its calls are here.
        open.goAway(0, Integer.MAX_VALUE);
        open.ping(Buffer.buffer(new byte[Long.BYTES]))
                .timeout(PING_WITHIN_MS, TimeUnit.MILLISECONDS)
                .onComplete(answered -> {
                    open.shutdown(withinSeconds, TimeUnit.SECONDS);
                    List.copyOf(clients.values()).forEach(GrpcClient::stop);
                });
        context.owner().setTimer(PING_WITHIN_MS + TimeUnit.SECONDS.toMillis(withinSeconds), late -> close());
        return closed();
    }

    /** Whether one more receive may wait for long. */
    boolean hasSpareStreams() {
        return calls.size() <= MAX_WAITING_RECEIVES;
    }

    /** As {@link HeapBudget.Account#add}. */
    void reserve(long bytes) {
        heap.add(bytes);
    }

    private GrpcClient admit(GrpcClient client) {
        heap.add(CALL_BYTES);
        return client;
    }

    private GrpcClient clientOf(MultiMap headers) {
        String id = headers.get(CLIENT_ID);
        if (id == null) {
            throw new Refusal(Code.CLIENT_ID_REQUIRED, "The call has no x-mq-client-id header.");
        }
        GrpcClient known = clients.get(id);
        if (known != null) {
            return known;
        }
        Names.checkClientId(id);
        if (clients.size() >= MAX_CLIENTS) {
            throw ErrorCode.LIMIT_REACHED.exception("A connection serves at most " + MAX_CLIENTS + " clients.");
        }
        GrpcClient client = new GrpcClient(id, headers, this, node.guard().newContext(address), gateway, context);
        client.reserve(CALL_BYTES);
        clients.put(id, client);
        client.closed().onComplete(done -> clients.remove(id));
        return client;
    }

    private void onBuffered(int bytes) {
        uncountedBytes += bytes;
        if (uncountedBytes >= RECOUNT_EVERY_BYTES && !closed().isComplete()) {
            uncountedBytes = 0;
            account.onBuffered();
        }
    }

    private void onClose() {
        account.close();
        heap.close();
        closed.complete();
        List.copyOf(clients.values()).forEach(GrpcClient::onLost);
    }
}
