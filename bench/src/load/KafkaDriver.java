package load;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** Kafka's Java client. {@code --set} takes any producer or consumer property. */
public final class KafkaDriver implements Driver {
    private final Settings settings;
    private final KafkaProducer<byte[], byte[]> producer;

    public KafkaDriver(Settings settings) {
        this.settings = settings;
        // Every open batch takes batch.size from buffer.memory, however little it holds.
        int batchSize = Math.max(16 << 10, Math.min(512 << 10, (32 << 20) / settings.busyQueues()));
        producer = new KafkaProducer<>(
                config(Map.of(
                        "acks",
                        "all",
                        "enable.idempotence",
                        true,
                        "compression.type",
                        "none",
                        "linger.ms",
                        settings.lingerMillis(),
                        "batch.size",
                        batchSize,
                        "buffer.memory",
                        256L << 20,
                        "max.request.size",
                        8 << 20,
                        "max.block.ms",
                        10_000)),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }

    private Map<String, Object> config(Map<String, Object> tuning) {
        Map<String, Object> config = new HashMap<>(tuning);
        config.putAll(Map.of("send.buffer.bytes", -1, "receive.buffer.bytes", -1, "enable.metrics.push", false));
        config.putAll(settings.extra());
        config.put("bootstrap.servers", settings.server());
        return config;
    }

    @Override
    public void createTopics(List<String> topics, int queues) throws Exception {
        try (Admin admin = Admin.create(config(Map.of()))) {
            // One at a time, because the controller refuses a request that makes over 10,000 records.
            for (String topic : topics) {
                admin.createTopics(List.of(new NewTopic(topic, Optional.of(queues), Optional.empty())))
                        .all()
                        .get();
            }
            // Creation returns before the logs exist; a partition that can report its end offset is ready.
            Map<TopicPartition, OffsetSpec> ends = topics.stream()
                    .flatMap(topic -> producer.partitionsFor(topic).stream())
                    .collect(Collectors.toMap(
                            info -> new TopicPartition(info.topic(), info.partition()), info -> OffsetSpec.latest()));
            for (int attempt = 1; ; attempt++) {
                try {
                    admin.listOffsets(ends).all().get();
                    return;
                } catch (ExecutionException e) {
                    if (attempt == 3 || !(e.getCause() instanceof RetriableException)) {
                        throw e;
                    }
                }
            }
        }
    }

    @Override
    public void send(String topic, int queue, byte[] body, Consumer<Throwable> done) {
        producer.send(
                new ProducerRecord<>(topic, queue == ANY_QUEUE ? null : queue, null, body),
                (metadata, failure) -> done.accept(failure));
    }

    @Override
    public AutoCloseable subscribe(List<String> topics, String group, Consumer<ByteBuffer> listener) {
        KafkaConsumer<ByteBuffer, ByteBuffer> consumer = new KafkaConsumer<>(
                config(Map.of(
                        "group.id",
                        group,
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false,
                        "check.crcs",
                        false, // the harness checks every body, and RocketMQ's consumer does not check either
                        "max.poll.records",
                        10_000,
                        "max.partition.fetch.bytes",
                        2 << 20,
                        "fetch.max.bytes",
                        8 << 20)),
                new ByteBufferDeserializer(),
                new ByteBufferDeserializer());
        Thread poller = new Thread(
                () -> {
                    try (consumer) {
                        consumer.subscribe(topics);
                        while (true) {
                            for (ConsumerRecord<ByteBuffer, ByteBuffer> record : consumer.poll(Duration.ofSeconds(1))) {
                                listener.accept(record.value());
                            }
                        }
                    } catch (WakeupException closed) {
                        // The subscription was closed.
                    }
                },
                "kafka-consumer");
        poller.start();
        return () -> {
            consumer.wakeup();
            poller.join();
        };
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
