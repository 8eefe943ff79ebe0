package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Events;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sending many, finding and following, on one node. Each test has its own topic. */
class SearchApiTest {
    private static TestNode node;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void eachOfManyMessagesHasItsOwnOutcomeAndAQueueKeepsTheirOrder() {
        String large = "x".repeat(700_000);
        Http.Answer sent = send(
                "many",
                "{'body':'a','queue':1}",
                "{'body':'b','queue':99}",
                "{'body':'" + large + "','queue':1}",
                "{'body':'" + large + "','queue':1}",
                "{'body':'later','queue':1,'delayMs':600000}",
                "{'body':'c','queue':1}");

        assertThat(sent.json().findValuesAsText("outcome"))
                .containsExactly("stored", "not-stored", "stored", "stored", "stored", "stored");
        assertThat(sent.text("/results/1/code")).isEqualTo("NO_SUCH_QUEUE");
        assertThat(sent.json().findValuesAsText("offset")).containsExactly("0", "1", "2", "-1", "3");
        assertThat(bodies("topics/many/messages?queue=1&offset=3")).containsExactly("c");
    }

    @Test
    void oneMalformedMessageIsNamedAndNoneIsSent() {
        Http.Answer refused = http.post("topics/unborn/batches", "{'messages':[{'body':'a'},{'body':'b','key':''}]}");

        assertThat(refused.expectProblem(400, "INVALID_MESSAGE").text("/field")).isEqualTo("messages[1].key");
        assertThat(refused.text("/outcome")).isEqualTo("not-stored");
        http.post("topics/unborn/batches", "{'messages':[]}").expectProblem(400, "INVALID_REQUEST");
        http.get("topics/unborn").expect(404);
    }

    @Test
    void aFailedSyncIsUnknownAndWhatFollowsItIsNotStored(@TempDir Path directory) {
        TroubledDisk disk = new TroubledDisk();
        try (TestNode doomed = TestNode.start(directory, disk)) {
            Http.to(doomed).post("topics/t/messages", "{'body':'a'}").expect(200);
            disk.failSyncs = true;
            Http.Answer sent = Http.to(doomed)
                    .post(
                            "topics/t/batches",
                            "{'messages':[{'body':'b','key':'k'},{'body':'c','key':'k','delayMs':9000}]}");

            assertThat(sent.json().findValuesAsText("outcome")).containsExactly("unknown", "not-stored");
        }
    }

    @Test
    void messagesAreFoundByKeyIdTagAndTime() {
        send("found", "{'body':'1','key':'o-17 east'}", "{'body':'2','key':'o-170'}");
        Instant between = nextMillisecond();
        String id = send("found", "{'body':'3','key':'o-17','tag':'paid','queue':0}")
                .text("/results/0/receipt/messageId");
        send("elsewhere", "{'body':'4','key':'o-17'}");

        assertThat(bodies("topics/found/search?key=o-17")).containsExactly("3", "1");
        assertThat(bodies("topics/found/search?key=o-17+east")).containsExactly("1");
        assertThat(bodies("topics/found/search?key=o-17&to=" + between.minusMillis(1)))
                .containsExactly("1");
        assertThat(bodies("topics/found/search?key=o-1")).isEmpty();
        assertThat(bodies("topics/found/search?id=" + id)).containsExactly("3");
        assertThat(bodies("topics/found/search?key=" + id)).isEmpty();
        assertThat(bodies("topics/found/search?tags=paid")).containsExactly("3");
        assertThat(bodies("topics/found/search?from=" + between)).containsExactly("3");
        assertThat(bodies("topics/found/messages?queue=0&from=" + between)).containsExactly("3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "search?key=a&id=b",
                "search?key=",
                "search?from=noon",
                "search?cursor=1,x",
                "search?tags=%7C%7C",
                "tail?after=x",
                "messages?queue=0&offset=1&from=2026-01-01T00:00:00Z"
            })
    void aBadQueryIsRefused(String query) {
        send("asked", "{'body':'x'}");
        http.get("topics/asked/" + query).expectProblem(400, "INVALID_REQUEST");
    }

