import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Map;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.Message;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;

/** An application on RocketMQ 5's gRPC SDK. Its endpoint is the name server's address: there is no proxy. */
public final class Grpc {
    public static void main(String[] args) throws Exception {
        ClientServiceProvider sdk = ClientServiceProvider.loadService();
        ClientConfiguration configuration = ClientConfiguration.newBuilder()
                .setEndpoints(args.length > 0 ? args[0] : "127.0.0.1:9876")
                .setRequestTimeout(Duration.ofSeconds(30))
                .build();
        try (Producer producer = sdk.newProducerBuilder()
                        .setClientConfiguration(configuration)
                        .build();
                SimpleConsumer consumer = sdk.newSimpleConsumerBuilder()
                        .setClientConfiguration(configuration)
                        .setConsumerGroup("couriers")
                        .setSubscriptionExpressions(Map.of("pickups", FilterExpression.SUB_ALL))
                        .setAwaitDuration(Duration.ofSeconds(20))
                        .build()) {
            // The first send creates the topic.
            Message pickup = sdk.newMessageBuilder()
                    .setTopic("pickups")
                    .setBody("3 boxes".getBytes(UTF_8))
                    .build();
            System.out.println("Sent: " + producer.send(pickup).getMessageId());

            // A message that is not acknowledged within its lease comes again.
            for (MessageView message : consumer.receive(16, Duration.ofSeconds(30))) {
                System.out.println("Received: " + UTF_8.decode(message.getBody()));
                consumer.ack(message);
            }
        }
    }
}
