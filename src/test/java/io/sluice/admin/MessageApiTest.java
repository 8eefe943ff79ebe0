package io.sluice.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.buffer.Unpooled;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.testing.Batches;
import io.sluice.testing.Http;
import io.sluice.testing.Http.Answer;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageApiTest {
    private static final Attributes PLAIN = new Attributes("", 0, null, null, Map.of(), 0, 0);

    private static TestNode node;
    private static Http http;
    private static SluiceClient client;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        http = Http.to(node);
        client = SluiceClient.create(node.namesrvAddress());
    }

    @AfterAll
    static void stop() {
        client.close();
        node.close();
    }

    @Test
    void aFirstSendCreatesItsTopicAndReachesConsumers() {
        Answer receipt = http.post("topics/first/messages", "{'body':'你好','tag':'t','key':'k','properties':{'a':'b'}}");

        assertThat(receipt.expect(200).json().fieldNames())
                .toIterable()
                .containsExactly("messageId", "topic", "broker", "queue", "offset");
        assertThat(http.get("topics/first").text("/origin")).isEqualTo("automatic");
        try (BlockingReceiver receiver = client.consumer("g").subscribe("first").openReceiver()) {
            Delivery delivery = receiver.receive(Duration.ofSeconds(30)).orElseThrow();
            assertThat(List.of(delivery.id(), delivery.bodyText(), delivery.tag(), delivery.properties()))
                    .containsExactly(receipt.text("/messageId"), "你好", "t", Map.of("a", "b"));
        }
        JsonNode read = http.get("topics/first/messages?queue=" + receipt.text("/queue"))
                .json();
        assertThat(read.fieldNames()).toIterable().containsExactly("items", "nextOffset", "minOffset", "maxOffset");
        assertThat(String.join(" ", (Iterable<String>) read.at("/items/0")::fieldNames))
                .isEqualTo("messageId topic broker queue offset key tag properties bornAt storedAt body");
    }

    @Test
    void aKeyPicksTheQueueThatTheClientPicks() {
        for (int i = 0; i < 20; i++) {
            String key = "clé-" + i;
            int byClient =
                    client.producer().sendAndAwait(Message.to("keyed").key(key)).queue();

            Answer byHttp = http.post("topics/keyed/messages", "{'body':'','key':'" + key + "'}");

            assertThat(byHttp.json().get("queue").asInt()).isEqualTo(byClient);
        }
    }

    /** In most rounds no send arrives just as the topic appears. */
    @RepeatedTest(30)
    void racingFirstSendsAreAllStoredInOneTopic(RepetitionInfo round) {
        String topic = "topics/raced-" + round.getCurrentRepetition();
        List<CompletableFuture<Answer>> sends = IntStream.range(0, 40)
                .mapToObj(i -> http.callAsync("POST", topic + "/messages", "{'body':'" + i + "'}"))
                .toList();

        assertThat(sends.stream().map(send -> send.join().expect(200)))
                .extracting(receipt -> receipt.text("/queue") + "/" + receipt.text("/offset"))
                .doesNotHaveDuplicates();
        assertThat(http.get(topic).json().findValuesAsText("maxOffset"))
                .hasSize(8)
                .containsOnly("5");
    }

    @Test
    void bytesThatAreNotTextComeBackAsBase64() {
        http.post("topics/bytes/messages", "{'bodyBase64':'/wAB','queue':0}").expect(200);
        http.post("topics/bytes/messages", "{'body':'text','queue':0}").expect(200);

        JsonNode auto = http.get("topics/bytes/messages?queue=0").json();
        JsonNode forced =
                http.get("topics/bytes/messages?queue=0&encoding=base64").json();

        assertThat(auto.findValuesAsText("bodyBase64")).containsExactly("/wAB");
        assertThat(auto.findValuesAsText("body")).containsExactly("text");
        assertThat(forced.findValuesAsText("bodyBase64")).containsExactly("/wAB", "dGV4dA==");
    }

    @Test
    void aReadBeginsAndEndsInsideABatch() throws IOException {
        store("batched", Batches.of("a", "b", "c", "d", "e"));

        Answer page = http.get("topics/batched/messages?queue=0&offset=1&limit=2");

        assertThat(page.json().findValuesAsText("body")).containsExactly("b", "c");
        assertThat(page.text("/nextOffset")).isEqualTo("3");
        assertThat(http.get("topics/batched/messages?queue=0&offset=5").json().get("items"))
                .isEmpty();
    }

    @Test
    void aPageIsBoundedByWhatItsBodiesExpandTo() throws IOException {
        byte[] body = "z".repeat(600_000).getBytes(UTF_8);
        BatchBuilder batch = new BatchBuilder();
        for (int i = 0; i < 50; i++) {
            batch.add(PLAIN, Unpooled.wrappedBuffer(Compressors.compress(Compression.ZLIB, body)), Compression.ZLIB);
        }
        store("squeezed", batch.buildOnHeap(Compression.ZSTD));

        Answer page = http.get("topics/squeezed/messages?queue=0");

        assertThat(page.json().findValuesAsText("body")).hasSize(2).allMatch(text -> text.length() == body.length);
        assertThat(page.text("/nextOffset")).isEqualTo("2");
    }

    @Test
    void aBodyThatCannotBeExpandedIsReportedAndPassed() throws IOException {
        BatchBuilder batch = new BatchBuilder()
                .add(PLAIN, Unpooled.copiedBuffer("not zlib", UTF_8), Compression.ZLIB)
                .add(PLAIN, "fine".getBytes(UTF_8));
        store("broken", batch.build(Batches.HEAP));

        Answer first = http.get("topics/broken/messages?queue=0");

        assertThat(first.text("/items/0/bodyError")).contains("ZLIB");
        assertThat(http.get("topics/broken/messages?queue=0&offset=" + first.text("/nextOffset"))
                        .text("/items/0/body"))
                .isEqualTo("fine");
    }

    @Test
    void theLargestBodyIsTakenAndOneByteMoreIsNot() {
        String largest = "x".repeat(4 << 20);

        http.post("topics/large/messages", "{'queue':0,'body':'" + largest + "'}")
                .expect(200);
        Answer over = http.post("topics/large/messages", "{'body':'" + largest + "x'}");

        assertThat(over.expectProblem(413, "MESSAGE_TOO_LARGE").text("/detail")).contains("4 MiB");
        assertThat(largest.equals(http.get("topics/large/messages?queue=0").text("/items/0/body")))
                .isTrue();
    }

    @Test
    void aRefusedMessageCreatesNoTopic() {
        List<String> bodies = List.of(
                "{'body':'x','queue':8}",
                "{'body':'x','queue':0,'broker':'broker-z'}",
                "{'body':'x','key':'" + "k".repeat(40_000) + "'}",
                "{'body':'x','properties':{'TAGS':'t'}}",
                "{'body':'\\ud800'}");

        for (String body : bodies) {
            assertThat(http.post("topics/never/messages", body).text("/outcome"))
                    .isEqualTo("not-stored");
        }

        http.get("topics/never").expectProblem(404, "NO_SUCH_TOPIC");
    }

    @Test
    void onlyWholeSurrogatePairsAreText() {
        for (String half : List.of("\\ud83dx", "x\\ude00", "\\ude00\\ud83d", "\\ud83d\\ude00\\ud83d")) {
            http.post("topics/faces/messages", "{'body':'" + half + "'}").expectProblem(400, "INVALID_MESSAGE");
        }

        http.post("topics/faces/messages", "{'body':'\\ud83d\\ude00\\ud83d\\ude00','queue':0}");

        assertThat(http.get("topics/faces/messages?queue=0").text("/items/0/body"))
                .isEqualTo("😀😀");
    }

    @Test
    void permissionsAndQueueCountsAreEnforced() {
        http.post("topics", "{'name':'readonly','perm':4}").expect(201);
        http.post("topics", "{'name':'writeonly','perm':2}").expect(201);

        http.post("topics/readonly/messages", "{'body':'x'}").expectProblem(403, "NOT_WRITABLE");
        http.post("topics/readonly/messages", "{'body':'x','queue':0}").expectProblem(403, "NOT_WRITABLE");
        http.get("topics/writeonly/messages?queue=0").expectProblem(403, "NOT_READABLE");
        http.get("topics/readonly/messages?queue=8").expectProblem(400, "NO_SUCH_QUEUE");
        http.post("topics/writeonly/messages", "{'body':'x','queue':8}").expectProblem(400, "NO_SUCH_QUEUE");
    }

    private static void store(String topic, Batch batch) throws IOException {
        long id =
                http.post("topics", "{'name':'" + topic + "'}").json().get("id").asLong();
        try (RawClient raw = new RawClient(node.brokerPort())) {
            raw.call(Call.PRODUCE, new Produce(List.of(new Produce.Item(id, 0, Sequence.NONE, batch))));
        }
    }
}
