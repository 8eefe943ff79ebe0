package io.sluice.protocol.remoting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.RequestCallback;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.awaitility.core.ConditionFactory;

/** RocketMQ's own clients, through only those calls that 4.9.4 and 5.3.3 share. Each has its own connections. */
public final class RemotingClients implements AutoCloseable {
    private final String namesrv;
    private final Deque<Runnable> shutdowns = new ArrayDeque<>();

    public RemotingClients(String namesrv) {
        this.namesrv = namesrv;
    }

    public static ConditionFactory soon() {
        return await().pollInSameThread().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(45));
    }

    public static Message message(String topic, String body) {
        return new Message(topic, body.getBytes(UTF_8));
    }

    public static List<String> bodies(List<MessageExt> messages) {
        return messages.stream()
                .map(message -> new String(message.getBody(), UTF_8))
                .toList();
    }

    public DefaultMQProducer producer() throws MQClientException {
        return start(new DefaultMQProducer("shop"));
    }

    /** {@code work} does a transaction's work, and {@code checker} is asked about those that it leaves open. */
    public TransactionMQProducer transactional(
            String group,
            Function<Message, LocalTransactionState> work,
            Function<MessageExt, LocalTransactionState> checker)
            throws MQClientException {
        TransactionMQProducer producer = new TransactionMQProducer(group);
        producer.setTransactionListener(new TransactionListener() {
            @Override
            public LocalTransactionState executeLocalTransaction(Message message, Object argument) {
                return work.apply(message);
            }

            @Override
            public LocalTransactionState checkLocalTransaction(MessageExt message) {
                return checker.apply(message);
            }
        });
        return start(producer);
    }

    <T extends DefaultMQProducer> T start(T producer) throws MQClientException {
        connect(producer);
        producer.setSendMsgTimeout(20_000);
        shutdowns.push(producer::shutdown);
        producer.start();
        return producer;
    }

    /** Returns the reply's body. In 5.3.3, only the forms with a callback wait for it. */
    public String request(DefaultMQProducer producer, MessageQueue queue, String body) throws Exception {
        CompletableFuture<Message> reply = new CompletableFuture<>();
        producer.request(
                message(queue.getTopic(), body),
                queue,
                new RequestCallback() {
                    @Override
                    public void onSuccess(Message message) {
                        if (message != null) {
                            reply.complete(message);
                        }
                    }

                    @Override
                    public void onException(Throwable failure) {
                        reply.completeExceptionally(failure);
                    }
                },
                30_000);
        return new String(reply.get(30, TimeUnit.SECONDS).getBody(), UTF_8);
    }

    /** Subscribed, but not started. */
    public DefaultMQPushConsumer pushConsumer(String group, String topic, String tags) throws MQClientException {
        return subscribed(new DefaultMQPushConsumer(group), topic, tags);
    }

    /** The same, for one that reports to the trace topic. */
    DefaultMQPushConsumer tracedConsumer(String group, String topic) throws MQClientException {
        return subscribed(new DefaultMQPushConsumer(group, true, null), topic, "*");
    }

    DefaultMQPushConsumer subscribed(DefaultMQPushConsumer consumer, String topic, String tags)
            throws MQClientException {
        connect(consumer);
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.setAwaitTerminationMillisWhenShutdown(5000);
        consumer.subscribe(topic, tags);
        shutdowns.push(consumer::shutdown);
        return consumer;
    }

    /** Makes it ask brokers what to read, and so pop if they say so. Returns false for 4.9.4, which cannot. */
    public static boolean leaveQueuesToBroker(DefaultMQPushConsumer consumer) throws ReflectiveOperationException {
        try {
            DefaultMQPushConsumer.class
                    .getMethod("setClientRebalance", boolean.class)
                    .invoke(consumer, false);
            DefaultMQPushConsumer.class
                    .getMethod("setPopInvisibleTime", long.class)
                    .invoke(consumer, 5000L);
            return true;
        } catch (NoSuchMethodException e) {
            return false;
        }
    }

    /** The type of that setting is in another package in each version. */
    static void broadcast(DefaultMQPushConsumer consumer) throws ReflectiveOperationException {
        Class<?> model =
                DefaultMQPushConsumer.class.getMethod("getMessageModel").getReturnType();
        DefaultMQPushConsumer.class
                .getMethod("setMessageModel", model)
                .invoke(consumer, model.getField("BROADCASTING").get(null));
    }

    /** Starts the consumer, and returns the list that it fills. */
    public static List<MessageExt> listen(DefaultMQPushConsumer consumer) throws MQClientException {
        List<MessageExt> received = new CopyOnWriteArrayList<>();
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            received.addAll(messages);
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
        return received;
    }

    DefaultLitePullConsumer assigned(String group, MessageQueue queue) throws MQClientException {
        DefaultLitePullConsumer consumer = litePull(group);
        consumer.start();
        consumer.assign(List.of(queue));
        return consumer;
    }

    /** Not started. */
    DefaultLitePullConsumer litePull(String group) {
        DefaultLitePullConsumer consumer = connect(new DefaultLitePullConsumer(group));
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.setAutoCommit(false);
        shutdowns.push(consumer::shutdown);
        return consumer;
    }

    static List<MessageExt> poll(DefaultLitePullConsumer consumer, int count) {
        List<MessageExt> messages = new ArrayList<>();
        soon().until(() -> {
            messages.addAll(consumer.poll(50));
            return messages.size() >= count;
        });
        return messages;
    }

    @Override
    public void close() {
        shutdowns.forEach(Runnable::run);
    }

    private <T extends ClientConfig> T connect(T client) {
        client.setNamesrvAddr(namesrv);
        client.setInstanceName(UUID.randomUUID().toString());
        client.setPollNameServerInterval(300);
        client.setHeartbeatBrokerInterval(500);
        return client;
    }
}
