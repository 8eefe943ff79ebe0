package io.sluice.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

/** What only shows when the parts are put together. */
@Isolated("It reads the log")
class NodeTest {
    @TempDir
    private Path directory;

    @Test
    void eachCreationAndRefusalIsOneLogLine() throws IOException {
        Logger logger = (Logger) LoggerFactory.getLogger("io.sluice.catalog");
        ListAppender<ILoggingEvent> lines = new ListAppender<>();
        lines.start();
        try (TestNode node = TestNode.start(directory);
                RawClient client = new RawClient(node.brokerPort())) {
            logger.addAppender(lines);

            client.send("orders", 0, "first");
            client.send("orders", 0, "second");
            client.send("forged\nline", 0, "refused");
            client.send("forged\nline", 0, "repeated");
        } finally {
            logger.detachAppender(lines);
        }

        assertThat(lines.list)
                .map(ILoggingEvent::getFormattedMessage)
                .satisfiesExactly(
                        created -> assertThat(created)
                                .contains("Created the topic 'orders'", "group raw", "from 127.0.0.1:"),
                        refused -> assertThat(refused).startsWith("Refused").hasLineCount(1));
    }

    @Test
    void aDeletedTopicStaysDeletedAndOneMadeAgainIsEmpty() throws IOException {
        String[] offset = {"consumerGroup=billing", "topic=orders", "queueId=0", "commitOffset=1"};
        try (TestNode node = TestNode.start(directory)) {
            try (RawClient client = new RawClient(node.brokerPort())) {
                client.send("orders", 0, "old");
                assertThat(client.call(15, offset).code()).isZero();
            }
            Http.to(node).call("DELETE", "/api/v1/topics/orders?force=true", "").expect(204);

            node.restart();

            Http.to(node).get("/api/v1/topics/orders").expect(404);
            try (RawClient client = new RawClient(node.brokerPort())) {
                assertThat(client.send("orders", 0, "new").fields().find("queueOffset"))
                        .isEqualTo("0");
                assertThat(client.call(14, offset).code()).isEqualTo(22);
            }
        }
    }

    @Test
    void aTemplateChangedWhileRunningOutlivesARestartWithTheSameSettings() throws IOException {
        try (TestNode node = TestNode.start(directory, "writeQueueNums=2", "readQueueNums=2")) {
            Http.to(node)
                    .call("PATCH", "/api/v1/topics/TBW102", "{\"queues\":16}")
                    .expect(200);

            node.restart();
            assertThat(Http.to(node).get("/api/v1/topics/TBW102").text("/brokers/0/writeQueues"))
                    .isEqualTo("16");

            node.restart("writeQueueNums=3");
            assertThat(Http.to(node).get("/api/v1/topics/TBW102").text("/brokers/0/writeQueues"))
                    .isEqualTo("3");
        }
    }

    @Test
    void aTopicsRetentionAndThenTheBrokersTakeEffectOnARunningNode() throws IOException {
        try (TestNode node = TestNode.start(directory)) {
            try (RawClient client = new RawClient(node.brokerPort())) {
                client.send("brief", 0, "m");
                client.send("lasting", 0, "m");
                Http.to(node)
                        .call("PATCH", "/api/v1/topics/brief", "{\"retentionMs\":1000}")
                        .expect(200);

                Frame moved = await().until(
                                () -> client.call(client.pullRequest("brief", 0, 0, 0)), pull -> pull.code() != 0);

                assertThat(moved.fields().find("minOffset")).isEqualTo("1");
                assertThat(client.call(client.pullRequest("lasting", 0, 0, 0)).code())
                        .isZero();
            }

            node.restart("fileReservedTime=1s");

            await().atMost(Duration.ofSeconds(30))
                    .until(() -> !directory
                            .resolve("commitlog/00000000000000000000.log")
                            .toFile()
                            .exists());
        }
    }

    @Test
    void aNodeThatCannotStartSaysWhyAndLeavesNothingLocked(@TempDir Path other) {
        try (TestNode first = TestNode.start(other)) {
            Map<String, String> settings = Map.of(
                    "storePathRootDir",
                    directory.toString(),
                    "listenPort",
                    "0",
                    "adminPort",
                    "0",
                    "namesrvPort",
                    Integer.toString(first.brokerPort()));

            assertThatThrownBy(() -> SluiceNode.start(settings))
                    .hasMessageContainingAll("Cannot listen", "namesrvPort");
        }

        TestNode.start(directory).close();
    }
}
