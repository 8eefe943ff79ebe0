package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.sluice.wire.Consumption;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What closing, a rebalance and a reset do to handlers that are still at work. */
class ClosingTest {
    private static final Duration A_MINUTE = Duration.ofMinutes(1);
    private static final Duration PAST_THE_BROKERS_OWN_LIMIT = Duration.ofMillis(Consumption.MAX_REVOKE_MS + 1200);

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final List<SluiceClient> clients = new ArrayList<>();
    private final CountDownLatch finish = new CountDownLatch(1);
    private TestNode node;
    private Http http;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        http = Http.to(node);
        http.post("topics", "{'name':'orders','queues':2}").expect(201);
        SluiceProducer producer = client(A_MINUTE).producer();
        producer.sendAndAwait(Message.to("orders").queue(0).body("a"));
        producer.sendAndAwait(Message.to("orders").queue(1).body("b"));
    }

    @AfterEach
    void stop() {
        finish.countDown();
        clients.forEach(SluiceClient::close);
        node.close();
    }

    /** The three cases share one wait, because it is long. */
    @Test
    void closingAndRebalancingWaitForLongHandlersButAResetDoesNot() {
        SluiceClient closing = client(A_MINUTE);
        RunningHandler stopped = work(closing, "stopped");
        work(closing, "closed");
        work(client(A_MINUTE), "rebalanced");
        work(client(A_MINUTE), "reset");
        soon().until(() -> events.size() == 8);

        stopped.closeAsync().subscribeAsCompletionStage();
        CompletableFuture<Void> closed = closing.closeAsync().subscribeAsCompletionStage();
        SluiceClient joining = client(A_MINUTE);
        joining.consumer("rebalanced").subscribe("orders").handleBlocking(each -> events.add("taken over"));
        CompletableFuture<Http.Answer> reset = CompletableFuture.supplyAsync(
                () -> http.post("groups/reset/subscriptions/orders/reset", "{'to':'latest'}"));
        await().during(PAST_THE_BROKERS_OWN_LIMIT).atMost(A_MINUTE).until(() -> events.size() == 8 && !closed.isDone());
        reset.join().expect(200);
        finish.countDown();

        closed.join();
        soon().until(() -> events.size() == 16);
        List.of("stopped", "closed", "rebalanced").forEach(group -> soon().until(() -> lag(group) == 0));
        assertThat(events.subList(8, 16)).allMatch(event -> event.endsWith("finished"));
        joining.producer().sendAndAwait(Message.to("orders").queue(0));
        joining.producer().sendAndAwait(Message.to("orders").queue(1));
        soon().until(() -> events.contains("taken over"));
    }

    @Test
    void aHandlerThatOutlastsTheTimeoutIsInterruptedAndItsMessageComesAgain() {
        SluiceClient hasty = client(Duration.ofMillis(200));
        work(hasty, "billing");
        soon().until(() -> events.size() == 2);

        hasty.close();

        soon().untilAsserted(() -> assertThat(events).contains("billing a interrupted", "billing b interrupted"));
        client(A_MINUTE).consumer("billing").subscribe("orders").handleBlocking(each -> events.add(each.bodyText()));
        soon().untilAsserted(() -> assertThat(events).contains("a", "b"));
    }

    @Test
    void aHandlerThatHasAcknowledgedMayStillSendWhileItsClientCloses() {
        SluiceClient client = client(A_MINUTE);
        CompletableFuture<Void> later = new CompletableFuture<>();
        client.consumer("billing")
                .subscribe("orders")
                .handle(delivery -> delivery.ack()
                        .invoke(() -> events.add("acknowledged"))
                        .chain(() -> Uni.createFrom().completionStage(later.copy()))
                        .chain(() -> client.producer().send(Message.to("bills")))
                        .invoke(() -> events.add("sent"))
                        .replaceWithVoid());
        soon().until(() -> events.size() == 2);

        CompletableFuture<Void> closed = client.closeAsync().subscribeAsCompletionStage();
        await().during(Duration.ofMillis(300)).until(() -> !closed.isDone());
        later.complete(null);
        closed.join();

        assertThat(events).containsExactly("acknowledged", "acknowledged", "sent", "sent");
    }

    @Test
    void aCloseThatRunsOutOfTimeStillCommitsAndFinishesItsSends() {
        SluiceClient client = client(Duration.ofSeconds(3));
        ConsumerOptions lazy = ConsumerOptions.defaults().commitInterval(Duration.ofHours(1));
        client.producer().sendAndAwait(Message.to("orders").queue(0).body("stuck"));
        client.consumer("billing", lazy).subscribe("orders").handleBlocking(delivery -> {
            events.add(delivery.bodyText());
            if (delivery.bodyText().equals("stuck")) {
                finish.await();
            }
        });
        soon().until(() -> events.size() == 3);
        CompletableFuture<Receipt> sends = client.producer(
                        ProducerOptions.defaults().bufferBytes(4096))
                .sendAll(Multi.createBy()
                        .repeating()
                        .supplier(() -> Message.to("bills"))
                        .indefinitely())
                .collect()
                .last()
                .subscribeAsCompletionStage();

        client.close();

        assertThat(lag("billing")).isOne();
        assertThat(ScriptedTest.failureOf(sends)).hasMessage("Not stored: The client has been closed.");
    }

    @Test
    void aMemberThatWaitsForOneHandlerGivesUpItsOtherQueue() {
        SluiceClient client = client(A_MINUTE);
        RunningHandler leaving = client.consumer("billing").subscribe("orders").handleBlocking(delivery -> {
            events.add(delivery.bodyText());
            if (delivery.queue() == 0) {
                finish.await();
            }
        });
        soon().until(() -> events.size() == 2);

        CompletableFuture<Void> left = leaving.closeAsync().subscribeAsCompletionStage();
        client.consumer("billing").subscribe("orders").handleBlocking(each -> events.add("next " + each.bodyText()));
        soon().until(() ->
                http.get("groups/billing/rebalances").json().toString().contains("is leaving"));
        client.producer().sendAndAwait(Message.to("orders").queue(0).body("c"));
        client.producer().sendAndAwait(Message.to("orders").queue(1).body("d"));

        soon().until(() -> events.contains("next d"));
        assertThat(left).isNotDone();
        assertThat(events).hasSize(3);
        finish.countDown();
        soon().untilAsserted(() -> assertThat(events.subList(2, events.size())).containsExactly("next d", "next c"));
    }

    @Test
    void aHandlerThatClosesItselfOrItsClientDoesNotWaitForItself() {
        SluiceClient client = client(Duration.ofHours(1));
        CompletableFuture<RunningHandler> own = new CompletableFuture<>();

        own.complete(client.consumer("billing", ConsumerOptions.defaults().concurrency(1))
                .subscribe("orders")
                .handleBlocking(delivery -> {
                    own.join().close();
                    client.close();
                    events.add("returned");
                }));

        own.join().ended().await().atMost(A_MINUTE);
        assertThat(events).containsExactly("returned");
        assertThat(lag("billing")).isOne();
    }

    private RunningHandler work(SluiceClient client, String group) {
        return client.consumer(group).subscribe("orders").handleBlocking(delivery -> {
            String name = group + " " + delivery.bodyText();
            events.add(name + " began");
            try {
                finish.await();
            } catch (InterruptedException e) {
                events.add(name + " interrupted");
                throw e;
            }
            events.add(name + " finished");
        });
    }

    private long lag(String group) {
        return http.get("groups/" + group + "/lag").json().get("lag").asLong();
    }

    private SluiceClient client(Duration closeTimeout) {
        SluiceClient client =
                SluiceClient.create(ClientOptions.of(node.namesrvAddress()).closeTimeout(closeTimeout));
        clients.add(client);
        return client;
    }

    private static ConditionFactory soon() {
        return await().atMost(A_MINUTE);
    }
}
