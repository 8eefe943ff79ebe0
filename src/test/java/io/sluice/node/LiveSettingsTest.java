package io.sluice.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.sluice.cli.Cli;
import io.sluice.config.Settings;
import io.sluice.node.internal.Machine;
import io.sluice.node.internal.RunningNode;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

@Isolated("It reads the log")
class LiveSettingsTest {
    private static final String PORTS = "namesrvPort=0\nlistenPort=0\nadminPort=0\ndiskReserveBytes=1MiB\n";

    private final List<String> logged = new CopyOnWriteArrayList<>();
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            logged.add(event.getFormattedMessage());
        }
    };
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.sluice");

    @TempDir
    Path directory;

    @BeforeEach
    void listen() {
        appender.start();
        logger.addAppender(appender);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(appender);
    }

    @Test
    void anEditIsAppliedAndABadOneIsReportedAndChangesNothing() throws IOException {
        edit("defaultTopicQueueNums=3");
        try (RunningNode node = start("autoCreateQueueRule=template")) {
            Http http = new Http(node.adminAddress());

            edit("defaultTopicQueueNums=5\nmaxMessageSize=1MiB\nautoCreateQueueRule=client");
            await().until(() -> templateQueues(http), queues -> queues == 5);
            assertThat(logged).contains("maxMessageSize is now '1MiB', which takes effect at the next start");
            assertThat(http.get("topics/TBW102").text("/creation/autoCreateQueueRule"))
                    .as("the flag wins")
                    .isEqualTo("template");

            edit("defaultTopicQueueNums=7\nautoCreateTopicEnable=maybe");
            awaitLogged("broker.conf:6: autoCreateTopicEnable: 'maybe' is neither true nor false");
            Files.delete(file());
            awaitLogged("It does not exist");
            assertThat(templateQueues(http)).isEqualTo(5);

            edit("");
            await().until(() -> templateQueues(http), queues -> queues == 8);
        }
    }

    @Test
    void anEditedRetentionCountsUnlessAnOperatorHasOverriddenIt() throws IOException {
        edit("fileReservedTime=2h");
        try (RunningNode node = start()) {
            Http http = new Http(node.adminAddress());
            Cli cli = new Cli(node.adminAddress());
            cli.ok("config set fileReservedTime=3h");
            edit("fileReservedTime=1h");
            awaitLogged("The settings of broker-a now keep messages for 1h");
            assertThat(http.get("brokers/broker-a").text("/retentionMs")).isEqualTo("10800000");

            cli.ok("config unset fileReservedTime");
            assertThat(http.get("brokers/broker-a").text("/retentionMs")).isEqualTo("3600000");
        }
    }

    @Test
    void anEditedLeaseIsTheOneThatNameServersGoBy() throws IOException {
        edit("");
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            cluster.add(0, "roles=namesrv");
            try (RunningNode broker = start(cluster.settings(1).toArray(String[]::new))) {
                cluster.awaitRoute(0, "TBW102", 1);

                edit("brokerHeartbeatInterval=100ms\nbrokerNotActiveTimeoutMillis=1500");

                awaitLogged("The broker broker-b now has leases of 1500 ms");
                assertThat(cluster.routedBrokers(0, "TBW102")).containsExactly("broker-b");
                assertThat(broker.expelled()).isNotDone();
            }
        }
    }

    private RunningNode start(String... flags) throws IOException {
        List<String> all = new ArrayList<>(List.of(flags));
        all.add("storePathRootDir=" + directory.resolve("data"));
        return RunningNode.start(Settings.load(file(), Map.of(), all), Machine.local());
    }

    private void edit(String lines) throws IOException {
        Files.writeString(file(), PORTS + lines);
    }

    private Path file() {
        return directory.resolve("broker.conf");
    }

    private void awaitLogged(String text) {
        await().untilAsserted(() -> assertThat(logged).anyMatch(line -> line.contains(text)));
    }

    private static int templateQueues(Http http) {
        return http.get("topics/TBW102").json().at("/brokers/0/writeQueues").asInt();
    }
}
