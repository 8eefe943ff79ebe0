package io.sluice.protocol.remoting;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.fetch.LogBatches;
import io.sluice.model.Filter;
import io.sluice.protocol.remoting.codec.DelayLevels;
import io.sluice.protocol.remoting.codec.DeliveryProperties;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.MessageReader;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.testing.Fuzzer;
import io.sluice.wire.Language;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.SearchTerms;
import io.sluice.wire.batch.Sequence;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Does to a valid batch what a broker would. Once it is stored, only bodies that cannot be expanded may fail. */
final class Redelivery {
    private static final InetSocketAddress HOST = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    private static final List<Filter> FILTERS = List.of(Filter.parse("paid"), Filter.parse("sql: a > 1 OR KEYS = 'k'"));

    static final DelayLevels LEVELS = new DelayLevels(List.of(Duration.ofSeconds(1)));

    private Redelivery() {}

    static MessageWriter writer(InetSocketAddress host) {
        return new MessageWriter(
                "orders",
                new MessageWriter.Host(host, new DeliveryProperties("DefaultCluster")),
                new Dialect(Language.JAVA, 479));
    }

    static void check(Batch batch) {
        List<Long> terms = new ArrayList<>();
        SearchTerms.forEach(batch, terms::add, terms::add);
        LogRecord record = LogRecord.begin(Unpooled.buffer(), RecordType.BATCH, 0)
                .sender(HOST, Sequence.NONE)
                .batch(batch)
                .seal(0);
        int count = 0;
        for (BatchCursor message = record.batch().cursor(); message.next(); count++) {
            for (Filter filter : FILTERS) {
                assertThat(message.matches(filter)).isEqualTo(filter.accepts(message.attributes()));
            }
            String key = message.attributes().key();
            if (key != null && !key.replace(" ", "").isEmpty()) {
                assertThat(terms.contains(SearchTerms.ofKey(key)))
                        .as("found by its key")
                        .isTrue();
            }
            if (Fuzzer.unlessRefused(message::storedBody).isPresent()) {
                Fuzzer.unlessRefused(message::body);
                pull(record, message);
            }
        }
        assertThat(count).isEqualTo(batch.count());
    }

    private static void pull(LogRecord record, BatchCursor message) {
        ByteBuf out = Unpooled.buffer();
        writer(HOST).write(LogBatches.of(record).messageAt(message), Map.of(), out);
        List<MessageReader.Read> pulled = MessageReader.readAll(out);
        assertThat(pulled.size()).isOne();
        if (message.storedBodyLength() > 0) {
            assertThat(pulled.get(0).body()).isEqualTo(message.storedBody());
        }
        if (message.attributes().tag() != null) {
            assertThat(pulled.get(0).attributes().tag())
                    .isEqualTo(message.attributes().tag());
        }
    }
}
