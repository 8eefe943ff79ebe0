package io.sluice.protocol.remoting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.header.ExtraInfoUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PopTest {
    private static TestNode node;
    private static RemotingClients clients;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        clients = new RemotingClients(node.namesrvAddress());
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
        assumeTrue(RemotingClients.leaveQueuesToBroker(consumer));
        List<MessageExt> received = RemotingClients.listen(consumer);

        for (String mode : List.of("PULL", "POP", "PULL")) {
            setMode("billing", mode);
            received.clear();
            RemotingClients.soon().until(() -> {
                http.post("topics/orders/batches", "{'messages':[{'body':'a','tag':'paid','key':'k'},{'body':'b'}]}")
                        .expect(200);
                return received.stream().anyMatch(each -> (each.getProperty("POP_CK") != null) == mode.equals("POP"));
            });
            assertThat(received)
                    .allSatisfy(each -> assertThat(List.of(each.getTopic(), each.getTags(), each.getKeys()))
                            .containsExactly("orders", "paid", "k"));
            if (mode.equals("POP")) {
                assertThat(http.get("groups/billing").text("/mode")).isEqualTo("shared");
                RemotingClients.soon()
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
            assertThat(pop(client, "invisibleTime=5", "expType=SQL92", "exp=a >")
                            .remark())
                    .contains("at character 4");
            assertThat(client.call(200_051, "consumerGroup=raw", "extraInfo=1 2")
                            .remark())
                    .contains("not the handle");
        }
    }

    @ParameterizedTest(name = "sent {0} hours ago")
    @CsvSource({"0, 0 1 2", "5, 0 1 1"})
    void aMessageThatKeepsFailingIsADeadLetterWhateverTheClientWouldDo(int ageHours, String shown) throws Exception {
        String name = "failing" + ageHours;
        http.post("topics", "{'name':'" + name + "','queues':1}").expect(201);
        setMode(name, "POP");
        DefaultMQPushConsumer consumer = clients.pushConsumer(name, name, "*");
        RemotingClients.leaveQueuesToBroker(consumer);
        consumer.setMaxReconsumeTimes(2);

        Field levels = DefaultMQPushConsumerImpl.class.getDeclaredField("popDelayLevel");
        levels.setAccessible(true);
        Field inner = DefaultMQPushConsumer.class.getDeclaredField("defaultMQPushConsumerImpl");
        inner.setAccessible(true);
        int[] backoffSeconds = (int[]) levels.get(inner.get(consumer));
        Arrays.setAll(backoffSeconds, level -> level < backoffSeconds.length - 1 ? level : 7200);

        List<String> counts = new CopyOnWriteArrayList<>();
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            counts.add(Integer.toString(messages.get(0).getReconsumeTimes()));
            return ConsumeConcurrentlyStatus.RECONSUME_LATER;
        });

        consumer.start();
        try (RawClient client = new RawClient(node.brokerPort())) {
            long bornMs = System.currentTimeMillis() - ageHours * 3_600_000L;
            client.call(client.request(310, new byte[1], "b=" + name, "e=0", "g=" + bornMs));
        }

        RemotingClients.soon()
                .until(() -> http.get("groups/" + name + "/dead-letters")
                        .text("/total")
                        .equals("1"));
        assertThat(String.join(" ", counts)).isEqualTo(shown);
    }

    @Test
    void aHandleThatTheClientBuildsAcknowledgesItsMessage() throws Exception {
        try (RawClient client = new RawClient(node.brokerPort())) {
            client.putTopic("built", 1, 1, 6);
            setMode("built", "POP");
            Frame crowded = client.sendRequest("built", 0, "a".getBytes(UTF_8));
            crowded.fields().put("i", "p\1" + "x".repeat(32_740));
            assertThat(client.call(crowded).code()).isZero();

            Frame popped = client.call(
                    200_050,
                    "consumerGroup=built",
                    "topic=built",
                    "maxMsgNums=32",
                    "invisibleTime=60000",
                    "pollTime=20000");
            assertThat(only(popped).getProperty("POP_CK"))
                    .as("there is no room for it")
                    .isNull();
            Frame extended = client.call(
                    200_053, "consumerGroup=built", "topic=built", "invisibleTime=60000", handleFrom(popped));

            assertThat(client.call(200_051, "consumerGroup=built", "topic=built", handleFrom(extended))
                            .code())
                    .isZero();
            assertThat(http.get("groups/built/lag").text("/lag")).isEqualTo("0");
        }
    }

    @Test
    void membersWithDifferentTagsEachGetTheirOwnAndDropNone() throws Exception {
        http.post("topics", "{'name':'tagged','queues':1}").expect(201);
        setMode("tagged", "POP");
        Map<String, List<MessageExt>> received = new HashMap<>();
        for (String tag : List.of("a", "b")) {
            DefaultMQPushConsumer consumer = clients.pushConsumer("tagged", "tagged", tag);
            RemotingClients.leaveQueuesToBroker(consumer);
            received.put(tag, RemotingClients.listen(consumer));
        }
        RemotingClients.soon()
                .until(() -> http.get("groups/tagged/members")
                                .json()
                                .findValues("standing")
                                .size()
                        == 2);

        try (RawClient client = new RawClient(node.brokerPort())) {
            for (int i = 0; i < 10; i++) {
                client.sendTagged("tagged", 0, "a", "b", "c");
            }
        }

        RemotingClients.soon()
                .untilAsserted(() -> received.forEach((tag, messages) ->
                        assertThat(RemotingClients.bodies(messages)).isEqualTo(Collections.nCopies(10, tag))));
        RemotingClients.soon()
                .until(() -> http.get("groups/tagged/lag").text("/lag").equals("0"));
    }

    /** As the client builds one for the first message of queue 0. */
    private static String handleFrom(Frame response) {
        Fields fields = response.fields();
        return "extraInfo="
                + ExtraInfoUtil.buildExtraInfo(
                        0,
                        Long.parseLong(fields.find("popTime")),
                        Long.parseLong(fields.find("invisibleTime")),
                        Integer.parseInt(fields.find("reviveQid")),
                        "built",
                        "broker-a",
                        0,
                        0);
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
                    code,
                    "consumerGroup=raw",
                    "topic=raw",
                    "invisibleTime=0",
                    "extraInfo=" + message.getProperty("POP_CK"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MessageExt only(Frame response) {
        List<MessageExt> messages = MessageDecoder.decodes(response.body().nioBuffer());
        assertThat(RemotingClients.bodies(messages)).containsExactly("a");
        return messages.get(0);
    }
}
