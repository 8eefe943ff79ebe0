package io.sluice.protocol.remoting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bounds on what RocketMQ's tools can ask of a broker. */
class ToolLimitsTest {
    @TempDir
    static Path directory;

    private static TestNode node;
    private static Http http;

    @BeforeAll
    static void start() {
        node = TestNode.start(directory, "flushDiskType=ASYNC_FLUSH");
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void aListOfChanges() throws IOException {
        String groups = String.join(",", Collections.nCopies(10_001, "{\"groupName\":\"same\"}"));

        assertThat(call(RequestCode.PUT_GROUPS, "{\"groupConfigList\":[" + groups + "]}")
                        .remark())
                .contains("10000");
        http.get("groups/same").expect(404);
    }

    @Test
    void aQueuesEntries() throws IOException {
        http.post("topics", "{'name':'long','queues':1}").expect(201);
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            IntStream.range(0, 1001)
                    .mapToObj(i ->
                            client.producer().send(Message.to("long").body("x")).subscribeAsCompletionStage())
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        Frame answer = call(RequestCode.QUEUE_ENTRIES, "", "topic=long", "queueId=0", "index=0", "count=1001");

        assertThat(Http.parse(answer.body().toString(UTF_8)).get("queueData")).hasSize(1000);
    }

    @Test
    void everyGroupsProgress() throws IOException {
        http.post("topics", "{'name':'wide','queues':1000}").expect(201);
        for (int i = 0; i < 76; i++) {
            http.post("groups", "{'name':'reader-" + i + "'}").expect(201);
            assertThat(http.call("PUT", "groups/reader-" + i + "/subscriptions/wide", "{}")
                            .status())
                    .isLessThan(300);
        }

        assertThat(call(RequestCode.ALL_PROGRESS, "").remark()).contains("75000 queues");
    }

    @Test
    void requestsThatWaitForAConsumer() throws IOException {
        String heartbeat = """
        {"clientID":"mute","consumerDataSet":[{"groupName":"silent","subscriptionDataSet":[]}]}
        """;
        try (RawClient consumer = new RawClient(node.brokerPort());
                RawClient tool = new RawClient(node.brokerPort())) {
            assertThat(consumer.call(consumer.request(RequestCode.HEARTBEAT.number(), heartbeat.getBytes(UTF_8)))
                            .code())
                    .isZero();
            for (int i = 0; i < 64; i++) {
                tool.write(tool.request(
                        RequestCode.RUNNING_INFO.number(), new byte[0], "consumerGroup=silent", "clientId=mute"));
            }

            assertThat(tool.call(tool.request(
                                    RequestCode.RUNNING_INFO.number(),
                                    new byte[0],
                                    "consumerGroup=silent",
                                    "clientId=mute"))
                            .remark())
                    .contains("64 requests");
            Http.Answer known = http.get("groups/silent/member?id=mute").expect(200);
            assertThat(known.text("/error")).contains("did not answer");
            assertThat(known.text("/selfReported")).isEqualTo("false");
        }
    }

    private static Frame call(RequestCode code, String body, String... fields) throws IOException {
        try (RawClient client = new RawClient(node.brokerPort())) {
            return client.call(client.request(code.number(), body.getBytes(UTF_8), fields));
        }
    }
}
