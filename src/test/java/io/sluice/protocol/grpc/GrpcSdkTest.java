package io.sluice.protocol.grpc;

import static io.sluice.testing.GrpcSdk.consume;
import static io.sluice.testing.GrpcSdk.draft;
import static io.sluice.testing.GrpcSdk.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.sluice.testing.GrpcSdk;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.consumer.FilterExpressionType;
import org.apache.rocketmq.client.apis.consumer.LiteSimpleConsumer;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.SendReceipt;
import org.apache.rocketmq.client.apis.producer.Transaction;
import org.apache.rocketmq.client.apis.producer.TransactionResolution;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** What applications do with the Java SDK, against one node. Each test has its own topic and group. */
class GrpcSdkTest {
    private static TestNode node;
    private static Http http;

    private GrpcSdk sdk;
    private String topic;
    private String group;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "transactionTimeOut=200", "transactionCheckInterval=200");
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void name(TestInfo test) {
        sdk = new GrpcSdk(node.namesrvAddress());
        topic = test.getTestMethod().orElseThrow().getName();
        group = "of-" + topic;
    }

    @AfterEach
    void closeClients() {
        sdk.close();
    }

    @Test
    void aFirstSendCreatesItsTopicAndAConsumerThatCameBeforeItMissesNothing() throws Exception {
        SimpleConsumer consumer =
                sdk.simple(group, topic, new FilterExpression("region = '华东'", FilterExpressionType.SQL92));
        Producer producer = sdk.producer(topic);
        http.get("topics/" + topic).expect(404);

        producer.send(draft(topic, "other").build());
        SendReceipt sent = producer.send(draft(topic, "héllo")
                .setTag("paid")
                .setKeys("o-17", "u-3")
                .addProperty("region", "华东")
                .build());

        MessageView read = consume(consumer, 1).get(0);
        assertThat(text(read)).isEqualTo("héllo");
        assertThat(read.getMessageId()).isEqualTo(sent.getMessageId());
        assertThat(read.getTag()).contains("paid");
        assertThat(read.getKeys()).containsExactly("o-17", "u-3");
        assertThat(read.getProperties()).isEqualTo(Map.of("region", "华东"));
        assertThat(http.get("topics/" + topic).text("/origin")).isEqualTo("automatic");
    }

    @Test
    void theSluiceClientAndTheSdkReadEachOther() throws Exception {
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            client.producer()
                    .send(Message.to(topic).key("k").property("n", "1").body("from Sluice"))
                    .await()
                    .indefinitely();
            sdk.producer()
                    .send(draft(topic, "from gRPC")
                            .setKeys("k")
                            .addProperty("n", "1")
                            .build());

            assertThat(consume(sdk.simple(group, topic), 2))
                    .allMatch(read -> read.getKeys().contains("k")
                            && read.getProperties().get("n").equals("1"))
                    .extracting(GrpcSdk::text)
                    .containsExactlyInAnyOrder("from Sluice", "from gRPC");
            List<String> streamed = new CopyOnWriteArrayList<>();
            client.consumer(group + "-2", ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                    .subscribe(topic)
                    .handleBlocking(delivery -> streamed.add(new String(delivery.body(), UTF_8)));
            await().untilAsserted(() -> assertThat(streamed).containsExactlyInAnyOrder("from Sluice", "from gRPC"));
        }
    }

    @Test
    void aPushConsumersFailureIsRetriedAndEndsAsADeadLetter() throws Exception {
        http.post("groups", "{'name':'%s','retries':2,'retryDelaysMs':[10]}".formatted(group))
                .expect(201);
        sdk.producer().send(draft(topic, "poison").build());
        List<Integer> attempts = new CopyOnWriteArrayList<>();

        sdk.push(group, topic, message -> {
            attempts.add(message.getDeliveryAttempt());
            return ConsumeResult.FAILURE;
        });

        assertThat(consume(sdk.simple(group + "-dead", "%DLQ%" + group), 1))
                .extracting(GrpcSdk::text)
                .containsExactly("poison");
        assertThat(attempts).containsExactly(1, 2, 3);
    }

    @Test
    void aFifoPushConsumerKeepsEachMessageGroupInOrderThroughAFailureAndAGivingUp() throws Exception {
        http.post("groups", "{'name':'%s','fifo':true,'retries':1,'retryDelaysMs':[10]}".formatted(group))
                .expect(201);
        Producer producer = sdk.producer();
        for (String body : List.of("a0", "b0", "a1", "b1", "a2", "b2")) {
            producer.send(
                    draft(topic, body).setMessageGroup(body.substring(0, 1)).build());
        }
        List<String> calls = new CopyOnWriteArrayList<>();

        sdk.push(group, topic, message -> {
            calls.add(text(message));
            boolean fails =
                    text(message).equals("b1") || (text(message).equals("a1") && message.getDeliveryAttempt() == 1);
            return fails ? ConsumeResult.FAILURE : ConsumeResult.SUCCESS;
        });

        await().until(() -> calls.containsAll(List.of("a2", "b2")));
        assertThat(calls).filteredOn(body -> body.startsWith("a")).containsExactly("a0", "a1", "a1", "a2");
        assertThat(calls).filteredOn(body -> body.startsWith("b")).containsExactly("b0", "b1", "b1", "b2");
        assertThat(consume(sdk.simple(group + "-dead", "%DLQ%" + group), 1))
                .extracting(GrpcSdk::text)
                .containsExactly("b1");
    }

    @Test
    void onlyCommittedTransactionsAreDeliveredAndUndecidedOnesAreChecked() throws Exception {
        Set<String> checked = ConcurrentHashMap.newKeySet();
        Producer producer = sdk.producer(
                message -> {
                    checked.add(text(message));
                    return switch (text(message)) {
                        case "kept" -> TransactionResolution.COMMIT;
                        case "dropped" -> TransactionResolution.ROLLBACK;
                        default -> TransactionResolution.UNKNOWN;
                    };
                },
                topic);
        Transaction committed = producer.beginTransaction();
        Transaction rolledBack = producer.beginTransaction();
        producer.send(draft(topic, "committed").build(), committed);
        producer.send(draft(topic, "rolled back").build(), rolledBack);
        producer.send(draft(topic, "kept").build(), producer.beginTransaction());
        producer.send(draft(topic, "dropped").build(), producer.beginTransaction());
        committed.commit();
        rolledBack.rollback();

        await().until(() -> checked.containsAll(List.of("kept", "dropped"))
                && node.broker().store().transactions().all().findAny().isEmpty());
        SimpleConsumer consumer = sdk.simple(group, topic);
        assertThat(consume(consumer, 2)).extracting(GrpcSdk::text).containsExactlyInAnyOrder("committed", "kept");
        assertThat(consumer.receive(1, Duration.ofMinutes(1))).isEmpty();
        assertThatThrownBy(rolledBack::commit).hasMessageContaining("has been rolled back already");
    }

    @Test
    void aDelayedMessageWaitsAndARecalledOneNeverComes() throws Exception {
        Producer producer = sdk.producer();
        producer.send(draft(topic, "at once").build());
        SimpleConsumer consumer = sdk.simple(group, topic);
        long dueMs = System.currentTimeMillis() + 3000;
        SendReceipt recalled = producer.send(
                draft(topic, "recalled").setDeliveryTimestamp(dueMs).build());
        producer.send(draft(topic, "later").setDeliveryTimestamp(dueMs + 1).build());

        producer.recallMessage(topic, recalled.getRecallHandle());

        List<MessageView> read = consume(consumer, 2);
        assertThat(System.currentTimeMillis()).isGreaterThan(dueMs);
        assertThat(read).extracting(GrpcSdk::text).containsExactly("at once", "later");
        assertThat(read.get(1).getDeliveryTimestamp()).contains(dueMs + 1);
        assertThat(consumer.receive(1, Duration.ofMinutes(1))).isEmpty();
    }

    @Test
    void aFirstSendWithAPriorityMakesAPriorityTopicWhichRefusesOtherMessages() throws Exception {
        Producer producer = sdk.producer();
        for (int priority : List.of(1, 99, 0, 2)) {
            producer.send(draft(topic, "p" + priority).setPriority(priority).build());
        }

        assertThat(consume(sdk.simple(group, topic), 4))
                .extracting(read -> read.getPriority().orElseThrow())
                .containsExactly(99, 2, 1, 0);
        assertThatThrownBy(() -> producer.send(draft(topic, "plain").build()))
                .hasMessageContainingAll(
                        "40014", "Not stored: The topic '" + topic + "' has the message type PRIORITY");
    }

    @Test
    void aLiteTopicKeepsItsMessagesForAMemberThatSubscribesLater() throws Exception {
        Producer producer = sdk.producer();
        for (String body : List.of("a0", "b0", "a1", "b1")) {
            producer.send(draft(topic, body).setLiteTopic(body.substring(0, 1)).build());
        }
        LiteSimpleConsumer consumer = sdk.keep(GrpcSdk.PROVIDER
                .newLiteSimpleConsumerBuilder()
                .setClientConfiguration(sdk.configuration())
                .setConsumerGroup(group)
                .bindTopic(topic)
                .setAwaitDuration(Duration.ofSeconds(10))
                .build());
        List<String> read = new ArrayList<>();

        for (String child : List.of("b", "a")) {
            consumer.subscribeLite(child);
            for (int i = 0; i < 2; i++) {
                MessageView message =
                        consumer.receive(32, Duration.ofMinutes(1)).get(0);
                assertThat(message.getLiteTopic()).contains(child);
                read.add(text(message));
                consumer.ack(message);
            }
        }

        assertThat(read).containsExactly("b0", "b1", "a0", "a1");
    }

    @Test
    void everyMemberOfABroadcastGroupGetsEveryMessage() throws Exception {
        http.post("groups", "{'name':'%s','mode':'broadcast'}".formatted(group)).expect(201);
        List<String> pushed = new CopyOnWriteArrayList<>();
        sdk.push(group, topic, message -> {
            pushed.add(text(message));
            return ConsumeResult.SUCCESS;
        });
        SimpleConsumer first = sdk.simple(group, topic);
        SimpleConsumer second = sdk.simple(group, topic);
        Producer producer = sdk.producer();

        for (String body : List.of("1", "2", "3")) {
            producer.send(draft(topic, body).build());
        }

        for (SimpleConsumer member : List.of(first, second)) {
            assertThat(consume(member, 3)).extracting(GrpcSdk::text).containsExactlyInAnyOrder("1", "2", "3");
        }
        await().untilAsserted(() -> assertThat(pushed).containsExactlyInAnyOrder("1", "2", "3"));
    }

    @Test
    void manyLargeSendsAtOnceAllArrive() throws Exception {
        byte[] body = new byte[3 << 20];
        new Random(1).nextBytes(body);
        Producer producer = sdk.producer();
        org.apache.rocketmq.client.apis.message.Message large =
                draft(topic, "replaced").setBody(body).build();

        List<CompletableFuture<SendReceipt>> sends =
                Stream.generate(() -> producer.sendAsync(large)).limit(24).toList();

        sends.forEach(CompletableFuture::join);
        assertThat(consume(sdk.simple(group, topic), 2))
                .allMatch(read -> read.getBody().equals(ByteBuffer.wrap(body)));
    }
}
