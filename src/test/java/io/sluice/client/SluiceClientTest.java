package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.model.ErrorCode;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.Body;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Threads, closing and bad arguments. */
class SluiceClientTest extends ScriptedTest {
    private final ModelBroker broker = new ModelBroker(1024);

    @Test
    void resultsArriveOnTheContextThatSubscribed() throws Exception {
        server.on(Call.PRODUCE, broker::serve);
        SluiceClient client = client();
        Context caller = vertx.getOrCreateContext();
        List<CompletableFuture<Context>> contexts = List.of(
                contextOfResult(caller, client.route(ORDERS)),
                contextOfResult(caller, client.route("missing")),
                contextOfResult(caller, client.producer().send(order("x"))),
                contextOfResult(caller, client.producer().send(order("x").queue(9))),
                contextOfResult(
                        caller,
                        client.consumer("billing")
                                .subscribe(ORDERS)
                                .deliveries()
                                .toUni()));
        ScriptedFeed.accept(server, 0).deliver(0, "a");

        assertThat(contexts).map(CompletableFuture::join).containsOnly(caller);
        assertThat(contextOfResult(caller, client.closeAsync()).join()).isSameAs(caller);
    }

    @Test
    void aSendHappensOnceForEachSubscription() {
        server.on(Call.PRODUCE, broker::serve);
        SluiceProducer producer = client().producer();
        Uni<Receipt> twice = producer.send(order("twice"));
        producer.sendAndAwait(order("first"));

        twice.await().atMost(PATIENCE);
        twice.await().atMost(PATIENCE);

        assertThat(broker.queue(0)).containsExactly("first", "twice", "twice");
    }

    @Test
    void closingFlushesSendsAndCommits() throws Exception {
        SluiceClient client = client(options -> options.closeTimeout(PATIENCE));
        ConsumerOptions lazy = ConsumerOptions.defaults().commitInterval(Duration.ofHours(1));
        AssertSubscriber<Delivery> subscriber = client.consumer("billing", lazy)
                .subscribe(ORDERS)
                .deliveries()
                .subscribe()
                .withSubscriber(AssertSubscriber.create(0));
        ScriptedFeed.accept(server, 0).deliver(0, "a");
        Delivery inHand = subscriber.awaitNextItem(PATIENCE).getLastItem();
        CompletableFuture<Receipt> send = start(client.producer(), order("x"));

        CompletableFuture<Void> closed = client.closeAsync().subscribeAsCompletionStage();
        subscriber.awaitCompletion(PATIENCE);
        inHand.ack().await().indefinitely();
        Request commit = server.next(Call.COMMIT);
        commit.answer(Body.EMPTY);
        server.next(Call.UNSUBSCRIBE).answer(Body.EMPTY);
        assertThat(closed).isNotDone();
        broker.serve(server.next(Call.PRODUCE));
        closed.join();

        assertThat(commit.read(Commit.class).positions()).containsExactly(new QueueCommit(0, 1, 1, false));
        assertThat(send).isCompleted();
    }

    @Test
    void whatCannotFinishOrComesAfterClosingFailsAsClosed() throws Exception {
        SluiceClient client = client();
        CompletableFuture<Receipt> inFlight = start(client.producer(), order("x"));
        server.next(Call.PRODUCE);

        client.close();

        assertThat(failureOf(inFlight))
                .returns(ErrorCode.CLOSED, SendFailure::code)
                .returns(SendFailure.Outcome.UNKNOWN, SendFailure::outcome);
        assertThat(failureOf(start(client.producer(), order("x"))))
                .hasMessage("Not stored: The client has been closed.");
        assertThatThrownBy(() -> client.route(ORDERS).await().atMost(PATIENCE)).hasMessageContaining("closed");
        TopicSubscription orders = client.consumer("billing").subscribe(ORDERS);
        assertThatThrownBy(() -> orders.deliveries().toUni().await().atMost(PATIENCE))
                .hasMessageContaining("closed");
        try (BlockingReceiver receiver = orders.openReceiver()) {
            assertThatThrownBy(() -> receiver.receive(PATIENCE)).hasMessageContaining("closed");
        }
    }

    @Test
    void closingOnTheClientsOwnEventLoopDoesNotDeadlock() {
        SluiceClient client = client();

        client.route(ORDERS).invoke(client::close).await().atMost(PATIENCE);

        assertThat(client.closeAsync().subscribeAsCompletionStage()).succeedsWithin(PATIENCE);
    }

    @Test
    void aBorrowedVertxOutlivesItsClientButNoClientOutlivesItsVertx() throws Exception {
        Vertx borrowed = Vertx.vertx();
        ClientOptions options = ClientOptions.of(server.address().toString());
        SluiceClient.create(borrowed, options).close();
        SluiceClient client = SluiceClient.create(borrowed, options);
        CompletableFuture<Receipt> send = start(client.producer(), order("x"));
        server.next(Call.PRODUCE);

        borrowed.close().await();
        client.close();

        assertThat(failureOf(send).outcome()).isEqualTo(SendFailure.Outcome.UNKNOWN);
    }

    @Test
    void theBlockingCallsRefuseAnEventLoop() {
        SluiceClient client = client();
        BlockingReceiver receiver = client.consumer("billing").subscribe(ORDERS).openReceiver();

        assertThatThrownBy(() -> client.route(ORDERS)
                        .invoke(() -> client.producer().sendAndAwait(order("x")))
                        .await()
                        .atMost(PATIENCE))
                .hasMessage("sendAndAwait() would block an event loop. Use send() there.");
        assertThatThrownBy(() -> client.route(ORDERS)
                        .invoke(() -> receiver.receive(PATIENCE))
                        .await()
                        .atMost(PATIENCE))
                .isInstanceOf(IllegalStateException.class);
        assertThat(receiver.receive(Duration.ZERO)).isEmpty();
    }

    @Test
    void badArgumentsThrowAtTheCallAndNameTheLimit() {
        SluiceClient client = client();

        assertThatThrownBy(() -> SluiceClient.create("localhost")).hasMessageContaining("HOST:PORT");
        assertThatThrownBy(() -> client.consumer("no spaces")).isInstanceOf(SluiceException.class);
        assertThatThrownBy(() -> client.createTopic(ORDERS, 0)).hasMessageContaining("from 1 to 10000");
        assertThatThrownBy(() -> ProducerOptions.defaults().sendTimeout(Duration.ofHours(1)))
                .hasMessage("sendTimeout is PT1H. It must be from 1 to 600000 ms.");
    }

    private static CompletableFuture<Context> contextOfResult(Context caller, Uni<?> uni) {
        CompletableFuture<Context> context = new CompletableFuture<>();
        caller.runOnContext(v -> uni.subscribe()
                .with(
                        item -> context.complete(Vertx.currentContext()),
                        failure -> context.complete(Vertx.currentContext())));
        return context;
    }

    @Test
    void aBlockingCallIsRefusedOnAThreadThatAFrameworkHasToldMutinyOf() {
        SluiceProducer producer = client().producer();
        Thread eventLoop = Thread.currentThread();
        Infrastructure.setCanCallerThreadBeBlockedSupplier(() -> !eventLoop.equals(Thread.currentThread()));
        try {
            assertThatThrownBy(() -> producer.sendAndAwait(order("1")))
                    .hasMessageContaining("would block an event loop");
        } finally {
            Infrastructure.resetCanCallerThreadBeBlockedSupplier();
        }
    }
}
