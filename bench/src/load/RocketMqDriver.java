package load;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.message.MessageRequestMode;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;

/**
 * RocketMQ's stock client, sending one message per request. {@code --set} takes serialize (ROCKETMQ or JSON),
 * queueType (SimpleCQ or BatchCQ), batchBytes, pullBatchSize and consumeThreads, and these:
 *
 * <ul>
 *   <li>unwanted=N follows each message with N under another tag, which the consumer filters out.
 *   <li>delayMs=N has each message delivered that much later.
 *   <li>consumer=pop reads under leases, and acknowledges each message. It needs serialize=JSON.
 * </ul>
 */
public class RocketMqDriver implements Driver {
    static final int TIMEOUT_MILLIS = 15_000;
    private static final int REGISTRATION_MILLIS = 45_000;
    private static final String WANTED = "wanted";
    private static final int MAX_POP_MESSAGES = 32;

    /** The same client with autoBatch, writing to BatchCQ topics, which store a batch as one record. */
    public static final class Batching extends RocketMqDriver {
        public Batching(Settings settings) throws MQClientException {
            super(settings, settings.lingerMillis() > 0);
        }
    }

    private final Settings settings;
    private final String queueType;
    private final int unwanted;
    private final long delayMs;
    protected final DefaultMQProducer producer;
    protected final Map<String, List<MessageQueue>> routes = new HashMap<>();

    public RocketMqDriver(Settings settings) throws MQClientException {
        this(settings, false);
    }

    private RocketMqDriver(Settings settings, boolean batching) throws MQClientException {
        this.settings = settings;
        queueType = setting("queueType", batching ? "BatchCQ" : "SimpleCQ");
        unwanted = Integer.parseInt(setting("unwanted", "0"));
        delayMs = Long.parseLong(setting("delayMs", "0"));
        // A client with no name server address asks a public address server for one.
        System.setProperty(MixAll.NAMESRV_ADDR_PROPERTY, settings.server());
        System.setProperty("rocketmq.serialize.type", setting("serialize", "ROCKETMQ"));
        producer = new DefaultMQProducer("load-producer");
        producer.setNamesrvAddr(settings.server());
        producer.setSendMsgTimeout(TIMEOUT_MILLIS);
        producer.setCompressMsgBodyOverHowmuch(Integer.MAX_VALUE);
        if (batching) {
            producer.setAutoBatch(true);
            producer.batchMaxDelayMs(settings.lingerMillis());
            producer.batchMaxBytes(Integer.parseInt(setting("batchBytes", "262144")));
            producer.totalBatchMaxBytes(256 << 20);
        }
        producer.start();
    }

    private String setting(String key, String fallback) {
        return settings.extra().getOrDefault(key, fallback);
    }

    /** Shares each topic's queues among all the masters. */
    @Override
    public void createTopics(List<String> topics, int queues) throws Exception {
        MQClientAPIImpl api = api();
        List<String> masters = awaitMasters(api);
        int share = (queues + masters.size() - 1) / masters.size();
        for (String topic : topics) {
            TopicConfig config = new TopicConfig(topic, share, share);
            if (!queueType.equals("SimpleCQ")) {
                config.setAttributes(Map.of("+queue.type", queueType));
            }
            for (String master : masters) {
                api.createTopic(master, producer.getCreateTopicKey(), config, TIMEOUT_MILLIS);
            }
        }
        for (String topic : topics) {
            routes.put(topic, awaitRoute(topic, share * masters.size()));
        }
    }

    void createGroup(String group) throws Exception {
        SubscriptionGroupConfig config = new SubscriptionGroupConfig();
        config.setGroupName(group);
        for (String master : awaitMasters(api())) {
            api().createSubscriptionGroup(master, config, TIMEOUT_MILLIS);
        }
    }

    @SuppressWarnings("deprecation") // the supported route, the admin tool, starts a second client
    private MQClientAPIImpl api() {
        return producer.getDefaultMQProducerImpl().getMqClientFactory().getMQClientAPIImpl();
    }

