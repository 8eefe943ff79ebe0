package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.model.Receipt;
import io.sluice.model.TopicRoute;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.RouteAnswer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Routes from name servers that push, lag, freeze and are cut off. */
class NameServersTest extends ScriptedTest {
    private final AtomicInteger lookups = new AtomicInteger();
    private final ModelBroker broker = new ModelBroker(1024);
    private ScriptedServer inUse;
    private ScriptedServer spare;

    @Test
    void changesInQuickSuccessionAreNotHeldToThePaceOfErrors() {
        SluiceClient client = client();
        routeOf(client, ORDERS);

        // At one lookup in 100 ms this would take 15 s.
        assertThat(CompletableFuture.runAsync(() ->
                        IntStream.range(2, 152).forEach(queues -> reroute(client, server.asBroker("a", queues)))))
                .succeedsWithin(Duration.ofSeconds(12));
    }

    @Test
    void endlessNoticesDoNotMakeLookupsSpin() {
        server.on(Call.FIND_ROUTE, request -> {
            countAndAnswer(request);
            server.announce(ORDERS);
        });
        long startNs = System.nanoTime();

        routeOf(client(), ORDERS);
        until(() -> lookups.get() > 300);

        assertThat(Duration.ofNanos(System.nanoTime() - startNs)).isGreaterThan(Duration.ofMillis(300 * 4));
    }

    @ParameterizedTest
    @CsvSource({"7, 4", "6, 9"})
    void anOlderRouteNeverReplacesANewerOne(long id, long version) {
        TopicRoute newer = server.publish(new TopicRoute(ORDERS, 7, 5, List.of(server.asBroker("a", 2))));
        SluiceClient client = client();
        routeOf(client, ORDERS);

        server.publish(new TopicRoute(ORDERS, id, version, List.of(server.asBroker("a", 1))));
        awaitLookups(ORDERS);

        assertThat(routeOf(client, ORDERS)).isEqualTo(newer);
    }

    @Test
    void aNameServerThatStartedAgainOnEmptyDataIsBelievedInTheEnd() throws Exception {
        SluiceClient client = client();
        routeOf(client, ORDERS);
        server.withhold(Call.FIND_ROUTE);
        server.announce(ORDERS);
        Request cutOff = server.next(Call.FIND_ROUTE);

        TopicRoute anew = server.publish(ORDERS, 2, server.asBroker("a", 1));
        server.on(Call.FIND_ROUTE, server::answerLookup);
        cutOff.disconnect();

        until(() -> routeOf(client, ORDERS).equals(anew));
    }

    @Test
    void aCreatedTopicOutlastsALaggingNameServerAndIsWatchedAtOnce() {
        server.publish(Names.TEMPLATE, 1, server.asBroker("a", 8));
        TopicRoute created = new TopicRoute("fresh", 9, 1, List.of(server.asBroker("a", 1), offline("b", 1)));
        server.on(Call.CREATE_TOPIC, request -> request.answer(new RouteAnswer(created)));
        SluiceClient client = client();
        client.createTopic("fresh", 1).await().atMost(PATIENCE);

        awaitLookups("fresh");
        assertThat(routeOf(client, "fresh")).isEqualTo(created);

        TopicRoute whole = server.publish("fresh", 9, server.asBroker("a", 1), server.asBroker("b", 1));
        server.announce("fresh");
        until(() -> routeOf(client, "fresh").equals(whole));
    }

    @Test
    void aCreationThatIsRefusedForNowIsTriedAgain() throws Exception {
        server.publish(Names.TEMPLATE, 1, server.asBroker("a", 8));
        server.on(Call.PRODUCE, broker::serve);
        CompletableFuture<Receipt> send = start(client().producer(), Message.to("fresh"));

        server.next(Call.CREATE_TOPIC).refuse(ErrorCode.UNAVAILABLE, "There is no quorum.");
        server.next(Call.CREATE_TOPIC)
                .answer(new RouteAnswer(new TopicRoute("fresh", 9, 1, List.of(server.asBroker("a", 1)))));

        assertThat(send).succeedsWithin(PATIENCE);
    }

    @Test
    void aDeletedTopicIsNotBroughtBackByANameServerThatMissedTheDeletion() {
        SluiceClient client = clientOfTwo(server.asBroker("a", 1));
        client.consumer("billing").subscribe(ORDERS).openReceiver();
        spare.on(Call.FIND_ROUTE, request -> {
            lookups.incrementAndGet();
            spare.answerLookup(request);
        });

        inUse.withdraw(ORDERS);
        inUse.announce(ORDERS);
        until(() -> client.route(ORDERS)
                        .map(route -> false)
                        .onFailure()
                        .recoverWithItem(true)
                        .await()
                        .indefinitely()
                && lookups.get() > 1);

        assertThatThrownBy(() -> routeOf(client, ORDERS)).hasMessageContaining("no such topic");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void routesAreWatchedElsewhereWhenTheirNameServerIsLostOrFrozen(boolean frozen) {
        SluiceClient client = clientOfTwo(server.asBroker("a", 1));
        TopicRoute missed = spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 2));

        if (frozen) {
            inUse.freeze();
        } else {
            inUse.close();
        }

