package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ClientHealth;
import io.sluice.model.ClientHealth.State;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HealthTest extends ScriptedTest {
    private final ScriptedServer brokerA = new ScriptedServer(vertx);
    private final ScriptedServer brokerB = new ScriptedServer(vertx);

    HealthTest() {
        server.publish(Names.ON_EVERY_BROKER, 1, brokerA.asBroker("a", 1), brokerB.asBroker("b", 1));
    }

    @Test
    void itFollowsServersThatGoAndComeBack() {
        SluiceClient client = client();
        assertThat(healthOf(client)).isEqualTo(new ClientHealth(State.CONNECTED, List.of()));

        server.close();
        brokerB.close();
        until(() -> healthOf(client).problems().size() == 2);
        assertThat(healthOf(client))
                .returns(State.DEGRADED, ClientHealth::state)
                .returns(true, ClientHealth::isConnected);
        assertThat(healthOf(client).problems().get(0))
                .startsWith("No name server of [" + server.address() + "] answered.");
        assertThat(healthOf(client).problems().get(1))
                .startsWith("b cannot be reached. ")
                .contains(brokerB.address().toString());

        brokerA.close();
        until(() -> healthOf(client).state() == State.DISCONNECTED);

        List.of(server, brokerA, brokerB).forEach(ScriptedServer::startAgain);
        until(() -> healthOf(client).state() == State.CONNECTED);

        client.close();
        assertThat(healthOf(client))
                .returns(State.CLOSED, ClientHealth::state)
                .returns(false, ClientHealth::isConnected);
    }

    @Test
    void aClientThatHasNeverReachedANameServerSaysSo() {
        server.close();

        ClientHealth health = healthOf(client());

        assertThat(health.isConnected()).isFalse();
        assertThat(health.problems()).singleElement().asString().contains("Cannot connect to " + server.address());
    }

    @Test
    void aFrozenBrokerIsNoticedAndMakesNoCheckWait() throws InterruptedException {
        SluiceClient client = client();
        healthOf(client);

        brokerB.withhold(Call.PING);
        brokerB.next(Call.PING);

        assertThat(healthOf(client).state()).isEqualTo(State.CONNECTED);
        until(() ->
                healthOf(client).problems().equals(List.of("b cannot be reached. It did not answer within 3000 ms.")));
    }

    @Test
    void closingAnswersTheFirstCheck() throws InterruptedException {
        server.withhold(Call.FIND_ROUTE);
        SluiceClient client = client();
        CompletableFuture<ClientHealth> first = client.health().subscribeAsCompletionStage();
        server.next(Call.FIND_ROUTE);

        client.close();

        assertThat(first.join().state()).isEqualTo(State.CLOSED);
    }

    @Test
    void aRefusedSubscriptionIsAProblemUntilTheApplicationSubscribesAgain() {
        SluiceClient client = client();
        server.on(Call.SUBSCRIBE, request -> request.refuse(ErrorCode.DENIED, "Not for you."));
        client.consumer("billing").subscribe(ORDERS).handleBlocking(each -> {});
        client.consumer("billing").subscribe("not-created-yet").handleBlocking(each -> {});
        until(() ->
                healthOf(client).problems().equals(List.of("Group billing on topic orders has stopped. Not for you.")));

        server.on(Call.SUBSCRIBE, request -> request.refuse(ErrorCode.NOT_READABLE, "Not now."));
        client.consumer("billing").subscribe(ORDERS).handleBlocking(each -> {});
        until(() -> healthOf(client)
                .problems()
                .equals(List.of("Group billing on topic orders is not subscribed on a. Not now.")));

        server.on(Call.SUBSCRIBE, request -> request.answer(Body.EMPTY));
        until(() -> healthOf(client).state() == State.CONNECTED);
    }

    private static ClientHealth healthOf(SluiceClient client) {
        return client.health().await().atMost(PATIENCE);
    }
}
