package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.bodies;
import static io.sluice.protocol.remoting.RemotingClients.listen;
import static io.sluice.protocol.remoting.RemotingClients.message;
import static io.sluice.protocol.remoting.RemotingClients.poll;
import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemotingConsumerTest {
    private TestNode node;
    private RemotingClients clients;
    private DefaultMQProducer producer;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        node = TestNode.start(directory);
        try (RawClient admin = new RawClient(node.brokerPort())) {
            admin.putTopic("orders", 2, 2, 6);
        }
        clients = new RemotingClients(node.namesrvAddress());
        producer = clients.producer();
    }

    @AfterEach
    void stop() {
        clients.close();
        node.close();
    }

    @Test
    void aPushConsumerGetsItsTagsFromTheBacklogAndLive() throws Exception {
        sendTagged("paid", "created", "PAID");
        List<MessageExt> received = listen(clients.pushConsumer("billing", "orders", "paid || refunded"));
        soon().until(() -> received.size() == 1);

        sendTagged("created", "refunded");

        soon().untilAsserted(() -> assertThat(bodies(received)).containsExactly("paid", "refunded"));
    }

    @Test
    @SuppressWarnings("deprecation") // 4.9.4 has only commitSync
    void committedOffsetsSurviveARestartOfTheNode() throws Exception {
        send(0, "a", "b");
        DefaultLitePullConsumer first = clients.assigned("billing", queue(0));
        poll(first, 2);
        first.commitSync();
        send(0, "c");
        poll(first, 1);
        first.shutdown();
        try (RawClient raw = new RawClient(node.brokerPort())) {
            soon().until(() -> "2"
                    .equals(raw.call(14, "consumerGroup=billing", "topic=orders", "queueId=0")
                            .fields()
                            .find("offset")));
        }

        node.restart();

        assertThat(bodies(poll(clients.assigned("billing", queue(0)), 1))).containsExactly("c");
    }

    @Test
    void anOrderlyConsumerLocksItsQueuesAndKeepsTheirOrder() throws Exception {
        String[] sent = IntStream.range(0, 100).mapToObj(Integer::toString).toArray(String[]::new);
        send(1, sent);
        List<MessageExt> received = new CopyOnWriteArrayList<>();
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "*");
        consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> {
            received.addAll(messages);
            return ConsumeOrderlyStatus.SUCCESS;
        });

        consumer.start();

        soon().untilAsserted(() -> assertThat(bodies(received)).containsExactly(sent));
    }

    @Test
    void membersShareTheQueuesAndTakeOverWhenOneLeaves() throws Exception {
        DefaultMQPushConsumer staying = clients.pushConsumer("billing", "orders", "*");
        DefaultMQPushConsumer leaving = clients.pushConsumer("billing", "orders", "*");
        List<MessageExt> received = listen(staying);
        listen(leaving);
        soon().until(() -> queueCount(staying) == 1 && queueCount(leaving) == 1);

        leaving.shutdown();
        soon().until(() -> queueCount(staying) == 2);
        send(0, "a");
        send(1, "b");

        soon().untilAsserted(() -> assertThat(bodies(received)).contains("a", "b"));
    }

    @Test
    void aGroupThatSubscribedBeforeItsTopicExistedMissesNothing() throws Exception {
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "invoices", "*");
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_LAST_OFFSET);
        List<MessageExt> received = listen(consumer);

        producer.send(message("invoices", "first"));

        soon().untilAsserted(() -> assertThat(bodies(received)).containsExactly("first"));
    }

    @Test
    void aLitePullSubscriberThatAsksForTheFirstOffsetGetsTheBacklog() throws Exception {
        send(0, "a", "b");
        long sentAtMs = System.currentTimeMillis();
        soon().until(() -> System.currentTimeMillis() > sentAtMs);
        DefaultLitePullConsumer consumer = clients.litePull("billing");
        consumer.subscribe("orders", "*");
        consumer.start();

        assertThat(bodies(poll(consumer, 2))).containsExactly("a", "b");
    }

    @Test
    void aRunningConsumerMissesNothingOfATopicThatIsMadeAgain() throws Exception {
        send(0, "old 1", "old 2");
        DefaultLitePullConsumer consumer = clients.assigned("billing", queue(0));
        poll(consumer, 2);

        Http.to(node).call("DELETE", "/api/v1/topics/orders?force=true", "").expect(204);
        producer.send(List.of(message("orders", "a"), message("orders", "b"), message("orders", "c")), queue(0));

        assertThat(bodies(poll(consumer, 3))).containsExactly("a", "b", "c");
    }

    /** The broker refuses to take the message back, so the client tries it again by itself. */
    @Test
    void aMessageThatTheListenerFailsIsNotLost() throws Exception {
        send(0, "flaky");
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            attempts.add(messages.get(0).getReconsumeTimes());
            return attempts.size() == 1
                    ? ConsumeConcurrentlyStatus.RECONSUME_LATER
                    : ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });

        consumer.start();

        soon().untilAsserted(() -> assertThat(attempts).containsExactly(0, 1));
    }

    @SuppressWarnings("deprecation")
    private static long queueCount(DefaultMQPushConsumer consumer) {
        return consumer.getDefaultMQPushConsumerImpl().getRebalanceImpl().getProcessQueueTable().keySet().stream()
                .filter(queue -> queue.getTopic().equals("orders"))
                .count();
    }

    private void sendTagged(String... tags) throws Exception {
        for (String tag : tags) {
            Message message = message("orders", tag);
            message.setTags(tag);
            producer.send(message, queue(0));
        }
    }

    private void send(int queue, String... bodies) throws Exception {
        for (String body : bodies) {
            producer.send(message("orders", body), queue(queue));
        }
    }

    private static MessageQueue queue(int number) {
        return new MessageQueue("orders", "broker-a", number);
    }
}
