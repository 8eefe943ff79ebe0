package load;

import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.SluiceConsumer;
import io.sluice.client.SluiceProducer;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.Cancellable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Sluice's own client, through its public API. It never lingers, so {@code --linger} does not apply.
 * {@code --set} takes {@code compression}, {@code batchBytes}, {@code bufferBytes} and {@code sendTimeoutMs}.
 */
public final class SluiceDriver implements Driver {
    private static final int CONCURRENT_CREATIONS = 16;

    /** Each topic's subscription has credit of its own, so many topics share this much. */
    private static final int TOTAL_CREDIT_BYTES = 64 << 20;

    private static final int MIN_CREDIT_BYTES = 16 << 10;
    private static final int MAX_CREDIT_BYTES = 4 << 20;

    private final SluiceClient client;
    private final SluiceClient reader;
    private final SluiceProducer producer;

    public SluiceDriver(Settings settings) {
        ProducerOptions options = ProducerOptions.defaults();
        for (Map.Entry<String, String> setting : settings.extra().entrySet()) {
            options = with(options, setting.getKey(), setting.getValue());
        }
        client = SluiceClient.create(settings.server());
        // As in two applications, and as with the peers, consuming has a thread of its own.
        reader = SluiceClient.create(settings.server());
        producer = client.producer(options);
    }

    @Override
    public void createTopics(List<String> topics, int queues) {
        Multi.createFrom()
                .iterable(topics)
                .onItem()
                .transformToUni(topic -> client.createTopic(topic, queues))
                .merge(CONCURRENT_CREATIONS)
                .collect()
                .last()
                .await()
                .indefinitely();
    }

    @Override
    public void send(String topic, int queue, byte[] body, Consumer<Throwable> done) {
        Message message = Message.to(topic).body(body);
        producer.send(queue == ANY_QUEUE ? message : message.queue(queue))
                .subscribe()
                .with(receipt -> done.accept(null), done);
    }

    @Override
    public AutoCloseable subscribe(List<String> topics, String group, Consumer<ByteBuffer> listener) {
        int creditBytes = Math.max(MIN_CREDIT_BYTES, Math.min(MAX_CREDIT_BYTES, TOTAL_CREDIT_BYTES / topics.size()));
        SluiceConsumer consumer =
                reader.consumer(group, ConsumerOptions.defaults().creditBytes(creditBytes));
        List<Cancellable> streams = topics.stream()
                .map(topic -> consumer.subscribe(topic)
                        .deliveries()
                        .invoke(delivery -> listener.accept(delivery.bodyBuffer()))
                        .call(Delivery::ack)
                        .subscribe()
                        .with(delivery -> {}, failure -> System.err.println("load: " + topic + ": " + failure)))
                .toList();
        return () -> streams.forEach(Cancellable::cancel);
    }

    @Override
    public void close() {
        reader.close();
        client.close();
    }

    private static ProducerOptions with(ProducerOptions options, String key, String value) {
        return switch (key) {
            case "compression" -> options.compression(Compression.valueOf(value.toUpperCase(Locale.ROOT)));
            case "batchBytes" -> options.batchBytes(Integer.parseInt(value));
            case "bufferBytes" -> options.bufferBytes(Long.parseLong(value));
            case "sendTimeoutMs" -> options.sendTimeout(Duration.ofMillis(Long.parseLong(value)));
            default -> throw new IllegalArgumentException("the Sluice driver has no setting " + key);
        };
    }
}
