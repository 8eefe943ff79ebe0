package io.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Address;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.frame.FrameCodec;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.stream.Stream;

/** A blocking socket that speaks frames, for what no client library would send. */
public final class RawClient implements AutoCloseable {
    private static final int PATIENCE_MS = 30_000;

    private final Socket socket;
    private final DataInputStream in;
    private final Queue<Frame> pushes = new ArrayDeque<>();
    private int opaque;

    public RawClient(int port) throws IOException {
        this(new Address("127.0.0.1", port));
    }

    public RawClient(Address server) throws IOException {
        socket = new Socket(server.host(), server.port());
        socket.setSoTimeout(PATIENCE_MS);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
    }

    /** Each field is {@code name=value}. */
    public Frame request(int code, byte[] body, String... fields) {
        Fields values = new Fields();
        for (String field : fields) {
            values.put(field.split("=", 2)[0], field.split("=", 2)[1]);
        }
        return new Frame(
                Frame.Encoding.JSON,
                Frame.Kind.REQUEST,
                code,
                479,
                ++opaque,
                null,
                values,
                Unpooled.wrappedBuffer(body));
    }

    public Frame sendRequest(String topic, int queue, byte[] body) {
        return request(310, body, "a=raw", "b=" + topic, "c=TBW102", "d=4", "e=" + queue, "f=0", "g=1", "h=0");
    }

    public Frame pullRequest(String topic, int queue, long offset, int waitMs) {
        return request(
                11,
                new byte[0],
                "consumerGroup=raw",
                "topic=" + topic,
                "queueId=" + queue,
                "queueOffset=" + offset,
                "maxMsgNums=32",
                "sysFlag=2",
                "suspendTimeoutMillis=" + waitMs);
    }

    public Frame send(String topic, int queue, String body) throws IOException {
        return call(sendRequest(topic, queue, body.getBytes(UTF_8)));
    }

    /** Each has its tag for a body. */
    public void sendTagged(String topic, int queue, String... tags) throws IOException {
        for (String tag : tags) {
            Frame send = sendRequest(topic, queue, tag.getBytes(UTF_8));
            send.fields().put("i", "TAGS\u0001" + tag);
            assertThat(call(send).code()).isZero();
        }
    }

    public Frame putTopic(String topic, int read, int write, int perm) throws IOException {
        return call(17, "topic=" + topic, "readQueueNums=" + read, "writeQueueNums=" + write, "perm=" + perm);
    }

    public long maxOffset(String topic, int queue) throws IOException {
        return Long.parseLong(
                call(30, "topic=" + topic, "queueId=" + queue).fields().find("offset"));
    }

    public Frame call(int code, String... fields) throws IOException {
        return call(request(code, new byte[0], fields));
    }

    public Frame call(Call call, Body body) throws IOException {
        return call(call.request(++opaque, body, Batches.HEAP));
    }

    /** Pushes that arrive meanwhile are kept for {@link #read}. */
    public Frame call(Frame request) throws IOException {
        write(request);
        Frame next = readFromSocket();
        for (; next.kind() != Frame.Kind.RESPONSE; next = readFromSocket()) {
            pushes.add(next);
        }
        assertThat(next.opaque()).isEqualTo(request.opaque());
        return next;
    }

    public void write(Frame frame) throws IOException {
        write(encode(frame));
    }

    /** Writes them at once, without waiting for answers. */
    public void writeAll(Stream<Frame> frames) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        frames.forEach(frame -> bytes.writeBytes(encode(frame)));
        write(bytes.toByteArray());
    }

    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    public Frame read() throws IOException {
        return pushes.isEmpty() ? readFromSocket() : pushes.remove();
    }

    public String localAddress() {
        return socket.getLocalAddress().getHostAddress() + ":" + socket.getLocalPort();
    }

    public boolean hasPushes() {
        return !pushes.isEmpty();
    }

    /** Waits for the peer to close, dropping whatever it sends first. */
    public boolean isClosedByPeer() throws IOException {
        try {
            in.readAllBytes();
            return in.read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    public static byte[] encode(Frame frame) {
        ByteBuf out = Unpooled.buffer();
        FrameCodec.writeHead(frame, out);
        return ByteBufUtil.getBytes(out.writeBytes(frame.body().duplicate()));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private Frame readFromSocket() throws IOException {
        int length = in.readInt();
        return FrameCodec.read(Unpooled.buffer(length + 4).writeInt(length).writeBytes(in.readNBytes(length)));
    }
}
