package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.wire.Body;
import io.sluice.wire.batch.StoredBatch;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Ended;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A subscription over a healthy broker, "a", and one that gets into trouble, "b". */
class ConsumerFailoverTest extends ScriptedTest {
    private final ScriptedServer b = new ScriptedServer(vertx);
    private SluiceClient client;
    private BlockingReceiver receiver;
    private ScriptedFeed fromA;
    private ScriptedFeed fromB;
    private long offsetOnA;

    @BeforeEach
    void subscribeOnBoth() throws InterruptedException {
        server.on(Call.COMMIT, request -> request.answer(Body.EMPTY));
        server.on(Call.UNSUBSCRIBE, request -> request.answer(Body.EMPTY));
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1), b.asBroker("b", 1));
        client = client(options -> options.requestTimeout(Duration.ofMinutes(1)));
        receiver = client.consumer("billing").subscribe(ORDERS).openReceiver();
        fromA = ScriptedFeed.accept(server, 0);
        fromB = ScriptedFeed.accept(b, 0);
        fromB.deliver(0, "b0");
        assertThat(take()).isEqualTo("b0");
    }

    @Test
    void aFrozenBrokerThatReturnsAtANewAddressRepeatsNothing() throws Exception {
        b.freeze();
        reroute(client, server.asBroker("a", 1), offline("b", 1));
        assertTheOtherGoesOn();

        ScriptedServer back = new ScriptedServer(vertx);
        reroute(client, server.asBroker("a", 1), back.asBroker("b", 1));
        ScriptedFeed.accept(back, 0).deliver(0, "b0", "b1");

        assertThat(take()).isEqualTo("b1");
    }

    @Test
    void aBrokerThatReturnsEmptyIsReadFromItsStart() throws Exception {
        b.close();
        assertTheOtherGoesOn();

        ScriptedServer back = new ScriptedServer(vertx);
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1), back.asBroker("b", 1));
        ScriptedFeed.accept(back, 0)
                .deliver(1, new StoredBatch(0, ScriptedFeed.STORE_TIME_MS + 1, ScriptedFeed.batch("new")));

        assertThat(take()).isEqualTo("new");
    }

    @Test
    void aSessionOutlivesItsBrokersPlaceInTheRouteButIsNotRenewedAtThatAddress() throws Exception {
        reroute(client, server.asBroker("a", 1), offline("b", 1));
        fromB.deliver(1, "b1");
        assertThat(take()).isEqualTo("b1");
        server.withhold(Call.FIND_ROUTE);

        fromB.request().disconnect();

        // It looks the route up each time that it would subscribe again.
        for (int i = 0; i < 3; i++) {
            server.answerLookup(server.next(Call.FIND_ROUTE));
        }
        assertThat(b.waiting(Call.SUBSCRIBE)).isEmpty();
    }

    @Test
    void aDisabledBrokerIsReadAgainOnceItIsEnabled() throws Exception {
        endOnB(ErrorCode.NOT_READABLE);
        b.next(Call.SUBSCRIBE).refuse(ErrorCode.NOT_READABLE, "Disabled.");
        assertTheOtherGoesOn();

        ScriptedFeed.accept(b, 0).deliver(0, "b0", "b1");

        assertThat(take()).isEqualTo("b1");
    }

    @Test
    void aBrokerThatIsRemovedFromTheTopicEndsOnlyItsOwnPartAndMayBeAddedAgain() throws Exception {
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1));
        b.on(Call.SUBSCRIBE, request -> request.refuse(ErrorCode.NO_SUCH_TOPIC, "Not here."));
        endOnB(ErrorCode.NO_SUCH_TOPIC);
        until(() -> routeOf(client, ORDERS).brokers().size() == 1);
        assertTheOtherGoesOn();

        ScriptedServer back = new ScriptedServer(vertx);
        reroute(client, server.asBroker("a", 1), back.asBroker("b", 1));
        ScriptedFeed.accept(back, 0).deliver(0, "again");

        assertThat(take()).isEqualTo("again");
    }

    @Test
    void anAddedBrokersOutrightRefusalDoesNotEndTheSubscription() throws Exception {
        ScriptedServer c = new ScriptedServer(vertx);
        reroute(client, server.asBroker("a", 1), b.asBroker("b", 1), c.asBroker("c", 1));

        c.next(Call.SUBSCRIBE).refuse(ErrorCode.LIMIT_REACHED, "Too many members.");
        ScriptedFeed.accept(c, 0).deliver(0, "c0");

        assertThat(take()).isEqualTo("c0");
    }

    @Test
    void closingDoesNotWaitForAFrozenBroker() {
        b.freeze();

        assertThat(CompletableFuture.runAsync(receiver::close)).succeedsWithin(PATIENCE);
    }

    private void endOnB(ErrorCode code) {
        fromB.request().push(Call.ENDED, new Ended(fromB.subscribe().subscription(), code, "Ended."));
    }

    private void assertTheOtherGoesOn() {
        fromA.deliver(offsetOnA++, "from a");
        assertThat(take()).isEqualTo("from a");
    }

    private String take() {
        Delivery delivery = receiver.receive(PATIENCE).orElseThrow();
        delivery.ack().await().indefinitely();
        return delivery.bodyText();
    }
}
