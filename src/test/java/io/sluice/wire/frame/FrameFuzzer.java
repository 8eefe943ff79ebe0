package io.sluice.wire.frame;

import static io.sluice.testing.Fuzzer.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.SluiceException;
import io.sluice.testing.Batches;
import io.sluice.testing.Fuzzer;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.CallSamples;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** A connection's bytes: they give the same frames however they arrive, and what is read can be written back. */
public final class FrameFuzzer implements Fuzzer {
    private static final List<CallSamples.Sample> CALLS = CallSamples.all(new Random(1), "orders");

    public static void fuzzerTestOneInput(byte[] stream) {
        List<Frame> frames = read(stream, Math.max(1, stream.length));
        assertThat(describe(read(stream, 7))).isEqualTo(describe(frames));
        for (Frame frame : frames) {
            byte[] written = write(frame);
            assertThat(describe(read(written, written.length))).isEqualTo(describe(List.of(frame)));
            readBody(
                    frame,
                    CALLS.get(Math.floorMod(frame.opaque(), CALLS.size())).reader());
        }
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (CallSamples.Sample call : CALLS) {
            seeds.add(write(Call.PING.request(seeds.size(), call.body(), Batches.HEAP)));
        }
        for (Frame.Encoding encoding : Frame.Encoding.values()) {
            Fields fields = new Fields().put("topic", "订单").put("e", 1);
            seeds.add(write(new Frame(encoding, Frame.Kind.ONE_WAY, 10, 401, 3, "why", fields, Unpooled.copyInt(7))));
        }
        return seeds;
    }

    private static void readBody(Frame frame, Function<ByteBuf, Body> reader) {
        unlessRefused(() -> Call.read(frame, reader)).ifPresent(body -> {
            ByteBuf again = Unpooled.buffer();
            body.write(again);
            reader.apply(again);
            assertThat(again.readableBytes()).isZero();
        });
    }

    /** The frames before the first that is refused. */
    private static List<Frame> read(byte[] stream, int bytesAtATime) {
        List<Frame> frames = new ArrayList<>();
        ByteBuf arrived = Unpooled.wrappedBuffer(stream).clear();
        try {
            while (arrived.writerIndex() < stream.length) {
                arrived.writerIndex(Math.min(stream.length, arrived.writerIndex() + bytesAtATime));
                for (Frame frame = FrameCodec.read(arrived); frame != null; frame = FrameCodec.read(arrived)) {
                    frames.add(frame);
                }
            }
            return frames;
        } catch (SluiceException refusal) {
            return frames;
        }
    }

    private static byte[] write(Frame frame) {
        ByteBuf out = Unpooled.buffer();
        FrameCodec.writeHead(frame, out);
        return ByteBufUtil.getBytes(out.writeBytes(frame.body().duplicate()));
    }

    /** In UTF-8, which is all that the wire can carry of a text. */
    private static byte[] describe(List<Frame> frames) {
        StringBuilder text = new StringBuilder();
        for (Frame frame : frames) {
            text.append(List.of(frame.encoding(), frame.kind(), frame.code(), frame.version(), frame.opaque()));
            text.append(frame.remark()).append(ByteBufUtil.hexDump(frame.body()));
            for (int i = 0; i < frame.fields().size(); i++) {
                text.append(List.of(frame.fields().name(i), frame.fields().value(i)));
            }
        }
        return text.toString().getBytes(UTF_8);
    }
}
