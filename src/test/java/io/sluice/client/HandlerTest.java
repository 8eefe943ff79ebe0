package io.sluice.client;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.Message;
import io.sluice.model.SubscriptionSettings.Order;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.MDC;

/** Handlers, and the settings that control them, on a real node. */
class HandlerTest {
    private static final String SUBSCRIPTION = "groups/billing/subscriptions/orders";
    private static final Duration BRIEFLY = Duration.ofMillis(20);
    private static final ConsumerOptions QUICK =
            ConsumerOptions.defaults().backoff(BRIEFLY, BRIEFLY).retries(2);

    private final List<String> seen = new CopyOnWriteArrayList<>();
    private TestNode node;
    private Http http;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        http = Http.to(node);
        client = SluiceClient.create(node.namesrvAddress());
        http.post("topics", "{'name':'orders','queues':2}").expect(201);
    }

    @AfterEach
    void stop() {
        client.close();
        node.close();
    }

    @Test
    void aFailedMessageComesBackFromTheBrokerAndEndsAsADeadLetterWithItsError() {
        send(0, "poison", "good");

        subscription(QUICK).handle(delivery -> {
            note(delivery);
            if (delivery.bodyText().equals("poison")) {
                throw new IllegalStateException("no such customer");
            }
            return Uni.createFrom().voidItem();
        });

        JsonNode letter = awaitLetter();
        assertThat(seen).containsExactly("poison 1", "good 1", "poison 2", "poison 3");
        assertThat(letter.get("lastError").asText()).isEqualTo("java.lang.IllegalStateException: no such customer");
        assertThat(letter.get("origin").asText()).isEqualTo("broker-a:0:0");
        assertThat(letter.get("attempts").asInt()).isEqualTo(3);
    }

    @Test
    void aRetryOutlivesItsMemberAndItsBrokerAndReachesARocketMqConsumerIfOnlyThoseAreLeft() throws Exception {
        send(0, "flaky");
        Duration later = Duration.ofMillis(500);
        RunningHandler failing = subscription(QUICK.backoff(later, later)).handleBlocking(delivery -> {
            note(delivery);
            throw new IOException("later");
        });
        soon().until(() -> !seen.isEmpty());
        failing.close();
        node.restart();

        try (RemotingClients remoting = new RemotingClients(node.namesrvAddress())) {
            List<MessageExt> received = RemotingClients.listen(remoting.pushConsumer("billing", "orders", "*"));
            soon().until(() -> !received.isEmpty());

            assertThat(received.get(0).getTopic()).isEqualTo("orders");
            assertThat(received.get(0).getReconsumeTimes()).isEqualTo(seen.size());
        }
    }

    @Test
    void aRetryThatARocketMqConsumerLeftBehindReachesASluiceMember() throws IOException {
        subscription(QUICK).handleBlocking(this::note);
        soon().until(() -> http.get(SUBSCRIPTION).status() == 200);

        try (RawClient remoting = new RawClient(node.brokerPort())) {
            Frame retry = remoting.request(
                    310, "left".getBytes(UTF_8), "b=%RETRY%billing", "e=0", "g=1", "j=1", "i=RETRY_TOPIC\1orders");
            assertThat(remoting.call(retry).code()).isZero();
        }

        soon().untilAsserted(() -> assertThat(seen).containsExactly("left 2"));
    }

    @Test
    void anOrderedQueueWaitsForItsPoisonMessageUntilThatIsADeadLetter() {
        send(0, "a", "poison", "b");

        subscription(QUICK.order(Order.QUEUE)).handleBlocking(delivery -> {
            note(delivery);
            if (delivery.bodyText().equals("poison")) {
                throw new IOException("no");
            }
        });

        soon().until(() -> seen.contains("b 1"));
        assertThat(seen).containsExactly("a 1", "poison 1", "poison 2", "poison 3", "b 1");
        assertThat(awaitLetter().at("/message/body").asText()).isEqualTo("poison");
    }

    @Test
    void keysRunSideBySideAndEachInItsOrder() {
        List.of("x1", "y1", "x2", "y2")
                .forEach(body -> client.producer()
                        .sendAndAwait(Message.to("orders")
                                .queue(0)
                                .key(body.substring(0, 1))
                                .body(body)));
        Map<String, CompletableFuture<Void>> calls = new ConcurrentHashMap<>();

        subscription(QUICK.order(Order.KEY)).handle(delivery -> held(delivery, calls));

        soon().until(() -> calls.size() == 2);
        calls.get("y1").complete(null);
        assertThat(seen).containsExactly("x1 1", "y1 1");
        calls.get("x1").complete(null);
        soon().untilAsserted(() -> assertThat(seen).containsExactly("x1 1", "y1 1", "x2 1", "y2 1"));
        calls.values().forEach(call -> call.complete(null));
    }

    @Test
    void aBatchHasItsQueuesOrderAndCanFailOneOfItsMessages() {
        List<List<String>> batches = new CopyOnWriteArrayList<>();
        http.post("groups", "{'name':'billing'}").expect(201);
        http.call("PUT", SUBSCRIPTION, "{'start':'earliest','consumeBatch':3,'order':'queue'}");
        send(0, "a", "b", "c", "d", "e");

        subscription(QUICK.consumeBatch(100)).handleBatches(batch -> {
            batches.add(batch.stream().map(Delivery::bodyText).toList());
            Delivery last = batch.get(batch.size() - 1);
            return batches.size() == 1
                    ? last.nack(new IOException("again"))
                    : Uni.createFrom().voidItem();
        });

        soon().untilAsserted(() -> assertThat(batches).containsExactly(List.of("a", "b", "c"), List.of("c", "d", "e")));
    }

    @Test
    void aCallThatTakesTooLongIsStoppedAndRetriedAndEachHasItsMessageInTheMdc() {
        String id = send(0, "slow");
        List<String> contexts = new CopyOnWriteArrayList<>();

        subscription(QUICK.timeout(Duration.ofMillis(100)).retries(1)).handleBlocking(delivery -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                contexts.add(MDC.get("group") + " " + MDC.get("topic") + " " + MDC.get("messageId"));
            }
        });

        assertThat(awaitLetter().get("lastError").asText()).contains("took over 100 ms");
        soon().untilAsserted(
                        () -> assertThat(contexts).containsExactly("billing orders " + id, "billing orders " + id));
    }

    @Test
    void operatorsReconfigureARunningHandler() {
        Map<String, CompletableFuture<Void>> calls = new ConcurrentHashMap<>();
        subscription(QUICK.concurrency(1)).handle(delivery -> held(delivery, calls));
        send(0, "a", "b", "c", "d");
        soon().until(() -> calls.size() == 1);

        http.call("PATCH", SUBSCRIPTION, "{'concurrency':3}").expect(200);
        soon().until(() -> calls.size() == 3);

        // The timeout shows that the pause has arrived: it frees all three calls, and d is already in the client.
        http.call("PATCH", SUBSCRIPTION, "{'paused':true,'timeoutMs':1,'retries':0}")
                .expect(200);
        soon().until(() ->
                http.get("groups/billing/dead-letters").json().get("total").asInt() == 3);
        assertThat(seen).containsExactly("a 1", "b 1", "c 1");

        http.call("PATCH", SUBSCRIPTION, "{'paused':false,'timeoutMs':0,'tags':'wanted'}")
                .expect(200);
        send(1, "unwanted", "wanted");
        soon().until(() -> seen.size() == 5);
        assertThat(seen).contains("d 1", "wanted 1");
        calls.values().forEach(call -> call.complete(null));
    }

    @Test
    void everyBroadcastMemberGetsEverythingAndOneThatReturnsGoesOnUnderItsName() {
        List<String> other = new CopyOnWriteArrayList<>();
        subscription(QUICK.broadcast("cache-2")).handleBlocking(delivery -> other.add(delivery.bodyText()));
        RunningHandler first = subscription(QUICK.broadcast("cache-1")).handleBlocking(delivery -> {
            note(delivery);
            if (delivery.attempt() == 1) {
                throw new IOException("once");
            }
        });
        send(0, "a");
        soon().until(() -> seen.size() == 2);
        first.closeAsync().await().indefinitely();
        send(0, "b");

        subscription(QUICK.broadcast("cache-1")).handleBlocking(this::note);

        soon().untilAsserted(() -> assertThat(seen).containsExactly("a 1", "a 2", "b 1"));
        soon().untilAsserted(() -> assertThat(other).containsExactlyInAnyOrder("a", "b"));
    }

    private TopicSubscription subscription(ConsumerOptions options) {
        return client.consumer("billing", options).subscribe("orders");
    }

    private Uni<Void> held(Delivery delivery, Map<String, CompletableFuture<Void>> calls) {
        note(delivery);
        return Uni.createFrom()
                .completionStage(calls.computeIfAbsent(delivery.bodyText(), body -> new CompletableFuture<>()));
    }

    private void note(Delivery delivery) {
        seen.add(delivery.bodyText() + " " + delivery.attempt());
    }

    /** Each body is also its tag. Returns the last id. */
    private String send(int queue, String... bodies) {
        return Stream.of(bodies)
                .map(body -> client.producer()
                        .sendAndAwait(
                                Message.to("orders").queue(queue).tag(body).body(body))
                        .messageId())
                .toList()
                .get(bodies.length - 1);
    }

    private JsonNode awaitLetter() {
        return soon().until(() -> http.get("groups/billing/dead-letters").json().at("/items/0"), JsonNode::isObject);
    }
}
