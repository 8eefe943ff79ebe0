package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.client.internal.Engine;
import io.sluice.client.internal.produce.Dispatcher;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.TopicRoute;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.StoredBatch;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.ConfigPush;
import io.sluice.wire.call.Produce;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a client forgets, and what it refuses to pile up. */
class ClientLimitsTest extends ScriptedTest {
    @Test
    void anIdleProducerGivesUpItsConnectionItsSequenceAndItsRoute() throws Exception {
        Engine engine =
                Engine.on(vertx, ClientOptions.of(server.address().toString()).settings(), 100);
        Dispatcher producer = engine.dispatcher(ProducerOptions.defaults().settings());
        ModelBroker broker = new ModelBroker(1024);
        producer.send(order("1"), false).subscribeAsCompletionStage();
        Request first = server.next(Call.PRODUCE);
        broker.serve(first);

        assertThat(first.connection().closed().toCompletionStage()).succeedsWithin(PATIENCE);

        // Nobody announces this, so only a client that has forgotten the route can learn of it.
        TopicRoute wider = server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 2));
        await().pollInterval(Duration.ofMillis(300))
                .atMost(PATIENCE)
                .until(() -> engine.route(ORDERS).await().atMost(PATIENCE).equals(wider));
        producer.send(order("2").queue(0), false).subscribeAsCompletionStage();
        Produce.Item next =
                server.next(Call.PRODUCE).read(Produce::read).items().get(0);
        assertThat(next.sequence().number()).isZero();
    }

    @Test
    void beyondTenThousandRoutesTheLeastRecentlyUsedGoUnlessTheyAreInUse() throws Exception {
        SluiceClient client = client(options -> options.routeRefreshInterval(Duration.ofHours(1)));
        client.consumer("billing").subscribe(ORDERS).openReceiver();
        server.next(Call.SUBSCRIBE);
        List<String> topics = IntStream.range(0, 10_100).mapToObj(i -> "t" + i).toList();
        topics.forEach(topic -> server.publish(topic, 8, server.asBroker("a", 1)));
        topics.stream()
                .map(topic -> client.route(topic).subscribeAsCompletionStage())
                .toList()
                .forEach(CompletableFuture::join);
        topics.forEach(topic -> server.publish(topic, 9, server.asBroker("a", 1)));
        server.publish(ORDERS, ORDERS_ID + 1, server.asBroker("a", 1));

        // Asking makes a route recent, so each look is at another.
        Iterator<String> oldest = topics.iterator();
        await().pollInterval(Duration.ofMillis(250))
                .atMost(PATIENCE)
                .until(() -> routeOf(client, oldest.next()).id() == 9);

        assertThat(routeOf(client, "t10099").id()).isEqualTo(8);
        assertThat(routeOf(client, ORDERS).id()).isEqualTo(ORDERS_ID);
    }

    @Test
    void noNewMessageComesWhile32MibAwaitAnotherAttempt() throws Exception {
        BlockingReceiver receiver = client().consumer(
                        "billing", ConsumerOptions.defaults().backoff(Duration.ofMillis(100), Duration.ofSeconds(1)))
                .subscribe(ORDERS)
                .openReceiver();
        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        feed.request()
                .push(
                        Call.CONFIG,
                        new ConfigPush(
                                feed.subscribe().subscription(), 1, true, false, SubscriptionSettings.NONE, List.of()));
        for (int offset = 0; offset < 9; offset++) {
            BatchBuilder builder = new BatchBuilder();
            builder.add(new Attributes("AB", 1_000, null, null, Map.of(), 0, 0), new byte[4 << 20]);
            Batch batch = builder.buildOnHeap(Compression.NONE);
            feed.deliver(offset + 1, new StoredBatch(offset, ScriptedFeed.STORE_TIME_MS, batch));
        }

        Set<Long> seen = new HashSet<>();
        Delivery delivery = receiver.receive(PATIENCE).orElseThrow();
        while (delivery.offset() < 7 || delivery.attempt() < 3) {
            seen.add(delivery.offset());
            delivery.nack(new IllegalStateException("not now")).await().indefinitely();
            delivery = receiver.receive(PATIENCE).orElseThrow();
        }
        assertThat(seen).hasSize(8);

        while (delivery.offset() < 8) {
            delivery.ack().await().indefinitely();
            delivery = receiver.receive(PATIENCE).orElseThrow();
        }
    }
}
