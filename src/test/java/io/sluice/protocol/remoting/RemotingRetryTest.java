package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.bodies;
import static io.sluice.protocol.remoting.RemotingClients.listen;
import static io.sluice.protocol.remoting.RemotingClients.message;
import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retries, dead letters and delays, as RocketMQ's clients and operators see them. */
class RemotingRetryTest {
    private static final String LETTERS = "groups/billing/dead-letters";

    @TempDir
    private Path directory;

    private final List<MessageExt> received = new CopyOnWriteArrayList<>();
    private TestNode node;
    private RemotingClients clients;
    private DefaultMQProducer producer;
    private volatile boolean failing = true;

    @BeforeEach
    void start() throws Exception {
        node = TestNode.start(directory, "defaultTopicQueueNums=1");
        clients = new RemotingClients(node.namesrvAddress());
        producer = clients.producer();
        Http.to(node).post("topics", "{'name':'orders'}").expect(201);
    }

    @AfterEach
    void stop() {
        clients.close();
        node.close();
    }

    @Test
    void aFailedMessageIsRetriedThenListedAndResentToItsGroupAlone() throws Exception {
        List<MessageExt> others = listen(clients.pushConsumer("audit", "orders", "*"));
        consume(1, 1);
        Message large = message("orders", "compressed ".repeat(1000));
        large.setKeys("o-17");
        String id = producer.send(large).getMsgId();

        soon().until(() -> letters().get("total").asInt() == 1);
        assertThat(received).map(MessageExt::getReconsumeTimes).containsExactly(0, 1);
        JsonNode letter = Http.to(node).get(LETTERS + "/broker-a:0").expect(200).json();
        assertThat(letter).isEqualTo(letters().at("/items/0"));
        assertThat(Stream.of("/attempts", "/origin", "/message/topic", "/message/key", "/message/messageId"))
                .map(field -> letter.at(field).asText())
                .containsExactly("2", "broker-a:0:0", "orders", "o-17", id);

        failing = false;
        assertThat(Http.to(node)
                        .post(LETTERS + "/resend", "{'all':true,'topic':'orders'}")
                        .expect(200)
                        .text("/count"))
                .isEqualTo("1");

        soon().until(() -> received.size() == 3);
        assertThat(received)
                .allSatisfy(message -> assertThat(List.of(message.getTopic(), message.getMsgId()))
                        .containsExactly("orders", id));
        assertThat(bodies(received)).containsOnly("compressed ".repeat(1000));
        assertThat(received.get(2).getReconsumeTimes()).isZero();
        assertThat(letters().get("total").asInt()).isZero();
        assertThat(others).hasSize(1);
        assertThat(Http.to(node).get("audit").json().findValuesAsText("action")).contains("resend-dead-letters");
    }

    @Test
    void deadLettersArePagedSurviveARestartAndAreDiscardedOneByOne() throws Exception {
        consume(16, -1);
        producer.send(List.of(message("orders", "a"), message("orders", "b"), message("orders", "c")));
        soon().until(() -> letters().get("total").asInt() == 3);
        DefaultLitePullConsumer reader = clients.assigned("reader", new MessageQueue("%DLQ%billing", "broker-a", 0));
        assertThat(bodies(RemotingClients.poll(reader, 3))).containsExactlyInAnyOrder("a", "b", "c");
        clients.close();
        node.restart();
        Http http = Http.to(node);

        assertThat(http.get(LETTERS + "?limit=2").text("/nextCursor")).isEqualTo("broker-a:2");
        assertThat(http.get(LETTERS + "?cursor=broker-a:2").json().findValuesAsText("id"))
                .containsExactly("broker-a:2");
        http.post(LETTERS + "/discard", "{}").expectProblem(400, "INVALID_REQUEST");
        http.post(LETTERS + "/discard", "{'ids':['one']}").expectProblem(400, "INVALID_REQUEST");
        http.get("groups/nobody/dead-letters").expectProblem(404, "NO_SUCH_GROUP");
        JsonNode discarded = http.post(LETTERS + "/discard", "{'ids':['broker-a:1','broker-a:9','gone:0']}")
                .expect(200)
                .json();

        assertThat(discarded.get("count").asInt()).isOne();
        assertThat(discarded.get("stranded").asInt()).isZero();
        assertThat(discarded.get("unreachable").toString()).isEqualTo("[\"gone\"]");
        assertThat(discarded.get("passedOver")).isNotEmpty();
        http.get(LETTERS + "/broker-a:1").expectProblem(404, "NO_SUCH_MESSAGE");
        assertThat(letters().findValuesAsText("id")).containsExactly("broker-a:0", "broker-a:2");
    }

