package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.testing.TestPorts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a delivered message says of itself, as RocketMQ's does, and members that use the VIP channel. */
@Execution(ExecutionMode.CONCURRENT)
class RemotingDeliveryTest {
    private static TestNode node;
    private static RemotingClients clients;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "messageDelayLevel=50ms 400ms", "listenPort=" + (TestPorts.pick() + 2));
        clients = new RemotingClients(node.namesrvAddress());
    }

    @AfterAll
    static void stop() {
        clients.close();
        node.close();
    }

    @Test
    void aDelayLevelFollowsTheSettingAndOneAboveTheLastIsTheLast() throws Exception {
        createTopic("delayed");
        List<MessageExt> received = RemotingClients.listen(clients.pushConsumer("delayed", "delayed", "*"));
        Message message = RemotingClients.message("delayed", "a");
        message.setDelayTimeLevel(18);

        clients.producer().send(message);

        soon().until(() -> !received.isEmpty());
        MessageExt delivered = received.get(0);
        assertThat(delivered.getStoreTimestamp() - delivered.getBornTimestamp()).isGreaterThanOrEqualTo(400);
        assertThat(delivered.getProperties())
                .containsAllEntriesOf(Map.of(
                        "DELAY",
                        "2",
                        "REAL_TOPIC",
                        "delayed",
                        "REAL_QID",
                        "0",
                        "CLUSTER",
                        "DefaultCluster",
                        "WAIT",
                        "true"));
    }

    @Test
    void aRetryAndADeadLetterNameTheirOriginalAndTheirLevel() throws Exception {
        createTopic("failing");
        List<MessageExt> attempts = new CopyOnWriteArrayList<>();
        DefaultMQPushConsumer consumer = clients.pushConsumer("failing", "failing", "*");
        consumer.setMaxReconsumeTimes(2);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            attempts.addAll(messages);
            return ConsumeConcurrentlyStatus.RECONSUME_LATER;
        });
        consumer.start();

        SendResult sent = clients.producer().send(RemotingClients.message("failing", "a"));

        MessageExt letter = RemotingClients.poll(
                        clients.assigned("reader", new MessageQueue("%DLQ%failing", "broker-a", 0)), 1)
                .get(0);
        assertThat(attempts)
                .extracting(each -> each.getProperty("ORIGIN_MESSAGE_ID"), MessageExt::getDelayTimeLevel)
                .containsExactly(tuple(null, 0), tuple(sent.getOffsetMsgId(), 2), tuple(sent.getOffsetMsgId(), 2));
        assertThat(letter.getProperties())
                .containsAllEntriesOf(
                        Map.of("ORIGIN_MESSAGE_ID", sent.getOffsetMsgId(), "DELAY", "0", "RETRY_TOPIC", "failing"));
        assertThat(sent.getTransactionId()).isEqualTo(sent.getMsgId());
    }

    @Test
    void aCommittedMessageShowsItsTransactionAndIsAnOrdinaryOneWhenSentOn() throws Exception {
        createTopic("committed");
        List<MessageExt> received = RemotingClients.listen(clients.pushConsumer("committed", "committed", "*"));
        SendResult sent = clients.transactional(
                        "bank",
                        message -> LocalTransactionState.COMMIT_MESSAGE,
                        message -> LocalTransactionState.COMMIT_MESSAGE)
                .sendMessageInTransaction(RemotingClients.message("committed", "a"), null);
        soon().until(() -> received.size() == 1);
        MessageExt delivered = received.get(0);

        clients.producer().send(delivered);

        assertThat(delivered.getTransactionId()).isEqualTo(sent.getMsgId());
        assertThat(delivered.getSysFlag()).isEqualTo(8);
        soon().until(() -> received.size() == 2);
        assertThat(received.get(1).getTransactionId()).isNull();
    }

    @Test
    void membersOnTheVipChannelThatReadDifferentTopicsEachGetAllOfTheirs() throws Exception {
        Map<String, List<MessageExt>> received = new HashMap<>();
        for (String topic : List.of("one", "two")) {
            Http.to(node)
                    .post("topics", "{'name': '" + topic + "', 'queues': 4}")
                    .expect(201);
            DefaultMQPushConsumer consumer = clients.pushConsumer("vip", topic, "*");
            consumer.setVipChannelEnabled(true);
            consumer.setPersistConsumerOffsetInterval(100);
            received.put(topic, RemotingClients.listen(consumer));
        }
        soon().until(() -> Http.to(node)
                        .get("groups/vip/members")
                        .json()
                        .findValues("standing")
                        .size()
                == 2);

        try (RawClient producer = new RawClient(node.brokerPort())) {
            for (int i = 0; i < 40; i++) {
                producer.send(i < 20 ? "one" : "two", i % 4, "m" + i);
            }
        }

        soon().untilAsserted(() -> received.forEach((topic, messages) ->
                assertThat(Set.copyOf(RemotingClients.bodies(messages))).hasSize(20)));
        soon().until(() -> Http.to(node).get("groups/vip/lag").text("/lag").equals("0"));
    }

    private static void createTopic(String name) {
        Http.to(node).post("topics", "{'name': '" + name + "', 'queues': 1}").expect(201);
    }
}
