package io.sluice.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.SluiceClient;
import io.sluice.model.Address;
import io.sluice.model.Message;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListenersTest {
    @TempDir
    Path directory;

    @Test
    void eachListenersClientsAreSentToThatListenersAddress() throws IOException {
        try (TestNode node = TestNode.start(
                directory,
                "namesrvListeners=outside:0,nat:0,other:0",
                "brokerListeners=outside:0@localhost,nat:0@192.0.2.7:30911")) {
            Address outside;
            try (SluiceClient client =
                    SluiceClient.create(node.node().namesrvAddress("outside").toString())) {
                outside = client.createTopic("orders", 1)
                        .await()
                        .indefinitely()
                        .brokers()
                        .get(0)
                        .master();
                assertThat(client.producer()
                                .sendAndAwait(Message.to("orders").body("hello"))
                                .offset())
                        .isZero();
            }

            Address usual = node.node().brokerAddress();
            assertThat(outside.host()).isEqualTo("localhost");
            assertThat(outside.port()).isNotEqualTo(usual.port());
            assertThat(remotingAddresses(node, "outside")).containsOnly(outside.toString());
            assertThat(remotingAddresses(node, "nat")).containsOnly("192.0.2.7:30911");
            assertThat(remotingAddresses(node, "other")).containsOnly(usual.toString());
            assertThat(remotingAddresses(node, "")).containsOnly(usual.toString());
        }
    }

    /** From the topic's route and from the cluster's table. It only reads them, and connects to neither. */
    private static List<String> remotingAddresses(TestNode node, String listener) throws IOException {
        try (RawClient namesrv = new RawClient(node.node().namesrvAddress(listener))) {
            return Stream.of(namesrv.call(105, "topic=orders"), namesrv.call(106))
                    .map(answer -> Http.parse(answer.body().toString(StandardCharsets.UTF_8)))
                    .map(body -> body.findValue("brokerAddrs").get("0").asText())
                    .toList();
        }
    }
}
