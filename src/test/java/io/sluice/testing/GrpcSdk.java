package io.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageBuilder;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.TransactionChecker;
import org.apache.rocketmq.client.apis.producer.TransactionResolution;

/** RocketMQ's Java SDK for gRPC, with its defaults, which include TLS. Closing this closes the clients that it made. */
public final class GrpcSdk implements AutoCloseable {
    public static final ClientServiceProvider PROVIDER = ClientServiceProvider.loadService();

    private final ClientConfiguration configuration;
    private final List<Closeable> clients = new ArrayList<>();

    public GrpcSdk(ClientConfiguration configuration) {
        this.configuration = configuration;
    }

    public GrpcSdk(String endpoint) {
        this(ClientConfiguration.newBuilder()
                .setEndpoints(endpoint)
                .setRequestTimeout(Duration.ofSeconds(20))
                .build());
    }

    public static MessageBuilder draft(String topic, String body) {
        return PROVIDER.newMessageBuilder().setTopic(topic).setBody(body.getBytes(UTF_8));
    }

    public static String text(MessageView message) {
        return UTF_8.decode(message.getBody()).toString();
    }

    /** Receives and acknowledges that many. */
    public static List<MessageView> consume(SimpleConsumer consumer, int count) {
        List<MessageView> messages = new ArrayList<>();
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    for (MessageView message : consumer.receive(count - messages.size(), Duration.ofMinutes(5))) {
                        messages.add(message);
                        consumer.ack(message);
                    }
                    return messages.size() == count;
                });
        return messages;
    }

    public ClientConfiguration configuration() {
        return configuration;
    }

    public Producer producer(String... topics) throws ClientException {
        return producer(message -> TransactionResolution.UNKNOWN, topics);
    }

    /** It tries each send once, so that no failure is hidden. */
    public Producer producer(TransactionChecker checker, String... topics) throws ClientException {
        return keep(PROVIDER.newProducerBuilder()
                .setClientConfiguration(configuration)
                .setMaxAttempts(1)
                .setTopics(topics)
                .setTransactionChecker(checker)
                .build());
    }

    public SimpleConsumer simple(String group, String topic, FilterExpression filter) throws ClientException {
        return keep(PROVIDER.newSimpleConsumerBuilder()
                .setClientConfiguration(configuration)
                .setConsumerGroup(group)
                .setSubscriptionExpressions(new ConcurrentHashMap<>(Map.of(topic, filter)))
                .setAwaitDuration(Duration.ofMillis(300))
                .build());
    }

    public SimpleConsumer simple(String group, String topic) throws ClientException {
        return simple(group, topic, FilterExpression.SUB_ALL);
    }

    public void push(String group, String topic, MessageListener listener) throws ClientException {
        keep(PROVIDER.newPushConsumerBuilder()
                .setClientConfiguration(configuration)
                .setConsumerGroup(group)
                .setSubscriptionExpressions(new ConcurrentHashMap<>(Map.of(topic, FilterExpression.SUB_ALL)))
                .setConsumptionThreadCount(2)
                .setMessageListener(listener)
                .build());
    }

    public <C extends Closeable> C keep(C client) {
        clients.add(client);
        return client;
    }

    /** A push consumer's close takes seconds, which a test need not wait for. */
    @Override
    public void close() {
        for (Closeable client : clients) {
            Thread closing = new Thread(() -> IOUtils.closeQuietly(client));
            closing.setDaemon(true);
            closing.start();
        }
    }
}