        until(() -> routeOf(client, ORDERS).equals(missed));
        TopicRoute pushed = spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 3));
        spare.announce(ORDERS);
        until(() -> routeOf(client, ORDERS).equals(pushed));
    }

    @Test
    void aSendThatWaitsForAnOfflineBrokerFindsItThroughAnotherNameServer() {
        server.on(Call.PRODUCE, broker::serve);
        SluiceClient client = clientOfTwo(offline("a", 1));
        CompletableFuture<Receipt> send = start(client.producer(), order("1"));

        spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1));

        assertThat(send).succeedsWithin(PATIENCE);
        TopicRoute pushed = spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 3));
        spare.announce(ORDERS);
        until(() -> routeOf(client, ORDERS).equals(pushed));
    }

    @Test
    void aNameServerThatLosesItsBrokersOneByOneIsLeftForOneThatHasThem() {
        SluiceClient client = clientOfTwo(server.asBroker("a", 1));
        BrokerRoute dead = offline("dead", 1);
        TopicRoute agreed = spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1), dead);
        inUse.publish(agreed);
        inUse.announce(ORDERS);
        until(() -> routeOf(client, ORDERS).equals(agreed));
        // The spare has only just been asked, and announces nothing.
        inUse.on(Call.FIND_ROUTE, request -> {
            inUse.publish(ORDERS, ORDERS_ID, offline("a", 1), dead);
            inUse.answerLookup(request);
            spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 2), dead);
        });

        inUse.announce(ORDERS);

        until(() -> routeOf(client, ORDERS).brokers().get(0).equals(server.asBroker("a", 2)));
    }

    @Test
    void withEveryNameServerDownWorkGoesOnAndRoutesAreWatchedAgainAfterwards() throws Exception {
        server.on(Call.PRODUCE, broker::serve);
        SluiceClient client = clientOfTwo(server.asBroker("a", 1));
        inUse.close();
        spare.close();
        assertThatThrownBy(() -> routeOf(client, "other")).hasMessageContaining("No name server");

        assertThat(start(client.producer(), order("1"))).succeedsWithin(PATIENCE);
        BlockingReceiver receiver = client.consumer("billing").subscribe(ORDERS).openReceiver();
        ScriptedFeed.accept(server, 0).deliver(0, "1");
        assertThat(receiver.receive(PATIENCE)).isPresent();

        TopicRoute missed = spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 2));
        spare.startAgain();
        until(() -> routeOf(client, ORDERS).equals(missed));
        TopicRoute pushed = spare.publish(ORDERS, ORDERS_ID, server.asBroker("a", 3));
        spare.announce(ORDERS);
        until(() -> routeOf(client, ORDERS).equals(pushed));
    }

    @Test
    void aTopicThatItsNameServerMislaidIsFollowedOnceItIsFoundAgain() throws Exception {
        SluiceClient client = client();
        client.consumer("billing").subscribe(ORDERS).openReceiver();
        ScriptedFeed.accept(server, 0);
        server.withdraw(ORDERS);
        awaitLookups(ORDERS);

        ScriptedServer moved = new ScriptedServer(vertx);
        server.publish(ORDERS, ORDERS_ID, moved.asBroker("a", 1));
        server.announce(ORDERS);

        assertThat(ScriptedFeed.accept(moved, 0).subscribe().topicId()).isEqualTo(ORDERS_ID);
    }

    @Test
    void aSubscriberFindsATopicThatOnlyAnotherNameServerKnows() throws Exception {
        SluiceClient client = clientOfTwo(server.asBroker("a", 1));
        spare.publish("fresh", 9, server.asBroker("a", 1));

        client.consumer("billing").subscribe("fresh").openReceiver();

        assertThat(ScriptedFeed.accept(server, 0).subscribe().topicId()).isEqualTo(9);
    }

    @Test
    void clientsSpreadOverTheNameServers() {
        ScriptedServer second = new ScriptedServer(vertx);
        second.publish(ORDERS, ORDERS_ID + 1, server.asBroker("a", 1));
        Set<Long> seen = new HashSet<>();

        for (int i = 0; i < 40 && seen.size() < 2; i++) {
            seen.add(routeOf(client(List.of(server, second), options -> options), ORDERS)
                    .id());
        }

        assertThat(seen).hasSize(2);
    }

    /** Its name servers both give this route. Which of them it uses is its own choice, and is found out here. */
    private SluiceClient clientOfTwo(BrokerRoute orders) {
        List<ScriptedServer> both = List.of(new ScriptedServer(vertx), new ScriptedServer(vertx));
        for (int i = 0; i < 2; i++) {
            both.get(i).publish("which", i, server.asBroker("a", 1));
            both.get(i).publish(ORDERS, ORDERS_ID, orders);
        }
        SluiceClient client = client(both, options -> options.routeRefreshInterval(Duration.ofHours(1)));
        int chosen = (int) routeOf(client, "which").id();
        inUse = both.get(chosen);
        spare = both.get(1 - chosen);
        routeOf(client, ORDERS);
        return client;
    }

    /** Returns when the client has acted on an answer that was given after this was called. */
    private void awaitLookups(String topic) {
        server.on(Call.FIND_ROUTE, this::countAndAnswer);
        until(() -> {
            server.announce(topic);
            return lookups.get() > 1;
        });
    }

    private void countAndAnswer(Request request) {
        lookups.incrementAndGet();
        server.answerLookup(request);
    }
}
