package io.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.RawClient;
import io.sluice.testing.TestCluster;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepliesOnClusterTest {
    @Test
    void aReplyReachesARequesterThatIsConnectedToAnotherBroker(@TempDir Path directory) throws IOException {
        try (TestCluster cluster = TestCluster.start(directory);
                RawClient requester = new RawClient(cluster.node(0).brokerPort());
                RawClient replier = new RawClient(cluster.node(1).brokerPort())) {
            cluster.awaitRoute(1, "TBW102", 0, 1, 2);
            Frame request = requester.sendRequest("quotes", 0, new byte[0]);
            request.fields().put("i", "REPLY_TO_CLIENT\1shop\2CORRELATION_ID\1x\2");
            assertThat(requester.call(request).code()).isZero();

            assertThat(reply(replier, "nobody").remark()).contains("'nobody' is not connected to any broker");
            assertThat(reply(replier, "shop").code()).isZero();

            Frame pushed = requester.read();
            assertThat(pushed.code()).isEqualTo(326);
            assertThat(pushed.body().toString(UTF_8)).isEqualTo("42");
        }
    }

    private static Frame reply(RawClient replier, String to) throws IOException {
        return replier.call(replier.request(
                325,
                "42".getBytes(UTF_8),
                "b=DefaultCluster_REPLY_TOPIC",
                "e=0",
                "g=1",
                "i=REPLY_TO_CLIENT\1" + to + "\2"));
    }
}
