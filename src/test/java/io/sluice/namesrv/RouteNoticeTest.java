package io.sluice.namesrv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.heap.HeapLimit;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.FindRoute;
import io.sluice.wire.call.RouteChanged;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RouteNoticeTest {
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void eachLookupBringsOneNoticeEvenForATopicThatDoesNotExistYet() throws IOException {
        try (RawClient client = new RawClient(node.node().namesrvAddress().port())) {
            client.call(Call.FIND_ROUTE, new FindRoute("orders"));
            client.call(Call.FIND_ROUTE, new FindRoute("last"));

            create("unwatched");
            create("orders");
            resize(3);
            create("last");

            assertThat(Call.read(client.read(), RouteChanged.class).topic()).isEqualTo("orders");
            assertThat(Call.read(client.read(), RouteChanged.class).topic()).isEqualTo("last");
        }
    }

    @Test
    void aClientFollowsChangesWithoutWaitingForItsRefreshAlsoAfterARestart() {
        ClientOptions hourly = ClientOptions.of(node.namesrvAddress()).routeRefreshInterval(Duration.ofHours(1));
        try (SluiceClient client = SluiceClient.create(hourly)) {
            client.createTopic("orders", 2).await().indefinitely();

            for (int queues = 3; queues <= 6; queues++) {
                if (queues == 5) {
                    node.restart();
                }
                resize(queues);

                int expected = queues;
                await().until(() -> queuesSeenBy(client) == expected);
            }
        }
    }

    @Test
    void whenTheNodeHasNoRoomTheConnectionWithMostWatchesLosesItsOldest() throws IOException {
        int max = HeapLimit.ROUTE_WATCHES.max();
        try (RawClient greedy = new RawClient(node.node().namesrvAddress());
                RawClient modest = new RawClient(node.node().namesrvAddress())) {
            watch(modest, "modest-", max / 3);
            watch(greedy, "greedy-", max - max / 3);
            watch(modest, "last-", 1);

            List.of("greedy-0", "greedy-1", "modest-0").forEach(this::create);

            assertThat(Call.read(greedy.read(), RouteChanged.class).topic()).isEqualTo("greedy-1");
            assertThat(Call.read(modest.read(), RouteChanged.class).topic()).isEqualTo("modest-0");
        }
    }

    private static void watch(RawClient client, String prefix, int count) throws IOException {
        for (int number = 0; number < count; number++) {
            client.call(Call.FIND_ROUTE, new FindRoute(prefix + number));
        }
    }

    private static int queuesSeenBy(SluiceClient client) {
        return client.route("orders")
                .await()
                .indefinitely()
                .brokers()
                .get(0)
                .queues()
                .writeQueues();
    }

    private void create(String topic) {
        Http.to(node).post("topics", "{'name':'" + topic + "'}").expect(201);
    }

    private void resize(int queues) {
        Http.to(node)
                .call("PATCH", "topics/orders", "{'queues':" + queues + "}")
                .expect(200);
    }
}
