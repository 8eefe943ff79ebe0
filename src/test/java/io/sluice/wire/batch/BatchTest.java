package io.sluice.wire.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SluiceException;
import io.sluice.model.TagFilter;
import io.sluice.testing.Batches;
import io.sluice.testing.Samples;
import io.sluice.wire.Bytes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class BatchTest {
    private static final int MAX_BODY_BYTES = 10_000;

    record Sample(Attributes attributes, byte[] body, Compression own) {}

    @Provide
    Arbitrary<List<Sample>> messages() {
        return Combinators.combine(Samples.attributes(), Samples.body(), Arbitraries.of(Compression.class))
                .as(Sample::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(5);
    }

    @Property(seed = "1")
    void messagesComeBackUnderEveryCompression(@ForAll("messages") List<Sample> messages, @ForAll Compression whole) {
        Batch batch = build(messages, whole);
        batch.validate(MAX_BODY_BYTES);

        BatchCursor cursor = batch.cursor();
        for (Sample message : messages) {
            assertThat(cursor.next()).isTrue();
            assertThat(cursor.matches(new TagFilter(Set.of("a"))))
                    .isEqualTo("a".equals(message.attributes().tag()));
            assertThat(cursor.body()).isEqualTo(message.body());
            assertThat(cursor.attributes()).isEqualTo(message.attributes());
        }
        assertThat(cursor.next()).isFalse();
        assertThat(batch.sizeBytes()).isGreaterThan(messages.size() * Batch.MIN_MESSAGE_BYTES);
    }

    @Property(seed = "2")
    void anyFlippedBitIsRefused(@ForAll("messages") List<Sample> messages, @ForAll int bit) {
        ByteBuf bytes = build(messages, Compression.NONE).bytes();
        int at = Math.floorMod(bit >> 3, bytes.writerIndex());
        bytes.setByte(at, bytes.getByte(at) ^ (1 << (bit & 7)));

        assertThatThrownBy(() -> new Batch(bytes).validate(MAX_BODY_BYTES)).hasMessageContaining("checksum");
    }

    @Property(seed = "3", tries = 5000)
    void whatAHostileProducerGetsPastValidationIsSafeToRead(
            @ForAll("messages") List<Sample> messages, @ForAll Compression whole, @ForAll long seed) {
        ByteBuf bytes = Samples.mangle(build(messages, whole).bytes(), seed);
        if (bytes.writerIndex() > Integer.BYTES) {
            bytes.setInt(0, Batch.computeChecksum(bytes));
        }
        Batch batch = new Batch(bytes);
        Throwable refusal = catchThrowable(() -> batch.validate(MAX_BODY_BYTES));
        if (refusal != null) {
            assertThat(refusal).isInstanceOf(SluiceException.class);
            return;
        }
        int count = 0;
        for (BatchCursor cursor = batch.cursor(); cursor.next(); count++) {
            assertThat(cursor.attributes().id()).doesNotContain("\2");
            Throwable unreadable = catchThrowable(cursor::body);
            assertThat(unreadable == null || unreadable instanceof SluiceException)
                    .as("%s", unreadable)
                    .isTrue();
        }
        assertThat(count).isEqualTo(batch.count());
    }

    @Property(seed = "4")
    void varintsComeBack(@ForAll long value) {
        ByteBuf buffer = Unpooled.buffer();
        Bytes.writeVarlong(buffer, value);

        assertThat(Bytes.readVarlong(buffer)).isEqualTo(value);
        assertThat(buffer.isReadable()).isFalse();
    }

    @Example
    void aMessageWithTooManyAttributesIsRefusedAndTheBuilderGoesOn() {
        BatchBuilder builder = new BatchBuilder().add(withProperty(32_745 - 3), new byte[0]);

        assertThatThrownBy(() -> builder.add(withProperty(32_745 - 2), new byte[0]))
                .hasMessageContaining("32746 bytes, over the limit of 32745");

        Batch batch = builder.build(Batches.HEAP);
        batch.validate(MAX_BODY_BYTES);
        assertThat(batch.count()).isEqualTo(1);
    }

    @Example
    void expansionStopsAtItsLimit() {
        ByteBuf bomb = Unpooled.wrappedBuffer(Compressors.compress(Compression.ZSTD, new byte[1 << 20]));

        assertThatThrownBy(() -> Compressors.expand(Compression.ZSTD, bomb, 1000))
                .hasMessageContaining("expands to over 1000 bytes");
    }

    private static Attributes withProperty(int valueLength) {
        return new Attributes("", 0, null, null, Map.of("p", "v".repeat(valueLength)), 0, 0);
    }

    private static Batch build(List<Sample> messages, Compression whole) {
        BatchBuilder builder = new BatchBuilder();
        for (Sample message : messages) {
            byte[] body = Compressors.compress(message.own(), message.body());
            builder.add(message.attributes(), Unpooled.wrappedBuffer(body), message.own());
        }
        return builder.buildOnHeap(whole);
    }
}
