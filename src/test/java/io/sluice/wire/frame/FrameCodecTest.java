package io.sluice.wire.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.SluiceException;
import io.sluice.testing.RawClient;
import io.sluice.testing.Samples;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

class FrameCodecTest {
    @Provide
    Arbitrary<Frame> frames() {
        return framesWith(Samples.text());
    }

    /** RocketMQ drops a field whose value is empty. */
    @Provide
    Arbitrary<Frame> remotingFrames() {
        return framesWith(Samples.word());
    }

    private static Arbitrary<Frame> framesWith(Arbitrary<String> texts) {
        Arbitrary<Fields> fields = Arbitraries.maps(Samples.word(), texts)
                .ofMaxSize(20)
                .map(map -> {
                    Fields values = new Fields();
                    map.forEach(values::put);
                    return values;
                });
        return Combinators.combine(
                        Arbitraries.of(Frame.Encoding.class),
                        Arbitraries.of(Frame.Kind.class),
                        Arbitraries.integers().between(0, Short.MAX_VALUE),
                        Arbitraries.integers().between(0, Short.MAX_VALUE),
                        Arbitraries.integers(),
                        Samples.word().injectNull(0.5),
                        fields,
                        Samples.body().map(Unpooled::wrappedBuffer))
                .as(Frame::new);
    }

    @Property(seed = "1")
    void framesComeBackHoweverTheStreamIsCut(
            @ForAll @Size(max = 4) List<@From("frames") Frame> frames,
            @ForAll @IntRange(min = 1, max = 200) int chunk) {
        ByteBuf stream = Unpooled.buffer();
        frames.forEach(frame -> stream.writeBytes(RawClient.encode(frame)));
        ByteBuf arrived = Unpooled.buffer();
        List<List<Object>> read = new ArrayList<>();
        while (stream.isReadable()) {
            arrived.writeBytes(stream, Math.min(chunk, stream.readableBytes()));
            for (Frame next = FrameCodec.read(arrived); next != null; next = FrameCodec.read(arrived)) {
                read.add(parts(next));
            }
        }

        assertThat(read).isEqualTo(frames.stream().map(FrameCodecTest::parts).toList());
    }

    @Property(seed = "2")
    void rocketMqReadsOursAndWeReadItsOwn(@ForAll("remotingFrames") Frame frame) throws Exception {
        byte[] ours = RawClient.encode(frame);
        RemotingCommand theirs =
                RemotingCommand.decode(ByteBuffer.wrap(ours, 4, ours.length - 4).slice());

        assertThat(theirs.getCode()).isEqualTo(frame.code());
        assertThat(theirs.getOpaque()).isEqualTo(frame.opaque());
        assertThat(theirs.getRemark()).isEqualTo(frame.remark());
        assertThat(theirs.isResponseType()).isEqualTo(frame.kind() == Frame.Kind.RESPONSE);
        assertThat(parts(FrameCodec.read(Unpooled.wrappedBuffer(theirs.encode()))))
                .isEqualTo(parts(frame));
    }

    @Property(seed = "3", tries = 5000)
    void aMangledFrameIsReadOrRefusedAsMalformed(@ForAll("frames") Frame frame, @ForAll long seed) {
        ByteBuf mangled = Samples.mangle(Unpooled.wrappedBuffer(RawClient.encode(frame)), seed);

        Throwable failure = catchThrowable(() -> FrameCodec.read(mangled));

        assertThat(failure == null || failure instanceof SluiceException)
                .as("%s", failure)
                .isTrue();
    }

    @Example
    void unknownKeysAndNestedValuesInAJsonHeaderAreSkipped() {
        byte[] header = """
                {"x":{"code":9},"code":105,"extFields":{"a":[1],"topic":"t","n":7,"z":null},"opaque":3}\
                """.getBytes(UTF_8);

        Frame frame = FrameCodec.read(Unpooled.buffer()
                .writeInt(header.length + 4)
                .writeInt(header.length)
                .writeBytes(header));

        assertThat(frame.code()).isEqualTo(105);
        assertThat(frame.opaque()).isEqualTo(3);
        assertThat(fields(frame)).isEqualTo(Map.of("topic", "t", "n", "7"));
    }

    private static List<Object> parts(Frame frame) {
        return List.of(
                frame.encoding(),
                frame.kind(),
                frame.code(),
                frame.version(),
                frame.opaque(),
                String.valueOf(frame.remark()),
                fields(frame),
                ByteBufUtil.hexDump(frame.body()));
    }

    private static Map<String, String> fields(Frame frame) {
        Map<String, String> all = new HashMap<>();
        for (int i = 0; i < frame.fields().size(); i++) {
            all.put(frame.fields().name(i), frame.fields().value(i));
        }
        return all;
    }
}
