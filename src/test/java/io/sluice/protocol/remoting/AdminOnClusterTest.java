package io.sluice.protocol.remoting;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.Cli;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.rocketmq.tools.command.connection.ConsumerConnectionSubCommand;
import org.apache.rocketmq.tools.command.topic.DeleteTopicSubCommand;
import org.apache.rocketmq.tools.command.topic.UpdateTopicSubCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminOnClusterTest {
    @TempDir
    Path directory;

    @Test
    void oneNodeAdministersAllAndSaysWhichItCannotReach() throws Exception {
        try (TestCluster cluster = TestCluster.start(directory)) {
            Http http = cluster.http(0);
            Cli cli = Cli.to(cluster.node(0));
            Mqadmin mqadmin = new Mqadmin(cluster.node(0).namesrvAddress());
            cluster.awaitRoute(0, "TBW102", 0, 1, 2);

            assertThat(cli.run("config set queueWriteGrace=1s").err()).contains("Name the node");
            cli.ok("config set queueWriteGrace=1s --node broker-b");
            assertThat(Cli.to(cluster.node(1)).ok("config get queueWriteGrace")).isEqualTo("1s\n");
            assertThat(cli.ok("config get queueWriteGrace")).isEqualTo("35s\n");

            cli.ok("broker update broker-c --kind special");
            mqadmin.run(new UpdateTopicSubCommand(), "-c DefaultCluster -t orders -r 1 -w 1");
            cluster.awaitRoute(0, "orders", 0, 1);
            cli.ok("broker update broker-c --kind normal");
            mqadmin.run(new UpdateTopicSubCommand(), "-c DefaultCluster -t orders -r 1 -w 1");
            cluster.awaitRoute(0, "orders", 0, 1, 2);

            try (SluiceClient client = SluiceClient.create(cluster.node(0).namesrvAddress())) {
                client.consumer("billing")
                        .subscribe("orders")
                        .deliveries()
                        .subscribe()
                        .with(delivery -> {}, failure -> {});
                RemotingClients.soon()
                        .untilAsserted(() -> assertThat(brokersPageByPage(http))
                                .containsExactly("broker-a", "broker-b", "broker-c"));
                String id = http.get("clients?group=billing").text("/items/0/id");
                assertThat(cli.ok("client list --kind sluice --broker broker-b"))
                        .contains(id, "billing")
                        .doesNotContain("broker-a");
                assertThat(mqadmin.run(new ConsumerConnectionSubCommand(), "-g billing"))
                        .containsOnlyOnce(id);
            }
            RemotingClients.soon().until(() -> brokersPageByPage(http).isEmpty());

            cluster.node(2).close();
            cluster.awaitRoute(0, "orders", 0, 1);
            assertThat(cli.ok("client list")).contains("Not shown: broker-c");
            assertThat(cli.ok("config list --node broker-c"))
                    .contains("autoCreateTopicEnable", "cannot be reached")
                    .doesNotContain("listenPort");
            RemotingClients.soon().until(() -> cli.run("config set perm=6").exit() == 0); // there is a leader again
            mqadmin.run(new DeleteTopicSubCommand(), "-c DefaultCluster -t orders");
            http.get("topics/orders").expect(404);
        }
    }

    private static List<String> brokersPageByPage(Http http) {
        List<String> brokers = new ArrayList<>();
        String cursor = null;
        do {
            Http.Answer page = http.get("clients?group=billing&limit=2" + (cursor == null ? "" : "&cursor=" + cursor))
                    .expect(200);
            brokers.addAll(page.json().get("items").findValuesAsText("broker"));
            cursor = page.text("/nextCursor");
        } while (cursor != null);
        return brokers;
    }
}
