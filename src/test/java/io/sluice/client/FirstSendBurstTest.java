package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Message;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** More first sends at once than a minute allows, on a disk that is slow to take the catalog's changes. */
class FirstSendBurstTest {
    private static final int LIMIT = 40;

    private final TroubledDisk disk = new TroubledDisk("catalog");
    private final List<String> outcomes = Collections.synchronizedList(new ArrayList<>());
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory, disk);
        Http.to(node).call("PATCH", "limits", "{'maxPerMinute':" + LIMIT + "}").expect(200);
    }

    @AfterEach
    void stop() {
        disk.resumeSyncs();
        node.close();
    }

    @Test
    void thoseOverTheLimitHearItWithoutWaitingForTheOthers() {
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            disk.stallSyncs();
            sendToNewTopics(client, 2000);

            await().until(() -> outcomes.size() == 2000 - LIMIT);
            assertThat(outcomes).allMatch(outcome -> outcome.contains("maxPerMinute"));
            disk.resumeSyncs();

            await().until(() -> outcomes.size() == 2000);
            assertThat(Collections.frequency(outcomes, "stored")).isEqualTo(LIMIT);
        }
    }

    @Test
    void aBrokerThatIsWorkingThroughThemIsNotTakenForSilent() {
        ClientOptions impatient = ClientOptions.of(node.namesrvAddress()).requestTimeout(Duration.ofSeconds(1));
        // Each creation takes 75 ms, so the last waits three times as long as a request may.
        disk.syncMs = 75;
        try (SluiceClient client = SluiceClient.create(impatient)) {
            sendToNewTopics(client, LIMIT);

            await().atMost(Duration.ofSeconds(30)).until(() -> outcomes.size() == LIMIT);
        }

        assertThat(outcomes).containsOnly("stored");
        assertThat(Http.to(node)
                        .get("audit?action=create-topic&actor=client")
                        .json()
                        .get("items")
                        .valueStream()
                        .map(entry -> entry.get("address").asText())
                        .toList())
                .as("the connection that asked")
                .hasSize(LIMIT)
                .satisfies(addresses -> assertThat(Set.copyOf(addresses)).hasSize(1));
    }

    @Test
    void oneThatRunsOutOfTimeSaysWhatItWaitedFor() {
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            disk.stallSyncs();

            assertThatThrownBy(() -> client.producer(ProducerOptions.defaults().sendTimeout(Duration.ofSeconds(2)))
                            .sendAndAwait(Message.to("orders").body("x")))
                    .hasMessageContainingAll("Not stored", "waiting to be created");
        }
    }

    private void sendToNewTopics(SluiceClient client, int count) {
        for (int number = 0; number < count; number++) {
            client.producer()
                    .send(Message.to("t" + number).body("x"))
                    .subscribe()
                    .with(receipt -> outcomes.add("stored"), failure -> outcomes.add(failure.getMessage()));
        }
    }
}
