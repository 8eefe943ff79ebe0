package io.sluice.wire.frame;

import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.assertRange;
import static io.sluice.testing.Bounds.many;
import static io.sluice.testing.Bounds.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.testing.Batches;
import io.sluice.testing.RawClient;
import io.sluice.wire.Body;
import io.sluice.wire.Settlement;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.ReceiveCall;
import io.sluice.wire.call.RecordBody;
import io.sluice.wire.call.RegisterProducer;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WireLimitsTest {
    private static final Attributes PLAIN = new Attributes("", 0, null, null, Map.of(), 0, 0);

    @ParameterizedTest
    @EnumSource(Frame.Encoding.class)
    void frames(Frame.Encoding encoding) {
        int headBytes = RawClient.encode(frame(encoding, "x", 0)).length;

        assertMost(16 << 20, "16 MiB", bytes -> read(RawClient.encode(frame(encoding, "x", bytes - headBytes))));
        assertMost(
                1 << 20, "1 MiB", bytes -> read(RawClient.encode(frame(encoding, text(bytes - (headBytes - 9)), 0))));
    }

    @Test
    void fields() {
        assertMost(256, count -> {
            byte[] header = ("{\"code\":1,\"opaque\":1,\"extFields\":{"
                            + String.join(",", many(count, "\"f%s\":\"v\""::formatted)) + "}}")
                    .getBytes(UTF_8);
            read(ByteBufUtil.getBytes(Unpooled.buffer()
                    .writeInt(4 + header.length)
                    .writeInt(header.length)
                    .writeBytes(header)));
        });
    }

    @Test
    void batches() {
        int largest = (15 << 20) + (768 << 10);
        int overhead = new BatchBuilder().add(PLAIN, new byte[15 << 20]).sizeBytes() - (15 << 20);

        assertMost(100_000, count -> Batches.of(many(count, number -> "")).validate(0));
        assertMost(
                largest,
                bytes -> new BatchBuilder()
                        .add(PLAIN, new byte[bytes - overhead])
                        .buildOnHeap(Compression.NONE)
                        .validate(largest));
    }

    @Test
    void anExpandedBody() {
        assertMost(64 << 20, bytes -> {
            ByteBuf stored = Unpooled.wrappedBuffer(Compressors.compress(Compression.ZSTD, new byte[bytes]));
            new BatchBuilder()
                    .add(PLAIN, stored, Compression.ZSTD)
                    .buildOnHeap(Compression.NONE)
                    .only()
                    .body();
        });
    }

    @Test
    void requests() {
        Produce.Item item = new Produce.Item(1, 0, Sequence.NONE, Batches.of(""));

        assertMost(4096, count -> Produce.read(bytes(new Produce(many(count, number -> item)))));
        assertMost(
                100_000,
                count -> Settlement.read(
                        bytes(new Settlement("g", 1, many(count, id -> (long) id), Settlement.Answer.ACK))));
        assertMost(
                1000,
                count -> RecordBody.reader(RegisterProducer.class)
                        .apply(bytes(new RegisterProducer(many(count, number -> "g"), ""))));
    }

    @Test
    void unansweredBatches() {
        assertMost(15, earlier -> new Sequence(1, 100, earlier, false));
    }

    @Test
    void leases() {
        assertRange(1, 12 * 3_600_000, Settlement.Answer::extend);
        assertMost(12 * 3_600_000, ms -> new ReceiveCall(1, 1, 0, ms));
    }

    @Test
    void unreadAnswers() {
        EmbeddedChannel deaf = new EmbeddedChannel(new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object bytes, ChannelPromise never) {
                ((ByteBuf) bytes).release();
            }
        });
        int headBytes = RawClient.encode(frame(Frame.Encoding.BINARY, "x", 0)).length;
        IntFunction<Outbox> holding = bytes -> {
            Outbox outbox = new Outbox(deaf, () -> {});
            outbox.add(frame(Frame.Encoding.BINARY, "x", bytes - headBytes), false);
            return outbox;
        };

        assertThat(holding.apply((1 << 20) - 1).hasTooManyAnswers()).isFalse();
        assertThat(holding.apply(1 << 20).hasTooManyAnswers()).isTrue();
        Outbox full = holding.apply((80 << 20) - 1);
        full.add(frame(Frame.Encoding.BINARY, "x", 0), false);
        assertThat(deaf.isOpen()).isTrue();
        full.add(frame(Frame.Encoding.BINARY, "x", 0), false);
        assertThat(deaf.isOpen()).isFalse();
    }

    @Test
    void aTracesFieldIsCut() {
        for (int length : List.of(256, 257)) {
            TraceEntry entry = TraceEntry.of(TraceEntry.Type.values()[0], 0).set(TraceEntry.Field.KEY, text(length));

            assertThat(entry.text(TraceEntry.Field.KEY)).hasSize(256);
        }
    }

    private static Frame frame(Frame.Encoding encoding, String value, int bodyBytes) {
        return new Frame(
                encoding,
                Frame.Kind.REQUEST,
                1,
                1,
                1,
                null,
                new Fields().put("a", value),
                Unpooled.wrappedBuffer(new byte[bodyBytes]));
    }

    private static void read(byte[] frame) {
        assertThat(FrameCodec.read(Unpooled.wrappedBuffer(frame))).isNotNull();
    }

    private static ByteBuf bytes(Body body) {
        ByteBuf out = Unpooled.buffer();
        body.write(out);
        return out;
    }
}
