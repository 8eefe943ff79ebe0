package io.sluice.wire.server;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a connection's first bytes whether it is TLS, and then whether it is HTTP/2 or frames. A frame begins with
 * its length, whose first byte is 0 or 1, so one byte decides each.
 */
final class ProtocolDetector extends ByteToMessageDecoder {
    private static final byte TLS_HANDSHAKE = 0x16;
    private static final byte HTTP2_PREFACE = 'P';

    private final ConnectionLimiter.@Nullable Tls tls;
    private final Http2Service http2;
    private final Runnable onFrames;
    private final Runnable onHttp2;
    private boolean isPreparing;

    /** One of the two runs, on the socket's context, and adds the handlers that get the bytes. */
    ProtocolDetector(ConnectionLimiter.@Nullable Tls tls, Http2Service http2, Runnable onFrames, Runnable onHttp2) {
        this.tls = tls;
        this.http2 = http2;
        this.onFrames = onFrames;
        this.onHttp2 = onHttp2;
    }

    @Override
    protected void decode(ChannelHandlerContext pipeline, ByteBuf in, List<Object> out) {
        if (isPreparing) {
            return;
        }
        byte first = in.getByte(in.readerIndex());
        boolean isEncrypted = pipeline.pipeline().get(SslHandler.class) != null;
        Future<SslContext> certificate = first != TLS_HANDSHAKE || isEncrypted
                ? null
                : tls != null ? Future.succeededFuture(tls.context().get()) : http2.ownCertificate();
        if (certificate != null) {
            after(certificate, pipeline, () -> startTls(certificate.result(), pipeline));
        } else if (first == HTTP2_PREFACE) {
            after(http2.load(), pipeline, onHttp2);
        } else if (isEncrypted && tls == null) {
            // The node's own certificate is for HTTP/2 alone: brokers' ports have none.
            after(Future.failedFuture("no TLS for frames"), pipeline, onFrames);
        } else {
            after(Future.succeededFuture(), pipeline, onFrames);
        }
    }

    private void startTls(SslContext certificate, ChannelHandlerContext pipeline) {
        pipeline.pipeline()
                .addAfter(pipeline.name(), null, new ProtocolDetector(tls, http2, onFrames, onHttp2))
                .addAfter(pipeline.name(), null, certificate.newHandler(pipeline.alloc()));
    }

    /** Nothing more is read meanwhile. Removing this handler passes on what it has. */
    private void after(Future<?> step, ChannelHandlerContext pipeline, Runnable install) {
        isPreparing = true;
        pipeline.channel().config().setAutoRead(step.isComplete());
        step.onComplete(done -> {
            if (done.failed() || !pipeline.channel().isActive()) {
                pipeline.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
                return;
            }
            pipeline.channel().config().setAutoRead(true);
            install.run();
            pipeline.pipeline().remove(this);
        });
    }
}
