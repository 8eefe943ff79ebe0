package io.sluice.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.catalog.access.Access;
import io.sluice.catalog.access.Quota;
import io.sluice.catalog.common.Edits;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuotaTest {
    private final AtomicLong nowNs = new AtomicLong();
    private final Quotas quotas = new Quotas(nowNs::get);

    @Test
    void aSenderHasASecondsWorthAtOnceThenWaitsAndIsRefusedOnlyIfItGoesOn() {
        Access access = with(new Quota("topic:orders", 1, 100, 0));

        assertThat(quotas.charge(access, null, "orders", 100, 1 << 20)).isZero();
        assertThat(quotas.charge(access, null, "orders", 50, 0)).isEqualTo(500);
        assertThat(quotas.charge(access, null, "orders", 150, 0)).isEqualTo(1000);
        assertThatThrownBy(() -> quotas.charge(access, null, "orders", 1, 0)).hasMessageContaining("topic:orders");
        assertThat(quotas.charge(access, null, "refunds", 1000, 0)).isZero();

        nowNs.addAndGet(TimeUnit.SECONDS.toNanos(2));
        assertThat(quotas.charge(access, null, "orders", 25, 0)).isEqualTo(250);
    }

    @Test
    void theStricterOfAUsersAndATopicsCountsAndIdlingSavesOnlyASecond() {
        Access access = with(new Quota("topic:orders", 1, 1000, 0), new Quota("user:shop", 2, 0, 1000));
        quotas.charge(access, "shop", "orders", 1, 1);
        nowNs.addAndGet(TimeUnit.HOURS.toNanos(1));

        assertThat(quotas.charge(access, "shop", "orders", 1, 1500)).isEqualTo(500);
        assertThat(quotas.charge(access, "another", "orders", 1, 1500)).isZero();
    }

    @Test
    void everyProtocolIsHeldToItAndSluicesClientWaitsItOut(@TempDir Path directory) throws IOException {
        try (TestNode node = TestNode.start(directory);
                RawClient remoting = new RawClient(node.brokerPort());
                SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            Http http = Http.to(node);
            http.post("topics", "{'name':'orders','queues':1}").expect(201);
            http.call("PUT", "quotas/topic:orders", "{'bytesPerSecond':10}").expect(200);

            assertThat(remoting.send("orders", 0, "x".repeat(10_000)).code()).isZero();
            assertThat(remoting.send("orders", 0, "x").remark()).contains("Not stored", "quota of topic:orders");
            http.post("topics/orders/messages", "{'body':'x'}").expectProblem(429, "OVER_QUOTA");
            long refused = failedBatches(http);
            CompletableFuture<Receipt> waiting =
                    client.producer().send(Message.to("orders").body("x")).subscribeAsCompletionStage();
            await().until(() -> failedBatches(http) > refused);

            http.call("DELETE", "quotas/topic:orders", "").expect(204);
            assertThat(waiting.join().offset()).isEqualTo(1);
        }
    }

    private static long failedBatches(Http http) {
        Matcher figure = Pattern.compile("(?m)^sluice_\\w*fail\\w*(?:\\{.*})? (\\d+)")
                .matcher(http.get("/metrics").response().body());
        return figure.results().mapToLong(each -> Long.parseLong(each.group(1))).sum();
    }

    private static Access with(Quota... all) {
        return Access.NONE.with(new Access.Difference(null, null, new Edits<>(List.of(all), List.of())));
    }
}
