package load;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.exception.MQClientException;

/**
 * RocketMQ's gRPC SDK: asynchronous single sends, and a push consumer, which acknowledges each message. {@code --set}
 * takes grpcPort (by default the name server's), tls, consumeThreads, and consumer=remoting to read with the other
 * client.
 *
 * <p>The protocol can choose neither a queue nor where a new group starts. Sluice starts one at the beginning of a
 * topic under 10 minutes old, and RocketMQ while that is in memory. A run beyond those bounds reports a loss.
 */
public final class GrpcDriver implements Driver {
    private static final ClientServiceProvider SDK = ClientServiceProvider.loadService();

    private final Settings settings;
    private final ClientConfiguration configuration;
    /** The SDK can create neither topics nor groups. */
    private final RocketMqDriver remoting;

    private Producer producer;

    public GrpcDriver(Settings settings) throws MQClientException {
        this.settings = settings;
        remoting = new RocketMqDriver(settings);
        String[] server = settings.server().split(":");
        configuration = ClientConfiguration.newBuilder()
                .setEndpoints(server[0] + ":" + setting("grpcPort", server[1]))
                .enableSsl(Boolean.parseBoolean(setting("tls", "false")))
                .setRequestTimeout(Duration.ofSeconds(15))
                .build();
    }

    private String setting(String key, String fallback) {
        return settings.extra().getOrDefault(key, fallback);
    }

    @Override
    public void createTopics(List<String> topics, int queues) throws Exception {
        remoting.createTopics(topics, queues);
        producer = SDK.newProducerBuilder()
                .setClientConfiguration(configuration)
                .setTopics(topics.toArray(String[]::new))
                .build();
    }

    @Override
    public void send(String topic, int queue, byte[] body, Consumer<Throwable> done) {
        producer.sendAsync(SDK.newMessageBuilder().setTopic(topic).setBody(body).build())
                .whenComplete((receipt, failure) -> done.accept(failure));
    }

    @Override
    public AutoCloseable subscribe(List<String> topics, String group, Consumer<ByteBuffer> listener) throws Exception {
        if (setting("consumer", "grpc").equals("remoting")) {
            return remoting.subscribe(topics, group, listener);
        }
        remoting.createGroup(group);
        return SDK.newPushConsumerBuilder()
                .setClientConfiguration(configuration)
                .setConsumerGroup(group)
                .setSubscriptionExpressions(
                        topics.stream().collect(toMap(topic -> topic, topic -> FilterExpression.SUB_ALL)))
                .setConsumptionThreadCount(Integer.parseInt(setting("consumeThreads", "2")))
                .setMessageListener(message -> {
                    listener.accept(message.getBody());
                    return ConsumeResult.SUCCESS;
                })
                .build();
    }

    @Override
    public void close() throws IOException {
        remoting.close();
        if (producer != null) {
            producer.close();
        }
    }
}
