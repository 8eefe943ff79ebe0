package io.sluice.admin;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.Catalog;
import io.sluice.testing.Http;
import io.sluice.testing.Http.Answer;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A topic can be used as soon as the catalog has it, also by those who did not create it. */
class NewTopicTest {
    /** Archiving the audit log comes between a change to the catalog and the broker's hearing of it. */
    @Test
    void requestsWaitForABrokerThatHasYetToHearOfIt(@TempDir Path directory) {
        TroubledDisk disk = new TroubledDisk("audit");
        try (TestNode node = TestNode.start(directory, disk)) {
            Http http = Http.to(node);
            List<CompletableFuture<Answer>> requests;
            disk.stallSyncs();
            try {
                String topic = createUntilOneStalls(http, disk);
                requests = use(http, topic);

                // It is answered once the broker has had its moment, during which the others arrive.
                Answer route = http.get("topics/" + topic + "/route").expect(200);
                assertThat(route.json().findValuesAsText("address")).isEmpty();
            } finally {
                disk.resumeSyncs();
            }

            requests.forEach(request -> request.join().expect(200));
        }
    }

    private static String createUntilOneStalls(Http http, TroubledDisk disk) {
        for (int i = 0; i < Catalog.RECENT_AUDIT_ENTRIES; i++) {
            String topic = "topic-" + i;
            CompletableFuture<Answer> creation = http.callAsync("POST", "topics", "{'name':'" + topic + "'}");
            soon().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> creation.isDone() || disk.stalledSyncs.get() > 0);
            if (!creation.isDone()) {
                return topic;
            }
            creation.join().expect(201);
        }
        throw new AssertionError("The audit log was never archived.");
    }

    private static List<CompletableFuture<Answer>> use(Http http, String topic) {
        String path = "topics/" + topic;
        return List.of(
                http.callAsync("POST", path + "/messages", "{'body':'x','key':'k'}"),
                http.send(http.request(path + "/messages?queue=0&broker=broker-a")),
                http.send(http.request(path + "/messages?queue=0&broker=broker-a&from=2020-01-01T00:00:00Z")),
                http.callAsync("POST", "groups/billing/subscriptions/" + topic + "/receive", "{}"));
    }
}
