package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The topic {@code orders}, which is kept without a limit, on nodes whose logs keep a second. */
public final class ArchivedOrders {
    public static final List<String> SETTINGS =
            List.of("fileReservedTime=1s", "mappedFileSizeCommitLog=64k", "alertInterval=100ms");

    public final List<String> bodies = new ArrayList<>();

    public static String[] settings(List<String> more) {
        return Stream.concat(SETTINGS.stream(), more.stream()).toArray(String[]::new);
    }

    public ArchivedOrders(Http http) {
        http.post("topics", "{'name':'orders','queues':1,'brokers':['broker-a'],'retentionMs':-1}")
                .expect(201);
    }

    /** Each has its number as its key. */
    public void send(Http http, int count) {
        for (int i = 0; i < count; i++) {
            String body = bodies.size() + "x".repeat(2000);
            http.post("topics/orders/messages", "{'body':'%s','key':'k%s'}".formatted(body, bodies.size()))
                    .expect(200);
            bodies.add(body);
        }
    }

    /** Waits until the log has none of them. */
    public static void awaitArchived(Http http) {
        await().atMost(TestCluster.PATIENCE).untilAsserted(() -> {
            Http.Answer topic = http.get("topics/orders");
            assertThat(topic.text("/figures/logBytes")).isEqualTo("0");
            assertThat(topic.json().at("/figures/archiveBytes").asLong()).isPositive();
        });
    }

    public void check(Http http) {
        List<String> found = new ArrayList<>();
        while (found.size() < bodies.size()) {
            List<String> page = http.get("topics/orders/messages?queue=0&offset=" + found.size())
                    .expect(200)
                    .json()
                    .findValuesAsText("body");
            assertThat(page).isNotEmpty();
            found.addAll(page);
        }
        assertThat(found).isEqualTo(bodies);
    }
}
