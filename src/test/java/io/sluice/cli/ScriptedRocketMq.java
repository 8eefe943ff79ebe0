package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.frame.FrameCodec;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A name server and a broker on one port, with the answers of RocketMQ 5.3.3 for state that Sluice cannot have. */
final class ScriptedRocketMq implements AutoCloseable {
    /** JSON bodies by request code, with ' for ". */
    final Map<Integer, String> bodies = new ConcurrentHashMap<>();

    /** Where each topic's queues end. They begin at 0. */
    final Map<String, Long> ends = new ConcurrentHashMap<>();

    private final ServerSocket server = new ServerSocket(0, 16, InetAddress.getLoopbackAddress());

    ScriptedRocketMq() throws IOException {
        bodies.put(
                RequestCode.CLUSTER_INFO.number(),
                "{'brokerAddrTable':{'scripted':{'cluster':'c','brokerAddrs':{0:'" + address() + "'}}}}");
        new Thread(this::accept).start();
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = server.accept();
                new Thread(() -> serve(socket)).start();
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            while (true) {
                int length = in.readInt();
                Frame request =
                        FrameCodec.read(Unpooled.buffer().writeInt(length).writeBytes(in.readNBytes(length)));
                long end = ends.getOrDefault(String.valueOf(request.fields().find("topic")), 0L);
                Fields fields = new Fields().put("offset", request.code() == RequestCode.MAX_OFFSET.number() ? end : 0);
                ByteBuf body = Unpooled.copiedBuffer(
                        bodies.getOrDefault(request.code(), "{}").replace('\'', '"'), UTF_8);
                ByteBuf out = Unpooled.buffer();
                FrameCodec.writeHead(
                        new Frame(Frame.Encoding.JSON, Frame.Kind.RESPONSE, 0, 0, request.opaque(), null, fields, body),
                        out);
                socket.getOutputStream().write(ByteBufUtil.getBytes(out.writeBytes(body)));
            }
        } catch (IOException closed) {
            // The command has ended.
        }
    }
}
