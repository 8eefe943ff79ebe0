package io.sluice.cluster;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadersWithoutQuorumTest {
    @Test
    void aGroupTakesUpAnotherTopicWithoutAQuorumAndIsRecordedOnceThereIsOne(@TempDir Path directory) {
        try (TestCluster cluster = TestCluster.start(directory);
                SluiceClient client = SluiceClient.create(cluster.node(0).namesrvAddress())) {
            Http http = cluster.http(0);
            for (String topic : List.of("first", "second")) {
                http.post("topics", "{'name':'" + topic + "','brokers':['broker-a']}")
                        .expect(201);
                http.post("topics/" + topic + "/messages", "{'body':'" + topic + "'}")
                        .expect(200);
            }
            assertThat(readOne(client, "first")).isEqualTo("first");
            TestCluster.together(node -> cluster.node(node).close(), 1, 2);

            assertThat(readOne(client, "second")).isEqualTo("second");

            cluster.node(1).startAgain();
            soon().untilAsserted(() ->
                    assertThat(http.get("audit").response().body()).contains("began to read the topic 'second'"));
            http.call("DELETE", "brokers/broker-c", "").expect(204);
            assertThat(http.get("brokers").json().findValuesAsText("name")).containsExactly("broker-a", "broker-b");
        }
    }

    private static String readOne(SluiceClient client, String topic) {
        try (BlockingReceiver receiver =
                client.consumer("billing").subscribe(topic).openReceiver()) {
            return receiver.receive(TestCluster.PATIENCE).orElseThrow().bodyText();
        }
    }
}
