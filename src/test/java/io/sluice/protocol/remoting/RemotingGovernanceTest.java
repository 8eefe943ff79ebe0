package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cli.Cli;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemotingGovernanceTest {
    @Test
    void aRefusedProducerIsToldWhyAndSendsOnceItsTopicIsApproved(@TempDir Path directory) throws Exception {
        try (TestNode node = TestNode.start(directory);
                RemotingClients clients = new RemotingClients(node.namesrvAddress())) {
            Cli cli = Cli.to(node);
            DefaultMQProducer producer = clients.producer();
            producer.send(message("orders", "first"));
            cli.ok("rule set * require-approval");

            assertThatThrownBy(() -> producer.send(message("ordres", "typo")))
                    .hasStackTraceContaining("requires approval")
                    .hasStackTraceContaining("Did you mean 'orders'?");
            assertThatThrownBy(() -> producer.send(message("refunds", "early"))).hasStackTraceContaining("pending");
            cli.ok("request reject ordres --reason", "a typo");
            cli.ok("request approve refunds");

            assertThatThrownBy(() -> producer.send(message("ordres", "typo"))).hasStackTraceContaining("'a typo'");
            assertThat(producer.send(message("refunds", "now")).getSendStatus()).isEqualTo(SendStatus.SEND_OK);
            assertThat(cli.ok("topic explain refunds")).contains("first send", producer.getProducerGroup());

            cli.ok("rule delete *");
            cli.ok("topic delete orders --block --yes");
            assertThatThrownBy(() -> producer.send(message("orders", "back")))
                    .hasStackTraceContaining("it was deleted");
            cli.run("topic show orders").expect(4);
        }
    }
}
