package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.start.Server;
import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.SluiceProducer;
import io.sluice.model.Message;
import io.sluice.testing.GrpcSdk;
import io.sluice.testing.Http;
import io.sluice.testing.TestPorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartIT {
    @TempDir
    Path directory;

    private final AtomicLong numbers = new AtomicLong();
    private final Map<String, String> acknowledged = new ConcurrentHashMap<>();

    @Test
    void sigtermUnderLoadExitsZeroAndKeepsEveryAcknowledgedMessage() throws Exception {
        try (Launched node = Launched.node(directory, "-n", "ignored.invalid:9876")) {
            node.awaitOutput("Sluice is ready");
            ClientOptions options =
                    ClientOptions.of(node.address("name server")).closeTimeout(Duration.ZERO);
            try (SluiceClient client = SluiceClient.create(options)) {
                for (int i = 0; i < 200; i++) {
                    keepSending(client.producer());
                }
                await().atMost(Duration.ofSeconds(60)).until(() -> acknowledged.size() > 3000);

                node.process().destroy();

                assertThat(node.exits(0).out()).endsWith("Sluice has stopped\n");
            }
        }

        Map<String, String> stored = Launched.start(directory, "store", "dump", "--json")
                .exits(0)
                .out()
                .lines()
                .map(Http::parse)
                .collect(Collectors.toMap(message -> message.get("body").asText(), StartIT::place));
        assertThat(stored).containsAllEntriesOf(acknowledged);
    }

    @Test
    void sigtermDuringStartUpExitsZero() throws Exception {
        try (Launched node = Launched.node(directory)) {
            await().atMost(Duration.ofSeconds(60))
                    .pollInterval(Duration.ofMillis(2))
                    .until(() -> Files.exists(directory.resolve("data")));

            node.process().destroy();

            node.exits(0);
        }
    }

    @Test
    void grpcIsLoadedForItsFirstClientAndAnswersItWithoutWarnings() throws Exception {
        Path loaded = directory.resolve("classes.txt");
        ProcessBuilder start = Launched.command(directory, "start", "namesrvPort=0", "listenPort=0", "adminPort=0");
        start.environment().put("SLUICE_JAVA_OPTS", "-Xlog:class+load:file=" + loaded + ":none");
        try (Launched node = Launched.start(start).awaitOutput(Server.READY);
                SluiceClient client = SluiceClient.create(node.address("name server"))) {
            client.producer().send(Message.to("orders").body("tea")).await().atMost(Duration.ofSeconds(60));
            // Vert.x loads every service provider on the class path, and this one names a second class.
            assertThat(grpcClassesIn(loaded))
                    .isSubsetOf(
                            "io.vertx.grpc.common.impl.GrpcRequestLocalRegistration", "io.vertx.grpc.common.GrpcLocal");

            for (boolean tls : List.of(false, true)) {
                try (GrpcSdk sdk = new GrpcSdk(ClientConfiguration.newBuilder()
                        .setEndpoints(node.address("name server"))
                        .setRequestTimeout(Duration.ofSeconds(60))
                        .enableSsl(tls)
                        .build())) {
                    assertThat(GrpcSdk.consume(sdk.simple("tls-" + tls, "orders"), 1))
                            .map(GrpcSdk::text)
                            .containsExactly("tea");
                }
            }

            assertThat(grpcClassesIn(loaded)).anyMatch(name -> name.startsWith("io.sluice.generated"));
            assertThat(node.out() + node.err()).doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    void badSettingsAreListedWithTheirPlaces() throws Exception {
        Files.writeString(directory.resolve("broker.conf"), "brokerName = b\nuseTLS = true\n");

        Launched node =
                Launched.node(directory, "-c", "broker.conf", "flushDiskTipe=x").exits(2);

        assertThat(node.err()).hasLineCount(2).contains("broker.conf:2: useTLS", "Did you mean flushDiskType?");
        assertThat(directory.resolve("data")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | start brokerIP1=127.0.0.1:10911              | brokerIP1
            2 | start broker.conf                            | -c FILE
            1 | start storePathRootDir=/dev/null/data        | set by storePathRootDir
            1 | start namesrvPort=0 adminPort=BUSY           | (adminPort): Address already in use. Stop what
            1 | start clusterPort=BUSY clusterMembers=ITSELF | (clusterPort): Address already in use
            1 | demo --serve --port BUSY                     | (--port): Address already in use
            2 | strat                                        | Did you mean: sluice start?
            2 | topic lsit                                   | Did you mean: sluice topic list?
            3 | send orders hello -n 127.0.0.1:FREE          | Start a node with 'sluice start'
            """)
    void aNewcomersMistakeGetsItsAdviceAndNothingElse(int exit, String line, String advice) throws Exception {
        int port = TestPorts.pick();
        try (ServerSocket busy = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            String[] words = line.replace("ITSELF", "127.0.0.1:BUSY")
                    .replace("BUSY", Integer.toString(busy.getLocalPort()))
                    .replace("FREE", Integer.toString(TestPorts.pick()))
                    .split(" ");

            Launched mistaken = Launched.start(directory, words).exits(exit);

            assertThat(mistaken.err()).contains(advice).doesNotContain("DEBUG", "Exception");
            assertThat(mistaken.out()).isEmpty();
        }
    }

    @Test
    void aLogbackFileThatIsNotThereIsReported() throws Exception {
        ProcessBuilder start = Launched.command(directory, "start", "namesrvPort=0", "listenPort=0", "adminPort=0");
        start.environment().put("SLUICE_JAVA_OPTS", "-Dlogback.configurationFile=nope.xml");

        try (Launched node = Launched.start(start).awaitOutput(Server.READY)) {
            assertThat(node.err()).contains("there is no file nope.xml");
            assertThat(node.out()).doesNotContain("DEBUG");
        }
    }

    private void keepSending(SluiceProducer producer) {
        String body = "message " + numbers.incrementAndGet();
        producer.send(Message.to("load").body(body))
                .subscribe()
                .with(
                        receipt -> {
                            acknowledged.put(body, receipt.queue() + "/" + receipt.offset());
                            keepSending(producer);
                        },
                        failure -> {});
    }

    private static String place(JsonNode message) {
        return message.get("queue") + "/" + message.get("offset");
    }

    private static List<String> grpcClassesIn(Path log) throws IOException {
        return Files.readAllLines(log).stream()
                .map(line -> line.split(" ")[0])
                .filter(name -> name.matches("(com.google.protobuf|io.vertx.grpc|io.sluice.generated).*"))
                .toList();
    }
}
