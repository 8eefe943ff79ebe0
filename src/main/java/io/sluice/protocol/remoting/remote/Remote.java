package io.sluice.protocol.remoting.remote;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.client.internal.net.Security;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.Signatures;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.call.Authenticate;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Challenge;
import io.sluice.wire.crypto.Pem;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.frame.FrameCodec;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A connection to one server, for one thread. It connects when it is used, and again after a failure. */
public final class Remote implements AutoCloseable {
    private static final int CONNECT_MS = 5000;
    private static final int ANSWER_MS = 60_000;

    /** That of 4.9.4, whose requests every later broker answers. */
    private static final int VERSION = 401;

    /** RocketMQ writes numbers as keys without quotes. */
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private final Address address;
    private final Security security;
    private @Nullable Socket socket;
    private boolean introduced;
    private int opaque;

    Remote(Address address, Security security) {
        this.security = security;
        this.address = address;
    }

    /** One of Sluice's calls, whose answer has no body. */
    public void call(Call call, Body body) {
        Security.Keys keys = security.keys();
        if (keys != null && !introduced) {
            Challenge challenge = Call.read(answerTo(Call.CHALLENGE, Body.EMPTY), Challenge.class);
            answerTo(Call.AUTHENTICATE, new Authenticate(keys.accessKey(), challenge.proofWith(keys.secretKey())));
            introduced = true;
        }
        answerTo(call, body);
    }

    /** Throws unless the result is success, or one of {@code expected}. */
    Frame ask(int code, Fields fields, int... expected) {
        Frame request = new Frame(
                Frame.Encoding.JSON, Frame.Kind.REQUEST, code, VERSION, ++opaque, null, fields, Unpooled.EMPTY_BUFFER);
        Security.Keys keys = security.keys();
        if (keys != null) {
            Signatures.add(request, keys.accessKey(), keys.secretKey());
        }
        Frame answer = exchange(request);
        if (answer.code() != Responses.SUCCESS && IntStream.of(expected).noneMatch(each -> each == answer.code())) {
            throw ErrorCode.INVALID_REQUEST.exception("%s refused request %s with code %s: %s"
                    .formatted(address, code, answer.code(), Objects.requireNonNullElse(answer.remark(), "")));
        }
        return answer;
    }

    /** One table of an answer in JSON. It is empty if the server is of a version that does not know the request. */
    <T> Map<String, T> table(int code, String name, TypeReference<Map<String, T>> type) {
        Frame answer = ask(code, new Fields(), Responses.NOT_SUPPORTED);
        try {
            JsonNode table = JSON.readTree(ByteBufUtil.getBytes(answer.body())).path(name);
            return table.isObject() ? new TreeMap<>(JSON.treeToValue(table, type)) : new TreeMap<>();
        } catch (IOException e) {
            throw Bytes.malformed(
                    "the answer of %s to request %s is not the JSON that was expected".formatted(address, code));
        }
    }

    @Override
    public void close() {
        Socket open = socket;
        socket = null;
        introduced = false;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Frame answerTo(Call call, Body body) {
        Frame answer = exchange(call.request(++opaque, body, new UnpooledByteBufAllocator(false)));
        SluiceException refusal = Call.failureIn(answer);
        if (refusal != null) {
            throw refusal;
        }
        return answer;
    }

    private Frame exchange(Frame request) {
        ByteBuf out = Unpooled.buffer();
        FrameCodec.writeHead(request, out);
        out.writeBytes(request.body());
        request.body().release();
        try {
            Socket open = connect();
            out.readBytes(open.getOutputStream(), out.readableBytes());
            Frame frame;
            do {
                frame = read(open.getInputStream());
            } while (frame.kind() != Frame.Kind.RESPONSE || frame.opaque() != request.opaque());
            return frame;
        } catch (IOException | SluiceException e) {
            close();
            throw ErrorCode.UNAVAILABLE.exception(
                    "%s gave no usable answer (%s).".formatted(address, e.getMessage()), e);
        }
    }

    private Socket connect() throws IOException {
        if (socket == null) {
            socket = new Socket();
            socket.connect(new InetSocketAddress(address.host(), address.port()), CONNECT_MS);
            socket.setSoTimeout(ANSWER_MS);
            socket.setTcpNoDelay(true);
            Pem tls = security.tls();
            if (tls != null) {
                socket = tls.secure(socket, address);
            }
        }
        return socket;
    }

    /** The codec checks the first eight bytes, and so the length, before the rest is read. */
    private static Frame read(InputStream from) throws IOException {
        ByteBuf in = Unpooled.buffer();
        Frame frame = null;
        while (frame == null) {
            int wanted = in.readableBytes() < Long.BYTES ? Long.BYTES : Integer.BYTES + in.getInt(0);
            if (in.writeBytes(from, wanted - in.readableBytes()) < 0) {
                throw new EOFException("it closed the connection");
            }
            frame = FrameCodec.read(in);
        }
        return frame;
    }
}
