package io.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.sluice.client.jackson.JsonCodec;
import io.sluice.model.Codec;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TypedMessagesTest {
    record Order(String orderId, int cents) {}

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final ObjectMapper MAPPER =
            new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    private static final Codec<Order> ORDERS = JsonCodec.of(MAPPER, Order.class);
    private static final List<String> UNDECODABLE =
            List.of("<order/>", "", "null", "{} {}", "{\"cents\":\"many\"}", "[".repeat(100_000));

    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        client = SluiceClient.create(node.namesrvAddress());
    }

    @AfterEach
    void stop() {
        client.close();
        node.close();
    }

    @Test
    void everyKindOfConsumerGetsTheValuesAndNoBodyThatDoesNotDecode() {
        send(Message.to("orders").body(new Order("订单", 1), ORDERS));
        UNDECODABLE.forEach(body -> send(Message.to("orders").body(body)));
        send(Message.to("orders").body(new Order("last", 2), ORDERS));
        BiConsumer<TypedSubscription<Order>, List<Order>> blocking =
                (orders, seen) -> orders.handleBlocking(each -> seen.add(each.value()));
        ConsumerOptions plain = ConsumerOptions.defaults();

        check("blocking", plain, blocking);
        check("ordered", plain.order(SubscriptionSettings.Order.QUEUE), blocking);
        check("shared", plain.shared(PATIENCE), blocking);
        check("broadcast", plain.broadcast("cache-1"), blocking);
        check(
                "reactive",
                plain,
                (orders, seen) ->
                        orders.handle(each -> Uni.createFrom().voidItem().invoke(() -> seen.add(each.value()))));
        check(
                "batches",
                plain,
                (orders, seen) -> orders.handleBatches(batch -> {
                    batch.forEach(each -> seen.add(each.value()));
                    return Uni.createFrom().voidItem();
                }));
        check(
                "stream",
                plain,
                (orders, seen) ->
                        orders.deliveries().call(Delivery::ack).subscribe().with(each -> seen.add(each.value())));
        check("receiver", plain, (orders, seen) -> {
            try (TypedReceiver<Order> receiver = orders.openReceiver()) {
                seen.add(receiver.receive(PATIENCE).orElseThrow().value());
                seen.add(receiver.receive(PATIENCE).orElseThrow().value());
                assertThat(receiver.receive(Duration.ZERO)).isEmpty();
            }
        });
    }

    @Test
    void aRejectedMessageIsADeadLetterWithoutARetry() {
        send(Message.to("orders").body("x"));

        client.consumer("billing").subscribe("orders").handle(each -> each.reject(new IOException("no such customer")));

        JsonNode letter =
                soon().until(() -> letters("billing"), all -> all.size() == 1).get(0);
        assertThat(letter.get("lastError").asText()).isEqualTo("java.io.IOException: no such customer");
        assertThat(letter.get("attempts").asInt()).isOne();
    }

    @Test
    void aMessageThatTheMapperIsNotSetUpForIsRetried() {
        record Timed(Instant at) {}
        send(Message.to("orders").body("{\"at\":1}"));
        ConsumerOptions quick =
                ConsumerOptions.defaults().retries(2).backoff(Duration.ofMillis(1), Duration.ofMillis(1));

        client.consumer("billing", quick)
                .subscribe("orders")
                .as(JsonCodec.of(MAPPER, Timed.class))
                .handleBlocking(each -> {});

        JsonNode letter =
                soon().until(() -> letters("billing"), all -> all.size() == 1).get(0);
        assertThat(letter.get("attempts").asInt()).isEqualTo(3);
        assertThat(letter.get("lastError").asText()).contains("The mapper cannot read this type.", "Instant");
    }

    @Test
    void jsonFollowsTheApplicationsMapperAndKeepsGenericTypes() throws IOException {
        Codec<Map<String, List<Order>>> nested = JsonCodec.of(MAPPER, new TypeReference<>() {});
        Map<String, List<Order>> value = Map.of("east", List.of(new Order("o-1", 5)));

        assertThat(new String(nested.encode(value), UTF_8))
                .isEqualTo("{\"east\":[{\"order_id\":\"o-1\",\"cents\":5}]}");
        assertThat(nested.decode(nested.encode(value))).isEqualTo(value);
        assertThatThrownBy(() -> Message.to("orders").body(new Object(), JsonCodec.of(MAPPER, Object.class)))
                .isInstanceOf(SluiceException.class)
                .hasMessageStartingWith("The body cannot be encoded. No serializer found");
    }

    private void check(
            String group, ConsumerOptions options, BiConsumer<TypedSubscription<Order>, List<Order>> consume) {
        List<Order> seen = new CopyOnWriteArrayList<>();

        consume.accept(client.consumer(group, options).subscribe("orders").as(ORDERS), seen);

        soon().untilAsserted(() ->
                assertThat(seen).as(group).containsExactlyInAnyOrder(new Order("订单", 1), new Order("last", 2)));
        JsonNode letters = soon().alias(group).until(() -> letters(group), all -> all.size() == UNDECODABLE.size());
        assertThat(letters.findValuesAsText("lastError"))
                .allMatch(error -> error.contains("The body cannot be decoded.\nCaused by: "))
                .anyMatch(error -> error.contains("from String \"many\""));
        assertThat(letters).allMatch(letter -> letter.get("attempts").asInt() == 1);
    }

    private void send(Message message) {
        client.producer().sendAndAwait(message.queue(0));
    }

    private JsonNode letters(String group) {
        return Http.to(node).get("groups/" + group + "/dead-letters").json().path("items");
    }

    private static ConditionFactory soon() {
        return await().atMost(PATIENCE);
    }
}
