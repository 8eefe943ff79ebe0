package io.sluice.protocol.remoting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.delivery.Records;
import io.sluice.broker.fetch.LogBatches;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.Filter;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.MessageBuffer;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.SendRequest;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.log.Fetched;
import io.sluice.testing.Batches;
import io.sluice.testing.Samples;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;

/** Our side of each message layout, against the stock client's side. */
class MessageCodecTest {
    @Provide
    Arbitrary<Attributes> attributes() {
        return Samples.attributes();
    }

    @Provide
    Arbitrary<byte[]> body() {
        return Samples.body().filter(body -> body.length > 0);
    }

    @Property(seed = "1")
    void theStockClientReadsWhatWeDeliver(
            @ForAll("attributes") Attributes attributes,
            @ForAll("body") byte[] body,
            @ForAll Compression own,
            @ForAll Compression whole,
            @ForAll boolean ipv6) {
        BatchBuilder builder =
                new BatchBuilder().add(attributes, Unpooled.wrappedBuffer(Compressors.compress(own, body)), own);
        InetSocketAddress host = new InetSocketAddress(ipv6 ? "::1" : "127.0.0.1", 10_911);

        MessageExt read = deliver(builder.buildOnHeap(whole), host);

        assertThat(read.getBody()).isEqualTo(body);
        assertThat(Stream.of("MSG_REGION", "TRACE_ON", "CLUSTER", "WAIT").map(read.getProperties()::remove))
                .containsExactly("DefaultRegion", "true", "DefaultCluster", "true");
        assertThat(read.getProperties()).isEqualTo(stockProperties(attributes));
        assertThat(List.of(read.getTopic(), read.getQueueId(), read.getQueueOffset(), read.getCommitLogOffset()))
                .isEqualTo(List.of("orders", 3, 17L, 4096L));
        assertThat(List.of(read.getFlag(), read.getReconsumeTimes(), read.getBornTimestamp(), read.getStoreTimestamp()))
                .isEqualTo(List.of(attributes.flag(), attributes.attempts(), attributes.bornTimeMs(), 99L));
        assertThat(List.of(read.getBornHost(), read.getStoreHost())).containsOnly(host);
    }

    @Example
    void theLargestAttributesStillFitTheStockLayout() {
        Map<String, String> properties = Map.of("p", "v".repeat(Limits.MAX_ATTRIBUTE_BYTES - 7));
        Attributes attributes = new Attributes("AB", 0, "t", "k", properties, 0, 0);
        Batch batch = new BatchBuilder().add(attributes, new byte[1]).build(Batches.HEAP);

        assertThat(deliver(batch, new InetSocketAddress("127.0.0.1", 1)).getProperties())
                .isEqualTo(stockProperties(attributes));
    }

    @Property(seed = "2")
    void weReadTheBatchesThatItSends(
            @ForAll @Size(min = 1, max = 4) List<@From("attributes") Attributes> all, @ForAll("body") byte[] body) {
        Batch batch = SendRequest.read(batchSend(encode(all, body)), 10_000, Redelivery.LEVELS, 0, properties -> {})
                .messages()
                .build(Batches.HEAP);

        BatchCursor cursor = batch.cursor();
        for (Attributes sent : all) {
            assertThat(cursor.next()).isTrue();
            assertThat(cursor.body()).isEqualTo(body);
            assertThat(cursor.attributes())
                    .isEqualTo(new Attributes(sent.id(), 5, sent.tag(), sent.key(), sent.properties(), sent.flag(), 0));
        }
        assertThat(cursor.next()).isFalse();
    }

    @Property(seed = "3", tries = 3000)
    void aMangledBatchIsReadOrRefused(
            @ForAll @Size(min = 1, max = 4) List<@From("attributes") Attributes> all, @ForAll long seed) {
        Frame send = batchSend(Samples.mangle(encode(all, new byte[3]), seed));

        Throwable failure = catchThrowable(() -> SendRequest.read(send, 10_000, Redelivery.LEVELS, 0, properties -> {})
                .messages()
                .build(Batches.HEAP)
                .validate(10_000));

        assertThat(failure == null || failure instanceof SluiceException)
                .as("%s", failure)
                .isTrue();
    }

    @Example
    void aFewMessagesFromALargeBatchHoldNoMoreMemoryThanTheyNeed() {
        BatchBuilder builder = new BatchBuilder();
        for (int i = 0; i < 1000; i++) {
            builder.add(new Attributes("", 0, i == 0 ? "rare" : null, null, Map.of(), 0, 0), new byte[1000]);
        }
        ByteBuf memory = Unpooled.buffer();
        InetSocketAddress host = new InetSocketAddress("127.0.0.1", 1);
        LogRecord record = LogRecord.begin(memory, RecordType.BATCH, 0)
                .sender(host, Sequence.NONE)
                .batch(builder.build(Batches.HEAP))
                .seal(0);
        Fetched fetched = new Fetched(List.of(record), 0, 1000, new OffsetRange(0, 1000), memory);

        for (Filter filter : List.of(Filter.ALL, Filter.parse("rare"))) {
            MessageBuffer messages = new MessageBuffer(Redelivery.writer(host), Batches.HEAP);
            Records.of(fetched, filter, 32).writeTo(messages);
            ByteBuf body = messages.take();

            assertThat(body.capacity()).isBetween(1000, 2 * body.readableBytes());
        }
    }

    private static MessageExt deliver(Batch batch, InetSocketAddress host) {
        LogRecord record = LogRecord.begin(Unpooled.buffer(), RecordType.BATCH, 4096)
                .stamp(0, 1, 99)
                .queue(new QueueKey(1, 3))
                .firstOffset(17)
                .sender(host, Sequence.NONE)
                .batch(batch)
                .seal(0);
        BatchCursor cursor = record.batch().cursor();
        cursor.next();
        ByteBuf out = Unpooled.buffer();
        Redelivery.writer(host).write(LogBatches.of(record).messageAt(cursor), Map.of(), out);
        assertThat(out.getInt(0)).isEqualTo(out.readableBytes());
        return MessageDecoder.decode(out.nioBuffer(), true, true, true, false, true);
    }

    private static ByteBuf encode(List<Attributes> all, byte[] body) {
        return Unpooled.wrappedBuffer(MessageDecoder.encodeMessages(all.stream()
                .map(attributes -> {
                    Message message = new Message("orders", body);
                    message.setFlag(attributes.flag());
                    MessageAccessor.setProperties(message, stockProperties(attributes));
                    return message;
                })
                .toList()));
    }

    private static Frame batchSend(ByteBuf body) {
        Fields fields = new Fields().put("b", "orders").put("e", 0).put("g", 5).put("i", "UNIQ_KEY\1FFFF\2");
        return new Frame(
                Frame.Encoding.BINARY, Frame.Kind.REQUEST, RequestCode.SEND_BATCH.number(), 0, 0, null, fields, body);
    }

    private static Map<String, String> stockProperties(Attributes attributes) {
        Map<String, String> properties = new HashMap<>(attributes.properties());
        properties.put("UNIQ_KEY", attributes.id());
        properties.put("TAGS", attributes.tag());
        properties.put("KEYS", attributes.key());
        properties.values().removeIf(value -> value == null || value.isEmpty());
        return properties;
    }
}
