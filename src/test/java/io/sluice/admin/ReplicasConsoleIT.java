package io.sluice.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.sluice.testing.Chromium;
import io.sluice.testing.Tab;
import io.sluice.testing.TestCluster;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console's view of replicas, which takes a cluster. */
class ReplicasConsoleIT {
    @Test
    void replicasAreShownAndOneIsMadeMaster(@TempDir Path directory) {
        try (Chromium chromium = Chromium.launch();
                TestCluster cluster = new TestCluster(directory, 1)) {
            cluster.add(0);
            cluster.add(1, "brokerName=broker-a", "brokerId=1");
            try (Tab tab = chromium.open("http://" + cluster.http(0).node())) {
                tab.go("brokers");
                assertThat(tab.main()).containsText("2 of 2 replicas in sync");

                tab.go("brokers/broker-a");
                assertThat(tab.row(cluster.address(0).toString())).containsText("Master");
                Tab.follow(tab.main(), "Settings");
                Tab.follow(
                        tab.main().getByRole(AriaRole.NAVIGATION).last(),
                        cluster.address(1).toString());
                assertThat(tab.row("brokerId").locator("td").nth(1)).hasText("1");
                Tab.follow(tab.main(), "Load");
                tab.press("Make master");
                tab.submit("Make master");
                assertThat(tab.row(cluster.address(1).toString())).containsText("Master");

                cluster.node(1).close();
                assertThat(tab.row(cluster.address(0).toString())).containsText("Master");
                assertThat(tab.row(cluster.address(1).toString())).containsText("Behind");
            }
        }
    }

    @Test
    void aNodeIsDrainedAndUndrainedAndMissingReplicasAreShown(@TempDir Path directory) {
        try (Chromium chromium = Chromium.launch();
                TestCluster cluster = new TestCluster(directory, 1)) {
            cluster.add(0, "zone=east", "replicationFactor=2");
            try (Tab tab = chromium.open("http://" + cluster.http(0).node())) {
                tab.go("brokers");
                assertThat(tab.main()).containsText("Under-replicated: broker-a");
                assertThat(tab.main()).containsText("1 of 2 replicas in sync");

                cluster.add(1, "zone=west");
                cluster.add(2, "zone=north");
                Locator node = tab.row(cluster.address(2).toString());
                assertThat(node).containsText(Pattern.compile("north\\s*2\\s*broker-c"));
                assertThat(tab.main()).not().containsText("Under-replicated");

                Tab.press(node, "Drain");
                tab.submit("Drain");
                assertThat(node).containsText(Pattern.compile("Drained: safe to stop\\s*north\\s*0"));
                tab.go("brokers/broker-c");
                assertThat(tab.card("Replicas")).containsText("2 of 2 replicas in sync");
                assertThat(tab.card("Replicas")).not().containsText("Own node");

                tab.go("brokers");
                Tab.press(node, "Undrain");
                tab.submit("Undrain");
                tab.go("brokers/broker-c");
                assertThat(tab.row(cluster.address(2).toString()))
                        .containsText(Pattern.compile("Master\\s*Own node\\s*In sync\\s*north"));

                tab.go("governance?tab=audit&action=drain-node");
                assertThat(tab.main().locator(".trail h3"))
                        .containsText(new String[] {"Node drained or undrained", "Node drained or undrained"});
            }
        }
    }
}
