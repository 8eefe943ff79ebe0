package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.cli.call.AdminClient;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.Seeder;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator looks for is found. */
class FindingTest {
    private static TestNode node;
    private static Http http;
    private static Seeder seed;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        http = Http.to(node);
        seed = new Seeder(http);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void theLatestArePagedNewestFirstWithNoneLeftOut() {
        http.post("topics", "{'name':'uneven','queues':5}").expect(201);
        Random random = new Random(7);
        List<String> sent = new ArrayList<>();
        int[] ends = new int[5];
        for (int batch = 0; batch < 30; batch++) {
            int queue = random.nextInt(3) == 0 ? random.nextInt(5) : 0;
            int count = 1 + random.nextInt(12);
            seed.send("uneven", count, ",'queue':%s,'tag':'q%1$s'".formatted(queue));
            IntStream.range(0, count).forEach(number -> sent.add(0, queue + ":" + ends[queue]++));
            if (batch % 10 == 5) {
                node.broker().store().rollAbove(0);
            }
        }

        for (int limit : List.of(4, 25, 1000)) {
            assertThat(latest("uneven", "limit=" + limit)).isEqualTo(sent);
        }
        assertThat(latest("uneven", "limit=3&tags=q2"))
                .isNotEmpty()
                .isEqualTo(sent.stream().filter(place -> place.startsWith("2:")).toList());
        http.get("topics/uneven/search?latest=true&key=k").expectProblem(400, "INVALID_REQUEST");
    }

    @Test
    void idsOwnersAndReasonsAreFoundInEitherCase() {
        http.post("topics", "{'name':'found','owners':['Team-Payments'],'reason':'For Ticket 4711'}")
                .expect(201);
        http.post("groups", "{'name':'found','owners':['Team-Payments']}").expect(201);
        String id = http.post("topics/found/messages", "{'body':'x'}").text("/messageId");

        assertThat(http.get("topics/found/search?id=" + id.toLowerCase(Locale.ROOT))
                        .text("/items/0/messageId"))
                .isEqualTo(id);
        assertThat(http.get("topics?ownerSearch=payM").text("/items/0/name")).isEqualTo("found");
        assertThat(http.get("backlogs?ownerSearch=payM").text("/items/0/group/name"))
                .isEqualTo("found");
        assertThat(http.get("topics?owner=payM").json().get("items")).isEmpty();
        assertThat(http.get("audit?q=ticket").text("/items/0/subject")).isEqualTo("found");
        assertThat(http.get("topics/%25DLQ%25found/explanation").text("/exists"))
                .isEqualTo("true");
    }

    @Test
    void aLastErrorKeepsItsCause() {
        seed.createPair("caused");
        seed.sendNumbered("caused", 1);
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver receiver =
                        client.consumer("caused").subscribe("caused").openReceiver()) {
            receiver.receive(Duration.ofSeconds(30))
                    .orElseThrow()
                    .nack(new IllegalStateException("not booked", new IOException("ledger is down")))
                    .await()
                    .indefinitely();
            await().until(() -> seed.deadLetters("caused") == 1);
        }

        assertThat(http.get("groups/caused/dead-letters").text("/items/0/lastError"))
                .isEqualTo(
                        "java.lang.IllegalStateException: not booked\nCaused by: java.io.IOException: ledger is down");
    }

    @Test
    void aRejectedTopicIsNotCreatedByASendUntilItsRequestIsForgotten() {
        http.post("topic-requests", "{'name':'unwanted','owners':['ada'],'messagesPerDay':1}")
                .expect(201);
        http.post("topic-requests/unwanted/reject", "{'reason':'Use orders'}").expect(200);

        assertThat(http.post("topics/unwanted/messages", "{'body':'x'}")
                        .expect(404)
                        .text("/detail"))
                .contains("Use orders");
        assertThat(http.get("topics/unwanted/explanation").text("/summary")).contains("would fail");
        http.call("DELETE", "topic-requests/unwanted", "").expect(204);
        http.post("topics/unwanted/messages", "{'body':'x'}").expect(200);
    }

    private static List<String> latest(String topic, String query) {
        List<String> places = new ArrayList<>();
        String cursor = null;
        do {
            Http.Answer page = http.get(
                            AdminClient.with("topics/" + topic + "/search?latest=true&" + query, "cursor", cursor))
                    .expect(200);
            page.json().get("items").forEach(item -> places.add(item.get("queue") + ":" + item.get("offset")));
            cursor = page.text("/nextCursor");
        } while (cursor != null);
        return places;
    }
}
