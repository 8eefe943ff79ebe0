package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.sluice.client.otel.OpenTelemetryTracer;
import io.sluice.client.spi.ClientTracer;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.tracing.opentelemetry.OpenTelemetryTracingFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trace context from one service to the next, through OpenTelemetry. */
class SpansTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final AttributeKey<String> GROUP = AttributeKey.stringKey("messaging.consumer.group.name");

    private final InMemorySpanExporter ended = InMemorySpanExporter.create();
    private final OpenTelemetrySdk telemetry = OpenTelemetrySdk.builder()
            .setTracerProvider(SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(ended))
                    .build())
            .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
            .build();
    private final Vertx vertx = Vertx.builder()
            .withTracer(new OpenTelemetryTracingFactory(telemetry))
            .build();
    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        client = SluiceClient.create(vertx, ClientOptions.of(node.namesrvAddress()));
    }

    @AfterEach
    void stop() {
        client.close();
        node.close();
        vertx.close().await();
        telemetry.close();
    }

    @ParameterizedTest(name = "with the client's own tracer: {0}")
    @ValueSource(booleans = {false, true})
    void theContextFollowsAMessageThroughEveryKindOfHandler(boolean own) {
        useOwnTracerIf(own);
        SluiceProducer producer = client.producer();
        client.consumer("x")
                .subscribe("a")
                .handle(each -> producer.send(Message.to("b")).replaceWithVoid());
        client.consumer("y").subscribe("b").handleBlocking(each -> producer.sendAndAwait(Message.to("c")));
        client.consumer("z")
                .subscribe("c")
                .deliveries()
                .call(each -> each.nack(new IOException()))
                .subscribe()
                .with(each -> {});

        inTrace(() -> producer.sendAndAwait(Message.to("a")));

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(paths())
                        .containsExactlyInAnyOrder(
                                "/root",
                                "/root/send a",
                                "/root/send a/process a as x",
                                "/root/send a/process a as x/send b",
                                "/root/send a/process a as x/send b/process b as y",
                                "/root/send a/process a as x/send b/process b as y/send c",
                                "/root/send a/process a as x/send b/process b as y/send c/process c as z failed"));
    }

    @ParameterizedTest(name = "with the client's own tracer: {0}")
    @ValueSource(booleans = {false, true})
    void onlyAMessageThatIsSentWithinATraceCarriesOne(boolean own) {
        useOwnTracerIf(own);
        client.producer().sendAndAwait(Message.to("a").key("k"));
        assertThat(paths()).isEmpty();
        String trace =
                inTrace(() -> client.producer().sendAndAwait(Message.to("a").key("k")));

        try (BlockingReceiver receiver = client.consumer("x").subscribe("a").openReceiver()) {
            assertThat(receiver.receive(PATIENCE).orElseThrow().properties()).doesNotContainKey("traceparent");
            assertThat(receiver.receive(PATIENCE).orElseThrow().properties().get("traceparent"))
                    .startsWith("00-" + trace + "-");
        }
    }

    @Test
    void aThreadOutsideVertxPassesItsTraceOnAsAProperty() {
        client.consumer("x").subscribe("a").handleBlocking(each -> {});

        inTraceOnThisThread(() -> {
            Map<String, String> carried = new HashMap<>();
            telemetry.getPropagators().getTextMapPropagator().inject(Context.current(), carried, Map::put);
            client.producer().sendAndAwait(Message.to("a").property("traceparent", carried.get("traceparent")));
        });

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(paths()).containsExactlyInAnyOrder("/root", "/root/process a as x"));
    }

    @Test
    void theClientsOwnTracerFollowsEveryKindOfSendFromAnyThread() {
        useOwnTracerIf(true);
        SluiceProducer producer = client.producer();
        client.consumer("x").subscribe("asked").handle(each -> producer.reply(each, new byte[0]));
        Uni<Receipt> madeOutside = producer.send(Message.to("subscribed"));
        List<Uni<?>> forLater = new ArrayList<>();

        inTraceOnThisThread(() -> {
            producer.sendAndAwait(Message.to("blocking"));
            madeOutside.await().atMost(PATIENCE);
            forLater.add(producer.send(Message.to("first")).chain(() -> producer.send(Message.to("chained"))));
            forLater.add(producer.sendAll(Multi.createFrom().item(Message.to("streamed")))
                    .toUni());
            forLater.add(producer.request(Message.to("asked"), PATIENCE));
            forLater.add(producer.transactions("t", check -> Uni.createFrom().item(Verdict.UNKNOWN))
                    .prepare(Message.to("prepared")));
        });
        forLater.forEach(call -> call.await().atMost(PATIENCE));
        producer.sendAndAwait(Message.to("untraced"));

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(paths())
                        .containsExactlyInAnyOrder(
                                "/root",
                                "/root/send blocking",
                                "/root/send subscribed",
                                "/root/send first",
                                "/root/send chained",
                                "/root/send streamed",
                                "/root/send asked",
                                "/root/send asked/process asked as x",
                                "/root/send prepared"));
    }

    @Test
    void aStreamOfSendsFollowsItsSubscriberOrEachOfItsMessages() {
        useOwnTracerIf(true);
        SluiceProducer producer = client.producer();
        producer.sendAll(client.consumer("x")
                        .subscribe("a")
                        .deliveries()
                        .call(Delivery::ack)
                        .map(each -> Message.to("b")))
                .subscribe()
                .with(stored -> {});
        Multi<Receipt> madeOutside = producer.sendAll(Multi.createFrom().item(Message.to("a")));

        inTraceOnThisThread(() -> madeOutside.toUni().await().atMost(PATIENCE));

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(paths())
                        .containsExactlyInAnyOrder(
                                "/root",
                                "/root/send a",
                                "/root/send a/process a as x",
                                "/root/send a/process a as x/send b"));
    }

    @Test
    void aTracerThatThrowsCostsNoMessage() {
        client.close();
        client = SluiceClient.create(ClientOptions.of(node.namesrvAddress()).tracer(new ClientTracer() {
            @Override
            public Caller caller() {
                return (topic, properties) -> beginDelivery("", topic, "", Map.of());
            }

            @Override
            public Span beginDelivery(String group, String topic, String messageId, Map<String, String> properties) {
                throw new IllegalStateException("broken");
            }
        }));
        CompletableFuture<String> handled = new CompletableFuture<>();

        client.consumer("x").subscribe("a").handleBlocking(each -> handled.complete(each.bodyText()));
        client.producer().sendAndAwait(Message.to("a").body("kept"));

        assertThat(handled).succeedsWithin(PATIENCE).isEqualTo("kept");
    }

    private void useOwnTracerIf(boolean own) {
        if (own) {
            client.close();
            client = SluiceClient.create(
                    ClientOptions.of(node.namesrvAddress()).tracer(OpenTelemetryTracer.of(telemetry)));
        }
    }

    /** On a context of Vert.x, where its tracer looks. Returns the trace's id. */
    private String inTrace(Runnable work) {
        return vertx.executeBlocking(() -> inTraceOnThisThread(work)).await();
    }

    private String inTraceOnThisThread(Runnable work) {
        Span root = telemetry.getTracer("shop").spanBuilder("root").startSpan();
        Scope scope = root.makeCurrent();
        try (scope) {
            work.run();
        } finally {
            root.end();
        }
        return root.getSpanContext().getTraceId();
    }

    /** Each span that has ended, named after its parents. */
    private Stream<String> paths() {
        List<SpanData> spans = ended.getFinishedSpanItems();
        return spans.stream().map(span -> pathOf(span, spans));
    }

    private static String pathOf(SpanData span, List<SpanData> all) {
        String parent = all.stream()
                .filter(other -> other.getSpanId().equals(span.getParentSpanId()))
                .map(other -> pathOf(other, all))
                .findFirst()
                .orElse("");
        String group = span.getAttributes().get(GROUP);
        return parent + "/" + span.getName() + (group == null ? "" : " as " + group)
                + (span.getEvents().isEmpty() ? "" : " failed");
    }
}
