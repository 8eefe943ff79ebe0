package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.heap.HeapLimit;
import io.sluice.testing.Damages;
import io.sluice.testing.Http;
import io.sluice.testing.Http.Answer;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the API says while something is wrong with the node. */
class TroubleTest {
    private static final String MESSAGES = "topics/orders/messages";

    private final TroubledDisk disk = new TroubledDisk();

    @TempDir
    Path directory;

    private TestNode node;
    private Http http;

    @BeforeEach
    void start() {
        node = TestNode.start(directory, disk);
        http = Http.to(node);
        http.post(MESSAGES, "{'body':'the first message','queue':0}").expect(200);
    }

    @AfterEach
    void stop() {
        disk.resumeSyncs();
        node.close();
    }

    @Test
    void aFullDiskRefusesSendsRaisesAnAlertAndStaysReady() {
        disk.freeBytes = 1000;

        Answer refused = soon().until(() -> http.post(MESSAGES, "{'body':'x'}"), answer -> answer.status() != 200);

        assertThat(refused.expectProblem(507, "DISK_FULL").text("/outcome")).isEqualTo("not-stored");
        assertThat(alerts()).containsExactly("disk-full");
        assertThat(http.get("brokers").text("/items/0/storage/freeBytes")).isEqualTo("1000");
        assertThat(metrics()).contains("sluice_disk_full{broker=\"broker-a\"} 1.0");
        http.get("/health/ready").expect(200);
        assertThat(http.get(MESSAGES + "?queue=0").text("/items/0/body")).isEqualTo("the first message");

        disk.freeBytes = 1L << 40;
        assertThat(alerts()).isEmpty();
    }

    @Test
    void aFailedSyncLeavesTheOutcomeUnknownAndTheNodeNeitherReadyNorLive() {
        disk.failSyncs = true;

        Answer failed = http.post(MESSAGES, "{'body':'x'}");

        assertThat(failed.expect(503).text("/outcome")).isEqualTo("unknown");
        assertThat(http.post(MESSAGES, "{'body':'y'}").text("/outcome")).isEqualTo("not-stored");
        http.get("/health/ready").expectProblem(503, "STORE_FAILED");
        http.get("/health/live").expectProblem(503, "STORE_FAILED");
        assertThat(alerts()).containsExactly("log-stopped");
    }

    @Test
    void aReceiveWhoseLeasesCannotBeWrittenHoldsNoMessageAndCostsNoAttempt() {
        String receive = "groups/billing/subscriptions/orders/receive";
        String terms = "{'waitMs':10000,'ackTimeoutMs':3600000}";
        http.post("groups", "{'name':'billing','mode':'shared'}").expect(201);
        assertThat(http.post(receive, terms).json().get("items")).hasSize(1);
        http.post(MESSAGES, "{'body':'the second','queue':0}").expect(200);

        disk.failWrites = true;
        assertThat(http.post(receive, terms).text("/detail")).contains("could not write to its disk");
        disk.failWrites = false;

        Answer again = http.post(receive, terms);
        assertThat(again.text("/items/0/message/body")).isEqualTo("the second");
        assertThat(again.text("/items/0/attempt")).isEqualTo("1");
    }

    @Test
    void aLogThatStopsRightAfterStoringARetryHasItsOriginalAsDone() {
        String subscription = "groups/billing/subscriptions/orders";
        http.post("groups", "{'name':'billing','mode':'shared'}").expect(201);
        disk.fatalText = "the first message";
        http.post(subscription + "/receive", "{'waitMs':10000,'ackTimeoutMs':1000}")
                .expect(200);
        soon().until(() -> alerts().contains("log-stopped"));
        disk.fatalText = null;
        disk.failSyncs = false;
        node.restart();
        http = Http.to(node);

        List<String> attempts = new ArrayList<>();
        soon().until(() -> {
            Answer received = http.post(subscription + "/receive", "{'waitMs':200,'ackTimeoutMs':3600000}");
            attempts.addAll(received.json().findValuesAsText("attempt"));
            for (String receipt : received.json().findValuesAsText("receipt")) {
                http.post(subscription + "/ack", "{'receipts':['%s']}".formatted(receipt))
                        .expect(200);
            }
            return !attempts.isEmpty()
                    && http.get("groups/billing/lag").text("/lag").equals("0");
        });
        assertThat(attempts).containsExactly("2");
    }

