package io.sluice.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.cli.Cli;
import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.testing.Bounds;
import io.sluice.testing.Certificates;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestNode;
import io.sluice.wire.crypto.Pem;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static Certificates first;
    private static Certificates second;

    @TempDir
    Path directory;

    @BeforeAll
    static void makeCertificates(@TempDir Path shared) throws Exception {
        first = Certificates.make(shared, "first");
        second = Certificates.make(shared, "second");
    }

    @Test
    void withACertificateEveryPortTakesOnlyTlsAndSaysSo() throws IOException {
        try (TestNode node = TestNode.start(directory.resolve("data"), first.settings());
                RawClient plain = new RawClient(node.brokerPort());
                SluiceClient client = SluiceClient.create(options(node).tlsTrusting(first.certificate()))) {
            byte[] large = new byte[3 << 20];
            new Random(1).nextBytes(large);
            client.producer().sendAndAwait(Message.to("orders").body(large));

            assertThat(plain.send("orders", 0, "x").remark()).contains("only TLS");
            assertThat(plain.isClosedByPeer()).isTrue();
            assertThat(cli(node, "trustCertPath=" + first.certificate())
                            .expect(0)
                            .out())
                    .contains("orders");
            assertThat(cli(node, "trustCertPath=" + second.certificate()).exit())
                    .isEqualTo(3);
            assertThat(cli(node, "").expect(3).err()).contains("TLS");
            assertThat(reaches(options(node).tlsTrusting(second.certificate()))).isFalse();
            assertThat(reaches(ClientOptions.of(node.namesrvAddress().replace("127.0.0.1", "localhost"))
                            .tlsTrusting(first.certificate())))
                    .as("by a name that is not in the certificate")
                    .isFalse();
        }
    }

    @Test
    void theMetricsPortTakesOnlyTlsAndAsksProbesForNoCertificate() throws Exception {
        String[] settings = first.settings(
                "metricsPort=0",
                "tls.server.need.client.auth=require",
                "tls.server.trustCertPath=" + second.certificate());
        try (TestNode node = TestNode.start(directory.resolve("data"), settings)) {
            HttpClient probe = HttpClient.newBuilder()
                    .sslContext(Pem.NONE.trusting(first.certificate()).toContext())
                    .build();
            String ready = "://" + node.node().metricsAddress() + "/health/ready";

            assertThat(probe.send(
                                    HttpRequest.newBuilder(URI.create("https" + ready))
                                            .build(),
                                    BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(200);
            assertThatThrownBy(() -> probe.send(
                            HttpRequest.newBuilder(URI.create("http" + ready)).build(), BodyHandlers.discarding()))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void aRenewalIsTakenUpOnceBothFilesAreThere() throws IOException {
        Certificates live = new Certificates(
                Files.copy(first.certificate(), directory.resolve("node.crt")),
                Files.copy(first.key(), directory.resolve("node.key")));
        try (TestNode node = TestNode.start(directory.resolve("data"), live.settings("tls.server.mode=permissive"));
                SluiceClient open = SluiceClient.create(options(node).tlsTrusting(first.certificate()))) {
            open.producer().sendAndAwait(Message.to("orders").body("before"));

            Files.copy(second.certificate(), live.certificate(), StandardCopyOption.REPLACE_EXISTING);
            assertThatThrownBy(() -> Pem.NONE.showing(live.certificate(), live.key()))
                    .hasMessageContaining("another certificate");
            Files.copy(second.key(), live.key(), StandardCopyOption.REPLACE_EXISTING);

            await().atMost(TestCluster.PATIENCE)
                    .until(() -> reaches(options(node).tlsTrusting(second.certificate())));
            await().atMost(TestCluster.PATIENCE)
                    .until(() ->
                            cli(node, "trustCertPath=" + second.certificate()).exit() == 0);
            assertThat(open.producer()
                            .sendAndAwait(Message.to("orders").body("after"))
                            .topic())
                    .isEqualTo("orders");
            assertThat(reaches(options(node))).as("without TLS").isTrue();
        }
    }

    @Test
    void aClientCertificateCanBeRequired() throws IOException {
        String[] settings = first.settings(
                "tls.server.need.client.auth=require", "tls.server.trustCertPath=" + second.certificate());
        try (TestNode node = TestNode.start(directory.resolve("data"), settings)) {
            ClientOptions trusting = options(node).tlsTrusting(first.certificate());
            String trust = "trustCertPath=" + first.certificate();

            assertThat(reaches(trusting.tlsCertificate(second.certificate(), second.key())))
                    .isTrue();
            assertThat(reaches(trusting.tlsCertificate(first.certificate(), first.key())))
                    .isFalse();
            assertThat(reaches(trusting)).isFalse();
            cli(node, trust + "\ncertPath=" + second.certificate() + "\nkeyPath=" + second.key())
                    .expect(0);
            cli(node, trust).expect(3);
        }
    }

    @Test
    void filesThatAreNoPairStopTheStart() {
        assertThatThrownBy(
                        () -> TestNode.start(directory, new Certificates(first.certificate(), second.key()).settings()))
                .hasMessageContaining("another certificate");
        assertThatThrownBy(() ->
                        TestNode.start(directory, new Certificates(first.key(), directory.resolve("none")).settings()))
                .hasMessageContaining("none cannot be read");
    }

    @Test
    void aPemFileTakesUpToFourMib() throws IOException {
        String certificate = Files.readString(first.certificate());
        Path padded = directory.resolve("padded.crt");

        Bounds.assertMost(
                4 << 20,
                "4 MiB",
                bytes -> Pem.NONE.trusting(
                        Files.writeString(padded, "\n".repeat(bytes - certificate.length()) + certificate)));
    }

    private static ClientOptions options(TestNode node) {
        return ClientOptions.of(node.namesrvAddress());
    }

    private static boolean reaches(ClientOptions options) {
        try (SluiceClient client = SluiceClient.create(options)) {
            return client.route("TBW102").await().atMost(TestCluster.PATIENCE) != null;
        } catch (SluiceException refused) {
            return false;
        }
    }

    private Cli.Result cli(TestNode node, String credentials) throws IOException {
        Path file = Files.writeString(directory.resolve("credentials"), credentials);
        return Cli.to(node).run("topic list --credentials", file.toString());
    }
}