    @Test
    void pagesDivideABatchWithoutAGapInEitherDirection() {
        List<String> numbers =
                IntStream.range(0, 25).mapToObj(Integer::toString).toList();
        send(
                "paged",
                numbers.stream()
                        .map(body -> "{'key':'k','body':'" + body + "'}")
                        .toArray(String[]::new));

        assertThat(allPages(http, "topics/paged/search?limit=7")).isEqualTo(numbers);
        List<String> newestFirst = allPages(http, "topics/paged/search?key=k&limit=7");
        Collections.reverse(newestFirst);
        assertThat(newestFirst).isEqualTo(numbers);
    }

    @Test
    void aTailBeginsNowFiltersResumesAndEndsWithItsTopic() throws Exception {
        send("live", "{'body':'old','tag':'a'}");
        String opened;
        String afterFirst;
        try (Events tail = new Events(http.request("topics/live/tail?tags=a"))) {
            opened = tail.opening().id();
            send(
                    "live",
                    "{'body':'1','tag':'a','key':'k'}",
                    "{'body':'x','key':'k'}",
                    "{'body':'two\\nlines','tag':'a','key':'k'}");
            Events.Event first = tail.next();
            assertThat(first.text("/body")).isEqualTo("1");
            afterFirst = first.id();
        }
        try (Events again = new Events(http.request("topics/live/tail?tags=a&after=" + opened));
                Events resumed =
                        new Events(http.request("topics/live/tail?tags=a").header("Last-Event-ID", afterFirst))) {
            assertThat(again.next().text("/body")).isEqualTo("1");
            assertThat(resumed.next().text("/body")).isEqualTo("two\nlines");

            http.call("DELETE", "topics/live", "");
            assertThat(resumed.next().text("/code")).isEqualTo("NO_SUCH_TOPIC");
            assertThat(resumed.next()).isNull();
        }
    }

    @Test
    void aTailThatIsNotReadLosesNothing() throws Exception {
        send("heavy", "{'body':'old'}");
        try (Events tail = new Events(http.request("topics/heavy/tail"))) {
            for (int i = 0; i < 20; i++) {
                send("heavy", "{'tag':'t" + i + "','body':'" + "x".repeat(1 << 20) + "'}");
            }
            for (int i = 0; i < 20; i++) {
                assertThat(tail.next().text("/tag")).isEqualTo("t" + i);
            }
        }
    }

    @Test
    void tailsAreLimitedAndEndWhenTheNodeStops(@TempDir Path directory) throws Exception {
        List<Events> tails = new ArrayList<>();
        try (TestNode own = TestNode.start(directory)) {
            Http busy = Http.to(own);
            busy.post("topics", "{'name':'t'}");
            while (tails.size() < 64) {
                tails.add(new Events(busy.request("topics/t/tail")));
            }
            assertThat(busy.get("topics/t/tail")
                            .expectProblem(503, "UNAVAILABLE")
                            .text("/detail"))
                    .contains("64 tails");
            tails.remove(0).close();
            RemotingClients.soon()
                    .until(() -> busy.call("HEAD", "topics/t/tail", "").status() == 200);
        }
        for (Events tail : tails) {
            // A stream that was cut off would throw. One may hear that the broker has stopped before it ends.
            for (Events.Event last = tail.next(); last != null; last = tail.next()) {
                assertThat(last.name()).isEqualTo("broker");
            }
        }
    }

    static List<String> allPages(Http from, String path) {
        List<String> bodies = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            Http.Answer page = from.get(path + (cursor.isEmpty() ? "" : "&cursor=" + cursor))
                    .expect(200);
            bodies.addAll(page.json().findValuesAsText("body"));
            cursor = page.text("/nextCursor");
        }
        return bodies;
    }

    private static Instant nextMillisecond() {
        long next = System.currentTimeMillis() + 1;
        RemotingClients.soon().until(() -> System.currentTimeMillis() >= next);
        return Instant.ofEpochMilli(next);
    }

    private static Http.Answer send(String topic, String... messages) {
        return http.post("topics/" + topic + "/batches", "{'messages':[" + String.join(",", messages) + "]}")
                .expect(200);
    }

    private static List<String> bodies(String path) {
        return http.get(path).expect(200).json().findValuesAsText("body");
    }
}
