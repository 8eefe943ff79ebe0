package io.sluice.wire.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.wire.Body;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.batch.StoredBatch;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompositeBuffersTest {
    private final List<Batch> batches = IntStream.of(100_000, 10, 20, 50_000, 70_000)
            .mapToObj(CompositeBuffersTest::batchOf)
            .toList();

    @Test
    void aProduceKeepsItsLargeBatchesUntilItIsReleased() {
        check(new Produce(batches.stream()
                .map(batch -> new Produce.Item(7, 1, Sequence.NONE, batch))
                .toList()));
    }

    @Test
    void soDoesADeliveryThatIsNotCopied() {
        List<StoredBatch> items =
                batches.stream().map(batch -> new StoredBatch(3, 4, batch)).toList();
        check(new Deliver(1, 2, 3, 4, items).withoutCopying());
    }

    private void check(Body body) {
        ByteBuf copied = Unpooled.buffer();
        body.write(copied);

        ByteBuf composite = body.encode(ByteBufAllocator.DEFAULT);
        batches.forEach(batch -> batch.bytes().release());

        assertThat(batches).map(batch -> batch.bytes().refCnt()).containsExactly(1, 0, 0, 1, 1);
        assertThat(ByteBufUtil.getBytes(composite)).isEqualTo(ByteBufUtil.getBytes(copied));
        composite.release();
        assertThat(batches).map(batch -> batch.bytes().refCnt()).containsOnly(0);
    }

    private static Batch batchOf(int bodyBytes) {
        byte[] body = new byte[bodyBytes];
        new Random(bodyBytes).nextBytes(body);
        return new BatchBuilder()
                .add(Attributes.of(Message.to("orders"), "id", 0), body)
                .buildOnHeap(Compression.NONE);
    }
}