    /** RocketMQ's broker can say that it has started before the name server lists it. */
    private List<String> awaitMasters(MQClientAPIImpl api) throws Exception {
        for (int waited = 0; waited < REGISTRATION_MILLIS; waited += 50) {
            List<String> masters = api.getBrokerClusterInfo(TIMEOUT_MILLIS).getBrokerAddrTable().values().stream()
                    .map(broker -> broker.getBrokerAddrs().get(MixAll.MASTER_ID))
                    .filter(Objects::nonNull)
                    .toList();
            if (!masters.isEmpty()) {
                return masters;
            }
            Thread.sleep(50);
        }
        throw new IllegalArgumentException("the name server at " + settings.server() + " knows no master broker");
    }

    private List<MessageQueue> awaitRoute(String topic, int queues) throws Exception {
        MQClientException failure = null;
        for (int waited = 0; waited < TIMEOUT_MILLIS; waited += 50) {
            try {
                List<MessageQueue> route = producer.fetchPublishMessageQueues(topic);
                if (route.size() == queues) {
                    return route;
                }
            } catch (MQClientException notYet) {
                failure = notYet;
            }
            Thread.sleep(50);
        }
        throw new IllegalStateException("no complete route to " + topic, failure);
    }

    @Override
    public void send(String topic, int queue, byte[] body, Consumer<Throwable> done) throws Exception {
        Message message = unwanted == 0 ? new Message(topic, body) : new Message(topic, WANTED, body);
        if (delayMs > 0) {
            message.setDeliverTimeMs(System.currentTimeMillis() + delayMs);
        }
        MessageQueue chosen = queue == ANY_QUEUE ? null : routes.get(topic).get(queue);
        if (chosen == null && unwanted > 0) { // in turn, each queue would get only one of the tags
            List<MessageQueue> all = routes.get(topic);
            chosen = all.get(ThreadLocalRandom.current().nextInt(all.size()));
        }
        send(message, chosen, done);
        for (int i = 0; i < unwanted; i++) {
            send(new Message(topic, "unwanted", body), chosen, failure -> {});
        }
    }

    /** Null if the message was stored. */
    static Throwable failureOf(SendResult result) {
        SendStatus status = result.getSendStatus();
        return status == SendStatus.SEND_OK ? null : new IllegalStateException(status.name());
    }

    private void send(Message message, MessageQueue queue, Consumer<Throwable> done) throws Exception {
        SendCallback callback = new SendCallback() {
            @Override
            public void onSuccess(SendResult result) {
                done.accept(failureOf(result));
            }

            @Override
            public void onException(Throwable failure) {
                done.accept(failure);
            }
        };
        if (queue == null) {
            producer.send(message, callback);
        } else {
            producer.send(message, queue, callback);
        }
    }

    @Override
    public AutoCloseable subscribe(List<String> topics, String group, Consumer<ByteBuffer> listener) throws Exception {
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(group);
        int threads = Integer.parseInt(setting("consumeThreads", "2"));
        consumer.setNamesrvAddr(settings.server());
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.setConsumeThreadMin(threads);
        consumer.setConsumeThreadMax(threads);
        consumer.setPullBatchSize(Integer.parseInt(setting("pullBatchSize", "1024")));
        consumer.setPullBatchSizeInBytes(2 << 20);
        consumer.setConsumeMessageBatchMaxSize(1024);
        consumer.setPullThresholdForQueue(65_535);
        consumer.setConsumeConcurrentlyMaxSpan(65_535);
        consumer.setPullThresholdSizeForQueue(32);
        for (String topic : topics) {
            consumer.subscribe(topic, unwanted == 0 ? "*" : WANTED);
        }
        if (setting("consumer", "pull").equals("pop")) {
            askForPops(topics, group);
            consumer.setClientRebalance(false);
            consumer.setPopBatchNums(MAX_POP_MESSAGES);
            consumer.setPopThresholdForQueue(1024);
        }
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            for (Message message : messages) {
                listener.accept(ByteBuffer.wrap(Objects.requireNonNullElse(message.getBody(), new byte[0])));
            }
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
        return consumer::shutdown;
    }

    private void askForPops(List<String> topics, String group) throws Exception {
        createGroup(group);
        for (String master : awaitMasters(api())) {
            for (String topic : topics) {
                api().setMessageRequestMode(master, topic, group, MessageRequestMode.POP, 8, TIMEOUT_MILLIS);
            }
        }
    }

    @Override
    public void close() {
        producer.shutdown();
    }
}
