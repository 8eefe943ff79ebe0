package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.OpenQueues;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.Serving;
import io.sluice.model.Address;
import io.sluice.model.TopicRoute;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The route that a send over HTTP goes by, of a topic that its broker has not opened. */
@ExtendWith(VertxExtension.class)
class OpeningRouteTest extends CatalogTest {
    private static final LiveBroker BROKER =
            new LiveBroker("east", "a", "node-a", Address.parse("127.0.0.1:10911"), Map.of(), 1);

    private Serving serving;

    @BeforeEach
    void createTopic() {
        register("east", "a");
        apply(new CreateOnFirstSend("orders", 0, false, CONTEXT));
        serving = new Serving(catalog);
    }

    @Test
    void aLiveBrokerIsWaitedFor(Vertx vertx) throws TimeoutException {
        serving.put(BROKER);
        Future<TopicRoute> route =
                new RouteTable(serving).openedRoute("orders", any -> false, vertx.getOrCreateContext());

        Topic topic = catalog.findTopic("orders");
        serving.put(new OpenQueues("a", 1, "orders", topic.id(), topic.version(), 8));

        assertThat(masterIn(route)).isEqualTo(BROKER.address());
    }

    @Test
    void oneThatNeverOpensItIsOfflineInTheEnd(Vertx vertx) throws TimeoutException {
        serving.put(BROKER);

        assertThat(masterIn(new RouteTable(serving).openedRoute("orders", any -> false, vertx.getOrCreateContext())))
                .isNull();
    }

    @Test
    void aBrokerThatIsDownIsNotWaitedFor(Vertx vertx) {
        assertThat(new RouteTable(serving)
                        .openedRoute("orders", any -> false, vertx.getOrCreateContext())
                        .succeeded())
                .isTrue();
    }

    @Test
    void norIsOneThatTheSendCanDoWithout(Vertx vertx) {
        serving.put(BROKER);

        assertThat(new RouteTable(serving)
                        .openedRoute("orders", any -> true, vertx.getOrCreateContext())
                        .succeeded())
                .isTrue();
    }

    private static Address masterIn(Future<TopicRoute> route) throws TimeoutException {
        return route.await(30, TimeUnit.SECONDS).brokers().get(0).master();
    }
}
