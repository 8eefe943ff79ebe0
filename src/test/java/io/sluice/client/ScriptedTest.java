package io.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Queues;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.TopicRoute;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a scripted server that has the topic "orders", with one queue, and closes its clients. */
@Timeout(60)
abstract class ScriptedTest {
    static final Duration PATIENCE = Duration.ofSeconds(20);
    static final String ORDERS = "orders";
    static final long ORDERS_ID = 7;

    final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
    final ScriptedServer server = new ScriptedServer(vertx);

    private final List<SluiceClient> clients = new ArrayList<>();

    ScriptedTest() {
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1));
    }

    @AfterEach
    void closeEverything() {
        clients.forEach(SluiceClient::close);
        vertx.close().await();
    }

    /** It does not wait, when it closes, for answers that the script will never give. */
    SluiceClient client() {
        return client(options -> options);
    }

    SluiceClient client(UnaryOperator<ClientOptions> changes) {
        return client(List.of(server), changes);
    }

    SluiceClient client(List<ScriptedServer> nameServers, UnaryOperator<ClientOptions> changes) {
        String addresses =
                nameServers.stream().map(each -> each.address().toString()).collect(Collectors.joining(";"));
        ClientOptions options = ClientOptions.of(addresses).closeTimeout(Duration.ZERO);
        SluiceClient client = SluiceClient.create(changes.apply(options));
        clients.add(client);
        return client;
    }

    static BrokerRoute offline(String name, int queues) {
        return new BrokerRoute("cluster", name, null, Queues.of(queues));
    }

    static TopicRoute routeOf(SluiceClient client, String topic) {
        return client.route(topic).await().atMost(PATIENCE);
    }

    static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(2)).atMost(PATIENCE).until(condition);
    }

    /** Changes the brokers of "orders", and waits until the client has heard. */
    void reroute(SluiceClient client, BrokerRoute... brokers) {
        TopicRoute route = server.publish(ORDERS, ORDERS_ID, brokers);
        server.announce(ORDERS);
        until(() -> routeOf(client, ORDERS).equals(route));
    }

    static void refuse(Request request, ErrorCode code) {
        Produced.Result refusal = Produced.Result.failed(SendFailure.notStored(code, "Refused."));
        request.answer(new Produced(
                Collections.nCopies(request.read(Produce::read).items().size(), refusal)));
    }

    static Message order(String text) {
        return Message.to(ORDERS).body(text);
    }

    static CompletableFuture<Receipt> start(SluiceProducer producer, Message message) {
        return producer.send(message).subscribeAsCompletionStage();
    }

    static SendFailure failureOf(CompletableFuture<Receipt> send) {
        Throwable failure = send.handle((receipt, thrown) -> thrown).join();
        assertThat(failure).isInstanceOf(SendFailure.class);
        return (SendFailure) failure;
    }

    static List<String> texts(Batch batch) {
        List<String> texts = new ArrayList<>();
        for (BatchCursor cursor = batch.cursor(); cursor.next(); ) {
            texts.add(new String(cursor.body(), UTF_8));
        }
        return texts;
    }
}
