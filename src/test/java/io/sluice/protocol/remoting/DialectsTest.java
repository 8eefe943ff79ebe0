package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Compression;
import io.sluice.protocol.remoting.codec.MessageReader;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.TestNode;
import io.sluice.wire.Language;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms in which RocketMQ's Go and C++ clients ask, where they differ from Java's. Python's is the C++ one. */
class DialectsTest {
    private static final String PUSH = "'CONSUME_PASSIVELY'";
    /** What the Go push consumer says in every pull, whatever its filter. */
    private static final String[] GO_PULL = {"subscription=", "subVersion=0", "expressionType=TAG"};

    private static TestNode node;
    private static RawClient producer;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        node = TestNode.start(directory);
        producer = new RawClient(node.brokerPort());
    }

    @AfterAll
    static void stop() throws IOException {
        producer.close();
        node.close();
    }

    @Test
    void goGivesItsSqlFilterOnlyInItsHeartbeatAndGetsNothingBeforeThat() throws IOException {
        for (int n = 1; n <= 3; n++) {
            Frame send = producer.sendRequest("sql", 0, Integer.toString(n).getBytes(UTF_8));
            send.fields().put("i", "n\1" + n + "\2");
            producer.call(send);
        }
        String[] withText = {"sysFlag=4", "subscription=n > 1", "subVersion=0", "expressionType=TAG"};
        try (RawConsumer go = new RawConsumer(node, "sql", "go", Language.GO)) {
            assertThat(go.pull("sql", 0, 0, GO_PULL).next()).isZero();
            assertThat(go.pull("sql", 0, 0, withText).next()).isZero();

            go.heartbeat(
                    PUSH, "'CLUSTERING'", "'CONSUME_FROM_FIRST_OFFSET'", 1_798_761_600_000_000_000L, "sql=sql:n > 1");

            assertThat(go.pull("sql", 0, 0, GO_PULL).bodies()).containsExactly("2", "3");
            assertThat(go.pull("sql", 0, 0, withText).bodies()).containsExactly("2", "3");
        }
    }

    @Test
    void aGoPullThatHasWaitedIsSentBackBecauseItsTagsMayHaveChanged() throws IOException {
        producer.putTopic("tags", 1, 1, 6);
        try (RawConsumer go = new RawConsumer(node, "tags", "go", Language.GO).join(1, "tags=a")) {
            go.client.write(go.pullRequest("tags", 0, 0, "sysFlag=2", "suspendTimeoutMillis=20000", "subVersion=0"));
            go.call(30, "topic=tags", "queueId=0");

            producer.sendTagged("tags", 0, "b");

            assertThat(go.awaitPull()).extracting("code", "next").containsExactly(19, 0L);
            assertThat(go.pull("tags", 0, 0, GO_PULL).bodies()).containsExactly("b");
        }
    }

    @Test
    void aReceiptAndAMessageSayThatTracingIsOn() throws IOException {
        assertThat(producer.send("traced", 0, "a").fields().find("TRACE_ON")).isEqualTo("true");
        try (RawConsumer cpp = new RawConsumer(node, "traced", "cpp", Language.CPP)) {
            assertThat(cpp.pull("traced", 0, 0).messages().get(0).getProperties())
                    .containsEntry("TRACE_ON", "true")
                    .containsEntry("MSG_REGION", "DefaultRegion");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, 1, 0, cluster, 0",
        "1, 1, 4, cluster,",
        "1, 1, 5, cluster,",
        "0, 1, 0, cluster,",
        "1, 0, 4, broadcast,"
    })
    void cppGivesItsChoicesAsNumbersAndItsVersionAsText(
            String type, String model, String from, String mode, Long offset) throws IOException {
        String name = "cpp" + type + model + from;
        producer.send(name, 0, "a");
        try (RawConsumer cpp = new RawConsumer(node, name, "cpp", Language.CPP)) {
            cpp.heartbeat(type, model, from, "'1798761600000'", name + "=*");

            assertThat(Http.to(node).get("groups/" + name).text("/mode")).isEqualTo(mode);
            assertThat(cpp.offset(name, 0)).isEqualTo(offset);
        }
    }

    @Test
    void cppGivesNumbersBareAndMayMarkABatchWithADigit() throws IOException {
        byte[] body = MessageDecoder.encodeMessages(
                List.of(RemotingClients.message("batch", "a"), RemotingClients.message("batch", "b")));
        byte[] header = """
                {"code":10,"extFields":{"AccessKey":"","OnsChannel":"ALIYUN","Signature":"","batch":"1",\
                "bornTimestamp":"1","defaultTopic":"TBW102","defaultTopicQueueNums":4,"flag":0,"producerGroup":"p",\
                "properties":"","queueId":0,"reconsumeTimes":"0","sysFlag":0,"topic":"batch","unitMode":"0"},\
                "flag":0,"language":"CPP","opaque":1,"remark":"","version":63}
                """.getBytes(UTF_8);
        try (RawConsumer cpp = new RawConsumer(node, "batch", "cpp", Language.CPP)) {
            cpp.client.write(ByteBufUtil.getBytes(Unpooled.buffer()
                    .writeInt(4 + header.length + body.length)
                    .writeInt(header.length)
                    .writeBytes(header)
                    .writeBytes(body)));

            assertThat(cpp.client.read().code()).isZero();
            assertThat(cpp.pull("batch", 0, 0).bodies()).containsExactly("a", "b");
        }
    }

    @Test
    void aCppPushConsumerThatGaveUpOnItsOffsetIsBroughtBackFromTheEnd() throws IOException {
        producer.putTopic("late", 1, 1, 6);
        producer.sendTagged("late", 0, "a", "b", "c");
        try (RawConsumer cpp =
                new RawConsumer(node, "late", "cpp", Language.CPP).heartbeat("1", "1", "0", 1, "late=*")) {
            assertThat(cpp.commit("late", 0, 1)).isZero();
            cpp.offset("late", 0);

            assertThat(cpp.pull("late", 0, cpp.client.maxOffset("late", 0)).next())
                    .isEqualTo(1);
        }
    }

    @Test
    void theyGetZlibForAnyCompressionAndAnEmptyBodyAsItIs() throws IOException {
        byte[] zstd = Compressors.compress(Compression.ZSTD, "a".getBytes(UTF_8));
        producer.call(producer.request(310, zstd, "b=codecs", "d=1", "e=0", "f=" + 0x201, "g=1"));
        producer.send("codecs", 0, "");
        try (RawConsumer cpp = new RawConsumer(node, "codecs", "cpp", Language.CPP)) {
            List<MessageReader.Read> pulled = MessageReader.readAll(
                    cpp.client.call(cpp.pullRequest("codecs", 0, 0)).body());

            assertThat(pulled)
                    .extracting(MessageReader.Read::compression)
                    .containsExactly(Compression.ZLIB, Compression.NONE);
            assertThat(Compressors.expand(Compression.ZLIB, pulled.get(0).body(), 10))
                    .asString()
                    .isEqualTo("a");
        }
    }

    @Test
    void aQueryAndAPeekKnowTheLanguageToo() throws IOException {
        byte[] zstd = Compressors.compress(Compression.ZSTD, "a".getBytes(UTF_8));
        producer.call(producer.request(310, zstd, "b=peeked", "d=1", "e=0", "f=" + 0x201, "g=1", "i=KEYS\1k\2"));
        String[] fields = {"consumerGroup=peeked", "topic=peeked", "key=k", "maxNum=1", "queueId=-1", "maxMsgNums=1"};

        Http.to(node).post("groups", "{'name':'peeked'}").expect(201);

        for (int code : List.of(12, 200_052)) {
            // With a version at which a Java client would expand it.
            Frame java = producer.request(code, new byte[0], fields);
            Frame go = new Frame(
                    java.encoding(),
                    java.kind(),
                    code,
                    475,
                    java.opaque(),
                    null,
                    java.fields(),
                    java.body(),
                    Language.GO);
            Frame answer = producer.call(go);
            assertThat(MessageReader.readAll(answer.body()))
                    .as("%s: %s", code, answer.remark())
                    .extracting(MessageReader.Read::compression)
                    .containsExactly(Compression.ZLIB);
        }
    }

    @Test
    void aGoConsumerThatSendsItsOwnRetryGetsEveryAttemptAndAShortTopicName() throws IOException {
        String group = "g".repeat(130);
        producer.putTopic("own", 1, 1, 6);
        try (RawConsumer go = new RawConsumer(node, group, "go", Language.GO).join(1, "own=*")) {
            Frame lastRetry = go.request(
                    10,
                    new byte[1],
                    "topic=%RETRY%" + group,
                    "queueId=0",
                    "bornTimestamp=1",
                    "reconsumeTimes=3",
                    "maxReconsumeTimes=3",
                    "properties=RETRY_TOPIC\1own\2");
            assertThat(go.client.call(lastRetry).code()).isZero();

            soon().untilAsserted(
                            () -> assertThat(go.pull("%RETRY%" + group, 0, 0).messages())
                                    .extracting(MessageExt::getTopic)
                                    .containsExactly("own"));
        }
    }
}
