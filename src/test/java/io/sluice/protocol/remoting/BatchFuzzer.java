package io.sluice.protocol.remoting;

import static io.sluice.testing.Fuzzer.unlessRefused;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.MessageReader;
import io.sluice.testing.Fuzzer;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Compressors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A batch with a true checksum over any content: it is refused, or can be indexed, filtered and delivered. */
public final class BatchFuzzer implements Fuzzer {
    public static void fuzzerTestOneInput(byte[] content) {
        unlessRefused(() -> MessageReader.readAll(Unpooled.wrappedBuffer(content)));
        int checksum = Bytes.crc32c(Unpooled.wrappedBuffer(content), 0, content.length);
        Batch batch = new Batch(Unpooled.buffer().writeInt(checksum).writeBytes(content));
        try {
            batch.validate(1 << 20);
        } catch (SluiceException refusal) {
            return;
        }
        Redelivery.check(batch);
        unlessRefused(() -> batch.without(message -> message.flag() == 1)).ifPresent(rest -> rest.validate(1 << 20));
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (Compression compression : Compression.values()) {
            ByteBuf packed = Unpooled.wrappedBuffer(Compressors.compress(compression, new byte[100]));
            Batch batch = new BatchBuilder()
                    .add(new Attributes("0AFF", 5, "paid", "k 订单", Map.of("a", "2"), 1, 2), new byte[200])
                    .add(new Attributes("id", 0, null, null, Map.of(), 0, 0), packed, compression)
                    .buildOnHeap(compression);
            seeds.add(ByteBufUtil.getBytes(batch.bytes(), Integer.BYTES, batch.sizeBytes() - Integer.BYTES));
        }
        return seeds;
    }
}
