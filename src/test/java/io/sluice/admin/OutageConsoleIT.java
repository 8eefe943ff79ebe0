package io.sluice.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.sluice.testing.Tab.press;
import static io.sluice.testing.Tab.valueOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.cli.Cli;
import io.sluice.testing.Chromium;
import io.sluice.testing.Http;
import io.sluice.testing.Seeder;
import io.sluice.testing.Tab;
import io.sluice.testing.TestCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With brokers down, the console marks what it does not know. One cluster goes from bad to worse. */
class OutageConsoleIT {
    @Test
    void figuresThatLackABrokerAreMarked(@TempDir Path directory) {
        try (Chromium chromium = Chromium.launch();
                TestCluster cluster = TestCluster.start(directory);
                Tab tab = chromium.open("http://" + cluster.http(0).node())) {
            // A follower goes first, so that nothing waits for an election.
            int lost = cluster.leader(0) == 1 ? 2 : 1;
            String broker = TestCluster.brokerName(lost);
            Seeder seed = new Seeder(cluster.http(0));
            seed.createTopic("split");
            seed.subscribe("split", "split", "{'start':'earliest','lagAlarm':1}");
            seed.send("split", 5, ",'broker':'broker-a','queue':0");
            seed.send("split", 621, ",'broker':'%s','queue':0".formatted(broker));
            seed.http()
                    .post("topics", "{'name':'far','queues':1,'brokers':['%s']}".formatted(broker))
                    .expect(201);
            seed.subscribe("far", "far", "{'start':'earliest'}");
            seed.sendNumbered("far", 9);

            aMoveLeavesFiguresAndFormsAlone(tab, seed);
            cluster.node(lost).close();
            sumsAreMarked(tab, cluster, broker);
            aDeletionThatCouldNotCountIsNotConfirmedOnceItCan(tab, cluster, lost);
            TestCluster.together(index -> cluster.node(index).close(), 1, 2);
            nodesAreToldApartWithoutAQuorum(tab, cluster);
        }
    }

    private static void aMoveLeavesFiguresAndFormsAlone(Tab tab, Seeder seed) {
        Http http = seed.http();
        http.post("topics", "{'name':'moving','totalQueues':7,'brokers':['broker-a','broker-b']}")
                .expect(201);
        http.call("PATCH", "topics/moving", "{'totalQueues':7,'brokers':['broker-b']}")
                .expect(200);
        tab.go("topics/moving");
        assertThat(valueOf(tab.main(), "Queues")).hasText("7On 1 broker");
        assertThat(tab.main()).not().containsText("Read only");
        tab.press("Resize");
        tab.field("Size").selectOption("total");
        assertThat(tab.field("Queues")).hasValue("7");
        tab.field("Queues").fill("8");
        tab.submit("Resize");
        assertThat(http.get("topics/moving").text("/brokers/0/removal/writeQueuesAfter"))
                .isEqualTo("0");
    }

    private static void sumsAreMarked(Tab tab, TestCluster cluster, String broker) {
        tab.go("groups");
        assertThat(tab.row("split").locator("td").last()).hasText("≥ 5");
        assertThat(tab.row("far").locator("td").last()).hasText("–");
        tab.go("");
        assertThat(tab.card("Groups furthest behind").locator("tbody .meter")).hasText(new String[] {"≥ 5", "–"});
        await().atMost(TestCluster.PATIENCE).untilAsserted(() -> {
            tab.refresh();
            assertThat(tab.main().innerText()).contains("Dashed lines lack the share of");
        });
        tab.go("groups/split");
        assertThat(valueOf(tab.main(), "Lag")).hasText("≥ 5");
        assertThat(valueOf(tab.main(), "Dead letters")).hasText("–");

        assertThat(new Cli(cluster.http(0).node()).ok("group backlogs")).containsPattern("split +>=5 ");
        assertThat(cluster.http(0).get("alerts?kind=group-lag&group=split").text("/items/0/message"))
                .contains("Not counted: " + broker);

        tab.go("brokers/" + broker);
        assertThat(tab.main().locator("figure").first()).containsText("unreachable");
        tab.go("brokers/" + broker + "?tab=clients");
        assertThat(tab.main().locator(".empty")).containsText("Not known");
    }

    private static void aDeletionThatCouldNotCountIsNotConfirmedOnceItCan(Tab tab, TestCluster cluster, int lost) {
        String broker = TestCluster.brokerName(lost);
        tab.go("groups/split");
        tab.press("Delete");
        assertThat(tab.preview()).containsText("What is on " + broker + " is not counted");
        cluster.node(lost).startAgain();
        await().atMost(TestCluster.PATIENCE)
                .until(() -> cluster.http(0).get("groups/split/lag").text("/lag") != null);
        tab.field("Type split to confirm").fill("split");
        press(tab.dialog(), "Delete");

        assertThat(tab.preview()).containsText("626 messages unread");
        tab.expectErrors("412 ");
        assertThat(cluster.http(0)
                        .get("history")
                        .json()
                        .at("/points/0/missingBrokers")
                        .toString())
                .contains(broker);
    }

    private static void nodesAreToldApartWithoutAQuorum(Tab tab, TestCluster cluster) {
        tab.go("brokers");
        assertThat(tab.row(cluster.address(0).toString())).containsText("Running, without a leader");
        assertThat(tab.row(cluster.address(1).toString())).containsText("No answer");
    }
}