    @Test
    void anOrderlyConsumersPoisonMessageEndsInTheDeadLettersAndItsQueueGoesOn() throws Exception {
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "*");
        consumer.setMaxReconsumeTimes(2);
        consumer.setSuspendCurrentQueueTimeMillis(10);
        consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> {
            received.addAll(messages);
            return bodies(messages).contains("poison")
                    ? ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT
                    : ConsumeOrderlyStatus.SUCCESS;
        });
        producer.send(List.of(message("orders", "poison"), message("orders", "next")));
        consumer.start();

        soon().until(() -> bodies(received).contains("next"));

        assertThat(bodies(received)).containsExactly("poison", "poison", "poison", "next");
        assertThat(letters().findValuesAsText("body")).containsExactly("poison");
        assertThat(letters().findValuesAsText("topic")).containsExactly("orders");
    }

    @Test
    @SuppressWarnings("deprecation") // in 5.x, whose other kind of namespace is only a header
    void anOrderlyConsumersDeadLetterStaysInItsNamespace() throws Exception {
        Http http = Http.to(node);
        http.post("topics", "{'name':'dev%orders'}").expect(201);
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "*");
        consumer.unsubscribe("orders");
        consumer.setNamespace("dev");
        consumer.subscribe("orders", "*");
        consumer.setMaxReconsumeTimes(0);
        consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> {
            received.addAll(messages);
            return received.size() == 1
                    ? ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT
                    : ConsumeOrderlyStatus.SUCCESS;
        });
        producer.send(message("dev%orders", "again"));
        consumer.start();
        String letters = "groups/dev%25billing/dead-letters";
        soon().until(() ->
                !received.isEmpty() && http.get(letters).text("/total").equals("1"));

        assertThat(http.get(letters).text("/items/0/message/topic")).isEqualTo("dev%orders");
        http.post(letters + "/resend", "{'all':true}").expect(200);
        soon().until(() -> received.size() == 2);
        assertThat(received).map(MessageExt::getTopic).containsOnly("orders");
        http.get("groups/dev%25billing/subscriptions/orders").expect(404);
    }

    @Test
    void theFirstPopGoesOnFromWhatWasCommittedWhileRetriesWerePulled() throws Exception {
        producer.send(List.of(message("orders", "failed"), message("orders", "pulled"), message("orders", "new")));
        try (RawConsumer consumer = new RawConsumer(node, "billing", "one").join(1, "orders=*");
                RawConsumer popper = new RawConsumer(node, "billing", "two")) {
            consumer.sendBack(consumer.pull("orders", 0, 0).messages().get(0));
            Http.to(node).call("PATCH", "groups/billing", "{'mode':'shared'}").expect(200);
            soon().until(() -> consumer.pull("%RETRY%billing", 0, 0).bodies().contains("failed"));
            assertThat(consumer.commit("orders", 0, 2)).isZero();

            Frame popped = popper.call(200_050, "topic=orders", "maxMsgNums=32", "invisibleTime=30000");

            assertThat(bodies(MessageDecoder.decodes(popped.body().nioBuffer())))
                    .containsExactly("new");
        }
    }

    @Test
    void delayedMessagesOfEverySenderWaitThroughARestartAndComeOnceInOrder() throws Exception {
        long startMs = System.currentTimeMillis();
        Message level = message("orders", "level");
        level.setDelayTimeLevel(1);
        producer.send(level);
        long laterMs = System.currentTimeMillis() + 1500;
        String http = "{'body':'http','deliverAt':'%s'}".formatted(Instant.ofEpochMilli(laterMs + 1));
        assertThat(Http.to(node)
                        .post("topics/orders/messages", http)
                        .expect(200)
                        .text("/offset"))
                .isEqualTo("-1");
        try (SluiceClient sluice = SluiceClient.create(node.namesrvAddress())) {
            io.sluice.model.Message message = io.sluice.model.Message.to("orders");
            sluice.producer().sendAndAwait(message.body("sluice").deliverAt(Instant.ofEpochMilli(laterMs)));
            assertThat(sluice.producer()
                            .sendAndAwait(message.body("next year").delay(Duration.ofDays(365)))
                            .offset())
                    .isEqualTo(-1);
        }
        Http.to(node)
                .post("topics/orders/messages", "{'body':'x','delayMs':99999999999}")
                .expectProblem(400, "INVALID_MESSAGE");
        Http.to(node)
                .post("topics/orders/messages", "{'body':'x','deliverAt':'noon'}")
                .expectProblem(400, "INVALID_REQUEST");
        node.restart();

        List<MessageExt> arrived = listen(clients.pushConsumer("billing", "orders", "*"));
        soon().until(() -> arrived.size() == 3);

        List<MessageExt> stored = arrived.stream()
                .sorted(Comparator.comparingLong(MessageExt::getQueueOffset))
                .toList();
        assertThat(bodies(stored)).containsExactly("level", "sluice", "http");
        assertThat(stored.get(0).getStoreTimestamp()).isGreaterThanOrEqualTo(startMs + 1000);
        assertThat(stored.get(0).getDelayTimeLevel()).isOne();
        assertThat(stored.get(1).getStoreTimestamp()).isGreaterThanOrEqualTo(laterMs);
        assertThat(Http.to(node).get("/metrics").response().body()).contains("sluice_timers{broker=\"broker-a\"} 1.0");
    }

    @Test
    void aSendBackThatNamesNoMessageIsRefused() throws Exception {
        consume(0, 0);
        try (RawClient raw = new RawClient(node.brokerPort())) {
            for (long position : List.of(-1L, 0L, 5L, Long.MAX_VALUE)) {
                assertThat(raw.call(36, "group=billing", "offset=" + position).code())
                        .isEqualTo(22);
            }
        }
    }

    private void consume(int maxRetries, int level) throws MQClientException {
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "*");
        consumer.setMaxReconsumeTimes(maxRetries);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            received.addAll(messages);
            context.setDelayLevelWhenNextConsume(level);
            return failing ? ConsumeConcurrentlyStatus.RECONSUME_LATER : ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
        soon().until(() -> Http.to(node).get(LETTERS).status() == 200);
    }

    private JsonNode letters() {
        return Http.to(node).get(LETTERS).expect(200).json();
    }
}
