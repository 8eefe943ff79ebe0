package io.sluice.client.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sluice.client.ClientOptions;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.spi.ClientListener;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.testing.TestNode;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SluiceMetricsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory, "maxMessageSize=1024");
        client = SluiceClient.create(
                ClientOptions.of(node.namesrvAddress()).namespace("test").traces(true));
        SluiceMetrics metrics = new SluiceMetrics(client, Tags.of("client", "shop"));
        metrics.bindTo(registry);
        metrics.bindTo(registry);
    }

    @AfterEach
    void stop() {
        client.close();
        node.close();
    }

    @Test
    void sendsAndDeliveriesAreCountedOnceByTheirOutcome() {
        client.addListener(new ClientListener() {
            @Override
            public void onDelivered(String group, String topic, int attempt) {
                throw new IllegalStateException("A faulty listener harms nobody else.");
            }
        });
        client.producer().sendAndAwait(Message.to("orders").body("good"));
        client.producer().sendAndAwait(Message.to("orders").body("bad"));
        assertThatThrownBy(() ->
                        client.producer().sendAndAwait(Message.to("orders").body(new byte[1025])))
                .isInstanceOf(SendFailure.class);
        ConsumerOptions once =
                ConsumerOptions.defaults().retries(1).backoff(Duration.ofMillis(1), Duration.ofMillis(1));

        client.consumer("billing", once).subscribe("orders").handleBlocking(delivery -> {
            Threads.pause(20);
            if (delivery.bodyText().equals("bad")) {
                throw new IOException();
            }
        });

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(registry.scrape()
                                .lines()
                                .filter(line -> line.matches("sluice.*_(count|total|bytes)\\{.*"))
                                .map(line -> line.replace("\"", "")
                                        .replace("sluice_client_", "")
                                        .replace("client=shop", "")))
                        .containsExactlyInAnyOrder(
                                "buffer_bytes{} 0.0",
                                "send_retries_total{} 0.0",
                                "sends_seconds_count{,error=none,outcome=stored,topic=orders} 2",
                                "sends_seconds_count{,error=message_too_large,outcome=not_stored,topic=orders} 1",
                                "deliveries_total{,group=billing,retry=false,topic=orders} 2.0",
                                "deliveries_total{,group=billing,retry=true,topic=orders} 1.0",
                                "handling_seconds_count{,group=billing,outcome=acknowledged,topic=orders} 1",
                                "handling_seconds_count{,group=billing,outcome=retry,topic=orders} 1",
                                "handling_seconds_count{,group=billing,outcome=dead_letter,topic=orders} 1"));
        assertThat(registry.get("sluice.client.handling").timers())
                .allMatch(timer -> timer.totalTime(TimeUnit.MILLISECONDS) >= 20);
    }

    @Test
    void aSendThatWaitsIsInTheBuffer() {
        client.producer().sendAndAwait(Message.to("orders"));
        node.close();

        CompletableFuture<Receipt> waiting =
                client.producer().send(Message.to("orders").body(new byte[800])).subscribeAsCompletionStage();
        assertThat(registry.get("sluice.client.buffer").gauge().value()).isEqualTo(1000);

        node.startAgain();
        waiting.join();
        assertThat(registry.get("sluice.client.buffer").gauge().value()).isZero();
    }

    @Test
    void namesBeyondTheLimitShareOneTag() {
        MeterRecorder recorder = new MeterRecorder(registry, Tags.of("client", "many"));

        IntStream.range(0, MeterRecorder.MAX_NAMES + 7).forEach(i -> recorder.onSent("t" + i, 1, null));

        assertThat(registry.get("sluice.client.sends").timers()).hasSize(MeterRecorder.MAX_NAMES + 1);
        assertThat(registry.get("sluice.client.sends")
                        .tag("topic", MeterRecorder.OTHER)
                        .timer()
                        .count())
                .isEqualTo(7);
    }
}
