package io.sluice.wire.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ConnectionLimitsTest {
    @Test
    void oneAddressHasOnlySoManyAndGetsThemBack(@TempDir Path directory) throws IOException {
        try (TestNode node = TestNode.start(directory, "maxConnectionsPerAddress=2");
                RawClient first = new RawClient(node.brokerPort());
                RawClient second = new RawClient(node.brokerPort())) {
            assertThat(first.send("orders", 0, "x").code()).isZero();
            assertThat(second.send("orders", 0, "x").code()).isZero();
            try (RawClient third = new RawClient(node.node().namesrvAddress())) {
                assertThat(third.isClosedByPeer()).isTrue();
            }

            second.close();

            await().ignoreExceptions().until(() -> {
                try (RawClient next = new RawClient(node.brokerPort())) {
                    return next.send("orders", 0, "x").code() == 0;
                }
            });
        }
    }

    @Test
    void silenceAndARequestThatNeverEndsAreCutOff(@TempDir Path directory) throws IOException {
        try (TestNode node = TestNode.start(directory, "serverChannelMaxIdleTimeSeconds=2");
                RawClient silent = new RawClient(node.brokerPort());
                RawClient frame = new RawClient(node.brokerPort());
                RawClient header = new RawClient(Http.to(node).port())) {
            frame.write(Arrays.copyOf(RawClient.encode(frame.sendRequest("orders", 0, new byte[50_000])), 1000));
            header.write("GET / HTTP/1.1\r\nX-Slow: ".getBytes(UTF_8));

            await().atMost(Duration.ofSeconds(30)).until(() -> !trickle(frame) & !trickle(header));
            assertThat(silent.isClosedByPeer()).isTrue();
        }
    }

    private static boolean trickle(RawClient client) {
        try {
            client.write(new byte[] {'x'});
            return true;
        } catch (IOException closed) {
            return false;
        }
    }
}
