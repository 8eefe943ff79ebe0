package io.sluice.broker.pull;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.PullService;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.Stub;
import io.sluice.testing.TestNode;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PulledRetriesTest {
    @Test
    void retriesWhoseResponseCannotBeWrittenAreGivenBackAndLoseNoAttempt(@TempDir Path directory) throws IOException {
        Vertx vertx = Vertx.vertx();
        try (TestNode node = TestNode.start(directory, "messageDelayLevel=1ms");
                RawConsumer consumer = new RawConsumer(node, "billing", "one")) {
            consumer.client.putTopic("orders", 1, 1, 6);
            consumer.join(1, "orders=*").client.send("orders", 0, "failed");
            consumer.sendBack(consumer.pull("orders", 0, 0).messages().get(0));
            soon().until(() -> consumer.client.maxOffset("%RETRY%billing", 0) == 1);

            // No client can make an encoder fail so, which is why this member has no connection.
            Context context = vertx.getOrCreateContext();
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
            CallerContext caller = Stub.of(
                    CallerContext.class,
                    Map.of("context", none -> context, "address", none -> address, "isOpen", none -> true));
            ConsumerServices services = node.broker().openConsumer(context);
            PulledRetries retries = new PulledRetries(
                    services.groups().get("billing"),
                    caller,
                    services,
                    node.broker().leases().from(context));
            PullService.Request pull = new PullService.Request("billing", "%RETRY%billing", 0, 0, 32, 1 << 20, -1, 0);
            MessageSink broken = message -> {
                throw new IllegalStateException("out of buffers");
            };
            soon().untilAsserted(() -> assertThatThrownBy(
                            () -> retries.take(retries.seek(0), retries.sources(Map.of()), pull, broken)
                                    .await())
                    .hasMessage("out of buffers"));

            soon().untilAsserted(() -> assertThat(
                            consumer.pull("%RETRY%billing", 0, 0).messages())
                    .map(MessageExt::getReconsumeTimes)
                    .containsExactly(1));
        } finally {
            vertx.close().await();
        }
    }
}
