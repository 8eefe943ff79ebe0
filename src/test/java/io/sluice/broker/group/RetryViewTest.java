package io.sluice.broker.group;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.model.Compression;
import io.sluice.model.Limits;
import io.sluice.testing.RawConsumer;
import io.sluice.wire.Language;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code %RETRY%group}, for members that pull it and for tools that look at it. */
class RetryViewTest extends OnOneNode {
    private static final String RETRIES = "%RETRY%billing";

    private RawConsumer consumer;

    @BeforeEach
    void join() throws IOException {
        node.restart("messageDelayLevel=1ms");
        http().post("topics", "{'name': 'refunds', 'queues': 1}").expect(201);
        consumer = stock("one").join(1, "orders=*", "refunds=*");
    }

    @Test
    void timesAreThoseOfTheRetriesInAllItsTopics() throws IOException {
        consumer.client.sendTagged("refunds", 0, "older");
        retryAll("refunds", 1);
        advanceClock(Duration.ofSeconds(5));
        send(0, "newer");
        retryAll("orders", 2);
        try (RawConsumer tool = new RawConsumer(node, "tool", "tool")) {
            MessageExt newer = tool.pull(RETRIES, 0, 0).messages().get(0);
            MessageExt older = tool.pull(RETRIES, 0, 1).messages().get(0);
            assertThat(List.of(newer.getTags(), older.getTags())).containsExactly("newer", "older");

            assertThat(ask(32, "timestamp", 0)).isEqualTo(older.getStoreTimestamp());
            assertThat(ask(29, "offset", newer.getStoreTimestamp())).isZero();
            assertThat(ask(29, "offset", newer.getStoreTimestamp() + 1)).isEqualTo(2);
            assertThat(consumer.call(202, "topic=" + RETRIES).body().toString(UTF_8))
                    .contains("\"lastUpdateTimestamp\":" + older.getStoreTimestamp());
        }
    }

    @Test
    void aPullGetsNoMoreBytesThanItAsksForAndTheRestLater() throws IOException {
        for (String letter : List.of("a", "b", "c")) {
            consumer.client.send("orders", 0, letter.repeat(10_000));
        }
        retryAll("orders", 3);

        assertThat(consumer.pull(RETRIES, 0, 0, "maxMsgBytes=25000").bodies())
                .containsExactly("a".repeat(10_000), "b".repeat(10_000));
        soon().untilAsserted(() -> assertThat(
                        consumer.pull(RETRIES, 0, 2, "maxMsgBytes=1").messages())
                .as("the first comes whatever its size, and waiting cost it no attempt")
                .extracting(message -> (char) message.getBody()[0], MessageExt::getReconsumeTimes)
                .containsExactly(tuple('c', 1)));
    }

    @Test
    void aRetryThatCannotBeWrittenForItsClientIsADeadLetterAndTheOthersCome() throws IOException {
        // The repeats lie too far apart for zlib, the only compression that the C++ client reads.
        byte[] block = new byte[64 << 10];
        new Random(1).nextBytes(block);
        ByteBuffer body = ByteBuffer.allocate((Limits.MAX_BODY_BYTES / block.length + 1) * block.length);
        while (body.hasRemaining()) {
            body.put(block);
        }
        byte[] zstd = Compressors.compress(Compression.ZSTD, body.array());
        consumer.client.call(consumer.client.request(310, zstd, "b=orders", "e=0", "f=" + 0x201, "g=1"));
        retryAll("orders", 1);
        send(1, "small");
        consumer.sendBack(consumer.pull("orders", 1, 0).messages().get(0));
        consumer.leave();

        try (RawConsumer cpp = new RawConsumer(node, "billing", "cpp", Language.CPP).join(1, "orders=*")) {
            soon().untilAsserted(
                            () -> assertThat(cpp.pull(RETRIES, 0, 0).bodies()).containsExactly("small"));
        }
        soon().untilAsserted(() -> assertThat(
                        http().get(GROUP + "/dead-letters").json().findValuesAsText("lastError"))
                .singleElement()
                .asString()
                .contains("limit"));
    }

    private void retryAll(String topic, int retriesThen) throws IOException {
        for (MessageExt message : consumer.pull(topic, 0, 0).messages()) {
            long before = consumer.client.maxOffset(RETRIES, 0);
            consumer.sendBack(message);
            // Retries have no order: one that is due by the time it is written overtakes one that has a timer.
            soon().until(() -> consumer.client.maxOffset(RETRIES, 0) > before);
        }
        assertThat(consumer.client.maxOffset(RETRIES, 0)).isEqualTo(retriesThen);
    }

    private long ask(int code, String field, long timeMs) throws IOException {
        Frame answer = consumer.call(code, "topic=" + RETRIES, "queueId=0", "timestamp=" + timeMs);
        return Long.parseLong(answer.fields().find(field));
    }
}
