package io.sluice.wire.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.Unpooled;
import io.sluice.testing.RawClient;
import io.sluice.testing.Stub;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class FrameServerTest {
    private static final int LARGE_ANSWER = 15;
    private static final int SMALLER_ANSWER = 8;

    private final AtomicInteger closed = new AtomicInteger();
    private int port;

    /** It takes three connections, and buffers 20 MiB for them. */
    @BeforeEach
    void listen(Vertx vertx) {
        Protocol remoting = Stub.of(
                Protocol.class,
                Map.of(
                        "handle", request -> Future.succeededFuture(answer((Frame) request[0])),
                        "onClose", none -> closed.incrementAndGet()));
        FrameServer server = new FrameServer(
                vertx,
                new ConnectionLimiter(100, 120, null),
                connection -> new Responder(connection, Stub.of(Protocol.class, Map.of()), remoting),
                3,
                20 << 20);
        vertx.deployVerticle(context -> server.listen("127.0.0.1", 0, "port").onSuccess(bound -> port = bound))
                .await();
    }

    @Test
    void connections() throws IOException {
        try (RawClient first = connect();
                RawClient second = connect();
                RawClient third = connect();
                RawClient past = new RawClient(port)) {
            assertThat(past.isClosedByPeer()).isTrue();
            for (RawClient open : List.of(first, second, third)) {
                assertThat(open.call(1).code()).isZero();
            }
        }
    }

    @Test
    void halfReceivedFrames() throws IOException {
        try (RawClient first = connect();
                RawClient second = connect();
                RawClient third = connect()) {
            announce(first, 16 << 20);
            announce(second, 15 << 20);
            third.call(1);
            assertThat(send(third, 1 << 20).code()).isZero();
            assertThat(closed).hasValue(0);

            assertThat(send(third, (1 << 20) + 1).code()).isZero();
            await().until(() -> closed.get() > 0);
        }
    }

    @Test
    void buffersOfPeersThatDoNotRead() throws IOException {
        try (RawClient stalled = connect();
                RawClient other = connect()) {
            stalled.write(stalled.request(LARGE_ANSWER, new byte[0]));
            assertThat(other.call(1).code()).isZero();
            assertThat(closed).hasValue(0);

            await().until(() -> other.call(SMALLER_ANSWER).code() == 0 && closed.get() == 1);
            assertThat(other.call(1).code()).isZero();
        }
    }

    /** Any code but 1 is the size of its answer, in MiB. */
    private static Frame answer(Frame request) {
        int bytes = request.code() == 1 ? 0 : request.code() << 20;
        return request.response(0, null, new Fields(), Unpooled.wrappedBuffer(new byte[bytes]));
    }

    private RawClient connect() throws IOException {
        RawClient client = new RawClient(port);
        client.call(1);
        return client;
    }

    private static void announce(RawClient client, int frameBytes) throws IOException {
        client.write(ByteBuffer.allocate(8).putInt(frameBytes - 4).putInt(2).array());
    }

    private static Frame send(RawClient client, int frameBytes) throws IOException {
        int headBytes = RawClient.encode(client.request(1, new byte[0])).length;
        return client.call(client.request(1, new byte[frameBytes - headBytes]));
    }
}
