package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.CreateTopicRequest;
import io.sluice.wire.call.RouteAnswer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RoutesTest extends ScriptedTest {
    @Test
    void callersShareOneLookupAndThenTheCache() throws Exception {
        server.withhold(Call.FIND_ROUTE);
        SluiceClient client = client();
        List<CompletableFuture<TopicRoute>> callers = IntStream.range(0, 50)
                .mapToObj(i -> client.route(ORDERS).subscribeAsCompletionStage())
                .toList();

        server.answerLookup(server.next(Call.FIND_ROUTE));

        assertThat(callers).allSatisfy(caller -> assertThat(caller.join().id()).isEqualTo(ORDERS_ID));
        assertThat(routeOf(client, ORDERS).id()).isEqualTo(ORDERS_ID);
        assertThat(server.waiting(Call.FIND_ROUTE)).isEmpty();
    }

    @Test
    void aRouteIsRefreshedAndIsKeptWhileNoNameServerAnswers() throws Exception {
        SluiceClient client = client(options -> options.routeRefreshInterval(Duration.ofMillis(100)));
        routeOf(client, ORDERS);
        TopicRoute wider = server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 4));
        await().until(() -> routeOf(client, ORDERS).equals(wider));

        server.withhold(Call.FIND_ROUTE);
        server.next(Call.FIND_ROUTE).disconnect();
        server.next(Call.FIND_ROUTE);

        assertThat(routeOf(client, ORDERS)).isEqualTo(wider);
    }

    @Test
    void lookupsPassOverNameServersThatFailOrAreSilent() {
        ScriptedServer rude = new ScriptedServer(vertx);
        rude.on(Call.FIND_ROUTE, Request::disconnect);
        ScriptedServer silent = new ScriptedServer(vertx);
        silent.withhold(Call.FIND_ROUTE);
        server.publish("other", 8, server.asBroker("a", 1));
        String addresses = rude.address() + ";" + silent.address() + ";" + server.address();

        try (SluiceClient client =
                SluiceClient.create(ClientOptions.of(addresses).requestTimeout(Duration.ofSeconds(1)))) {
            assertThat(routeOf(client, ORDERS).id()).isEqualTo(ORDERS_ID);
            assertThat(routeOf(client, "other").id()).isEqualTo(8);
        }
        assertThat(silent.waiting(Call.FIND_ROUTE)).hasSizeLessThan(2);
    }

    @Test
    void aFailedLookupSaysWhy() {
        SluiceClient client = client();
        assertThatThrownBy(() -> routeOf(client, "missing"))
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NO_SUCH_TOPIC));

        server.on(Call.FIND_ROUTE, Request::disconnect);
        assertThatThrownBy(() -> routeOf(client, ORDERS))
                .hasMessageContaining("No name server of [" + server.address() + "] answered");
    }

    @Test
    void firstSendsCreateTheirTopicOnceAndKeepTheirOrder() throws Exception {
        server.publish(Names.TEMPLATE, 1, server.asBroker("a", 8));
        ModelBroker broker = new ModelBroker(1024);
        server.on(Call.PRODUCE, broker::serve);
        SluiceProducer producer = client(options -> options.clientId("me")).producer();
        List<String> texts = IntStream.range(0, 300).mapToObj(Integer::toString).toList();
        List<CompletableFuture<Receipt>> sends = texts.stream()
                .map(text -> start(producer, Message.to("fresh").body(text)))
                .toList();

        Request creation = server.next(Call.CREATE_TOPIC);
        creation.answer(new RouteAnswer(new TopicRoute("fresh", 9, 1, List.of(server.asBroker("a", 1)))));
        sends.forEach(CompletableFuture::join);

        assertThat(creation.read(CreateTopicRequest::read)).isEqualTo(new CreateTopicRequest("fresh", 0, true, "me"));
        assertThat(server.waiting(Call.CREATE_TOPIC)).isEmpty();
        assertThat(broker.queue(0)).isEqualTo(texts);
    }

    @Test
    void aRefusedCreationFailsTheSendWithTheBrokersReason() {
        server.publish(Names.TEMPLATE, 1, server.asBroker("a", 8));
        server.on(Call.CREATE_TOPIC, request -> request.refuse(ErrorCode.CREATION_DISABLED, "Creation is off."));

        SendFailure failure = failureOf(start(client().producer(), Message.to("fresh")));

        assertThat(failure.code()).isEqualTo(ErrorCode.CREATION_DISABLED);
        assertThat(failure).hasMessage("Not stored: Creation is off.");
    }

    @Test
    void createTopicAsksOutright() throws Exception {
        server.publish(Names.TEMPLATE, 1, server.asBroker("a", 8));
        SluiceClient client = client(options -> options.clientId("me"));
        CompletableFuture<TopicRoute> created = client.createTopic("fresh", 3).subscribeAsCompletionStage();
        TopicRoute route = new TopicRoute("fresh", 9, 1, List.of(server.asBroker("a", 3)));

        Request creation = server.next(Call.CREATE_TOPIC);
        creation.answer(new RouteAnswer(route));

        assertThat(creation.read(CreateTopicRequest::read)).isEqualTo(new CreateTopicRequest("fresh", 3, false, "me"));
        assertThat(created.join()).isEqualTo(route);
        assertThat(routeOf(client, "fresh")).isEqualTo(route);
    }
}
