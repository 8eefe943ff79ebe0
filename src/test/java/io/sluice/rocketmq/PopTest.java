package io.sluice.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PopTest {
    private static TestNode node;
    private static StockClients clients;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        clients = new StockClients(node.namesrvAddress());
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        clients.close();
        node.close();
    }

    @Test
    void aPushConsumerFollowsTheModeFromPullToPopAndBack() throws Exception {
        http.post("topics", "{'name':'orders','queues':2}").expect(201);
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "paid");
        assumeTrue(StockClients.leaveQueuesToBroker(consumer));
        List<MessageExt> received = StockClients.listen(consumer);

        for (String mode : List.of("PULL", "POP", "PULL")) {
            setMode("billing", mode);
            received.clear();
            StockClients.soon().until(() -> {
                http.post("topics/orders/batches", "{'messages':[{'body':'a','tag':'paid','key':'k'},{'body':'b'}]}")
                        .expect(200);
                return received.stream().anyMatch(each -> (each.getProperty("POP_CK") != null) == mode.equals("POP"));
            });
            assertThat(received)
                    .allSatisfy(each -> assertThat(List.of(each.getTopic(), each.getTags(), each.getKeys()))
                            .containsExactly("orders", "paid", "k"));
            if (mode.equals("POP")) {
                assertThat(http.get("groups/billing").text("/mode")).isEqualTo("shared");
                StockClients.soon()
                        .until(() -> http.get("groups/billing/lag").text("/lag").equals("0"));
            }
        }
    }

    @Test
    void aHandleExtendsAndAcknowledgesItsMessageOnceAndMistakesAreNamed() throws Exception {
        try (RawClient client = new RawClient(node.brokerPort())) {
            client.putTopic("raw", 1, 1, 6);
            http.post("groups", "{'name':'raw'}").expect(201);
            client.send("raw", 0, "a");
            assertThat(pop(client, "invisibleTime=60000").remark()).contains("not in shared mode");
            setMode("raw", "POP");

            MessageExt first = only(pop(client, "invisibleTime=60000", "pollTime=20000"));
            assertThat(pop(client, "invisibleTime=60000", "pollTime=20").code()).isEqualTo(210);
            assertThat(settle(client, 200_053, first).code()).isZero();
            MessageExt second = only(pop(client, "invisibleTime=60000", "pollTime=20000"));

            assertThat(second.getReconsumeTimes()).isEqualTo(1);
            assertThat(Stream.of(first, second, second)
                            .map(each -> settle(client, 200_051, each).code()))
                    .containsExactly(208, 0, 208);
            assertThat(pop(client, "invisibleTime=0").remark()).contains("out of range");
            assertThat(pop(client, "invisibleTime=5", "order=true").remark()).contains("cannot ask for order");
            assertThat(pop(client, "invisibleTime=5", "expType=SQL92", "exp=a >")
                            .remark())
                    .contains("at character 4");
            assertThat(client.call(200_051, "consumerGroup=raw", "extraInfo=1 2")
                            .remark())
                    .contains("not the handle");
        }
    }

    private static void setMode(String group, String mode) throws IOException {
        try (RawClient client = new RawClient(node.brokerPort())) {
            String body = "{\"topic\":\"any\",\"consumerGroup\":\"%s\",\"mode\":\"%s\"}".formatted(group, mode);
            assertThat(client.call(client.request(401, body.getBytes(UTF_8))).code())
                    .isZero();
        }
    }

    private static Frame pop(RawClient client, String... more) throws IOException {
        Stream<String> always =
                Stream.of("consumerGroup=raw", "topic=raw", "queueId=-1", "maxMsgNums=32", "initMode=0");
        return client.call(200_050, Stream.concat(always, Stream.of(more)).toArray(String[]::new));
    }

    private static Frame settle(RawClient client, int code, MessageExt message) {
        try {
            return client.call(
                    code, "consumerGroup=raw", "invisibleTime=0", "extraInfo=" + message.getProperty("POP_CK"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MessageExt only(Frame response) {
        List<MessageExt> messages = MessageDecoder.decodes(response.body().nioBuffer());
        assertThat(StockClients.bodies(messages)).containsExactly("a");
        return messages.get(0);
    }
}
