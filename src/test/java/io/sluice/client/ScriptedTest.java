package io.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.wire.Batch;
import io.sluice.wire.BatchCursor;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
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
        ClientOptions options = ClientOptions.of(server.address().toString()).closeTimeout(Duration.ZERO);
        SluiceClient client = SluiceClient.create(changes.apply(options));
        clients.add(client);
        return client;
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