    @Test
    void damageIsSkippedAndRaisesAnAlert() throws IOException {
        http.post(MESSAGES, "{'body':'the second','queue':0}").expect(200);
        node.close();
        Damages.flipBitIn(directory, "the first message");
        node.startAgain();
        http = Http.to(node);

        assertThat(http.get(MESSAGES + "?queue=0").json().findValuesAsText("body"))
                .containsExactly("the second");
        assertThat(alerts()).containsExactly("data-lost");
        assertThat(metrics()).contains("sluice_lost_places_total{broker=\"broker-a\"} 1.0");
    }

    @Test
    void aStoppingNodeIsNotReadyAndFinishesWhatIsInFlight() throws IOException {
        disk.stallSyncs();
        CompletableFuture<Answer> send = http.callAsync("POST", MESSAGES, "{'body':'x'}");
        try (RawClient producer = new RawClient(node.brokerPort())) {
            producer.write(producer.sendRequest("orders", 0, new byte[10_000]));
            soon().until(() -> gauge("sluice_pending_write_bytes") > 12_000);

            CompletableFuture<Boolean> stopped =
                    CompletableFuture.supplyAsync(node.node()::stop, job -> new Thread(job).start());

            soon().until(() -> http.get("/health/ready").status() == 503);
            disk.resumeSyncs();
            send.join().expect(200);
            producer.read();
            producer.close();
            assertThat(stopped.join()).isTrue();
        }
    }

    @Test
    void aSendInFlightWhenTheApiStopsIsStillAnswered() {
        disk.stallSyncs();
        CompletableFuture<Answer> send = http.callAsync("POST", MESSAGES, "{'body':'x'}");
        soon().until(() -> gauge("sluice_pending_write_bytes") > 0);

        CompletableFuture<Boolean> stopped =
                CompletableFuture.supplyAsync(node.node()::stop, job -> new Thread(job).start());

        soon().until(() -> http.send(http.request("/health/live"))
                .handle((answer, refused) -> refused != null)
                .join());
        disk.resumeSyncs();
        send.join().expect(200);
        assertThat(stopped.join()).isTrue();
    }

    @Test
    void sendsToAStalledDiskWaitWithinTheirBudget() {
        String body = "{'body':'" + "x".repeat(3 << 20) + "'}";
        disk.stallSyncs();

        List<CompletableFuture<Answer>> sends = IntStream.range(0, 14)
                .mapToObj(i -> http.callAsync("POST", MESSAGES, body))
                .toList();

        soon().until(() -> gauge("vertx_http_server_active_connections") > 14);
        long budgetBytes = (6 << 20) + HeapLimit.HTTP.max() / 100L * 15;
        soon().until(() -> gauge("sluice_pending_write_bytes") > budgetBytes - (4 << 20));
        assertThat(gauge("sluice_pending_write_bytes")).isLessThan(budgetBytes);
        http.post("topics", "{'name':'unaffected'}").expect(201);
        disk.resumeSyncs();
        sends.forEach(send -> send.join().expect(200));
    }

    private List<String> alerts() {
        return http.get("alerts").expect(200).json().findValuesAsText("kind");
    }

    private String metrics() {
        return http.get("/metrics").expect(200).response().body();
    }

    private double gauge(String name) {
        return metrics()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.split(" ")[1]))
                .sum();
    }

    private static ConditionFactory soon() {
        return await().pollInSameThread().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(30));
    }
}
