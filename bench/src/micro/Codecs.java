package micro;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.sluice.model.Attributes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.frame.FrameCodec;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Frames and batches. Every figure is for one message. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseSerialGC")
public class Codecs {
    static final int MESSAGES = 100;

    private static final String ID = "7F000001000118B4AAC2000000000001";
    private static final Attributes ATTRIBUTES = new Attributes(ID, 1_700_000_000_000L, "paid", null, Map.of(), 0, 0);
    private static final byte[] BODY = new byte[128];

    private ByteBuf binarySend;
    private ByteBuf jsonSend;
    private Batch batch;

    @Setup
    public void encode() {
        binarySend = send(Frame.Encoding.BINARY);
        jsonSend = send(Frame.Encoding.JSON);
        batch = batchOf(MESSAGES);
    }

    @Benchmark
    public Frame readBinarySend() {
        return FrameCodec.read(binarySend.readerIndex(0));
    }

    @Benchmark
    public Frame readJsonSend() {
        return FrameCodec.read(jsonSend.readerIndex(0));
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public boolean buildBatch() {
        return batchOf(MESSAGES).bytes().release();
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void validateBatch() {
        batch.validate(BODY.length);
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void readBatch(Blackhole sink) {
        for (BatchCursor message = batch.cursor(); message.next(); ) {
            sink.consume(message.attributes());
            sink.consume(message.body());
        }
    }

    static Batch batchOf(int messages) {
        BatchBuilder builder = new BatchBuilder();
        for (int i = 0; i < messages; i++) {
            builder.add(ATTRIBUTES, BODY);
        }
        return builder.build(ByteBufAllocator.DEFAULT);
    }

    private static ByteBuf send(Frame.Encoding encoding) {
        Fields fields = new Fields()
                .put("a", "billing")
                .put("b", "orders")
                .put("c", "TBW102")
                .put("d", 4)
                .put("e", 3);
        fields.put("f", 0)
                .put("g", ATTRIBUTES.bornTimeMs())
                .put("h", 0)
                .put("j", 0)
                .put("k", "false")
                .put("m", "false");
        fields.put("i", "UNIQ_KEY\1" + ID + "\2WAIT\1true\2TAGS\1paid\2");
        ByteBuf body = ByteBufAllocator.DEFAULT.buffer().writeBytes(BODY);
        ByteBuf out = ByteBufAllocator.DEFAULT.buffer();
        FrameCodec.writeHead(new Frame(encoding, Frame.Kind.REQUEST, 310, 401, 1, null, fields, body), out);
        return out.writeBytes(body);
    }
}
