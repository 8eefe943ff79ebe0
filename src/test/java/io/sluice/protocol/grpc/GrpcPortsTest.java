package io.sluice.protocol.grpc;

import static io.sluice.testing.RawGrpc.message;
import static io.sluice.testing.RawGrpc.receiveFrom;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.sluice.client.SluiceClient;
import io.sluice.generated.rocketmq.Status;
import io.sluice.testing.Certificates;
import io.sluice.testing.GrpcSdk;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which ports serve gRPC, and with which certificate. */
class GrpcPortsTest {
    @TempDir
    Path directory;

    @Test
    void theGrpcPortServesOnlyGrpc() throws Exception {
        try (TestNode node = TestNode.start(directory, "grpcPort=0");
                RawGrpc grpc = RawGrpc.connect(node.node().grpcAddress(), "one");
                SluiceClient lost =
                        SluiceClient.create(node.node().grpcAddress().toString())) {
            grpc.send("orders", "hello");

            assertThat(grpc.awaitMessages(receiveFrom("billing", "orders")).bodies())
                    .containsExactly("hello");
            assertThatThrownBy(() -> lost.producer()
                            .send(io.sluice.model.Message.to("orders"))
                            .await()
                            .indefinitely())
                    .hasMessageContaining("serves only gRPC");
        }
    }

    @Test
    void aNodeWithACertificateShowsItAndRefusesPlainCalls() throws Exception {
        Certificates own = Certificates.make(directory, "node");
        try (TestNode node = TestNode.start(directory.resolve("data"), own.settings());
                RawGrpc plain = RawGrpc.connect(node, "one");
                GrpcSdk sdk = new GrpcSdk(node.namesrvAddress())) {
            Status refusal =
                    plain.trySend(message("orders", "open", system -> {})).getStatus();
            sdk.producer().send(GrpcSdk.draft("orders", "secret").build());

            assertThat(refusal.getMessage()).contains("only TLS");
            assertThat(GrpcSdk.consume(sdk.simple("billing", "orders"), 1))
                    .extracting(GrpcSdk::text)
                    .containsExactly("secret");
            assertThat(handshake(node))
                    .isEqualTo(CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(own.certificate()))));
        }
    }

    @Test
    void aNodeWithoutOneMakesItsOwnUnlessTlsIsOff() throws Exception {
        try (TestNode node = TestNode.start(directory)) {
            assertThat(handshake(node)).isEqualTo(handshake(node));

            node.restart("tls.server.mode=disabled");

            assertThatThrownBy(() -> handshake(node)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void connectionsThatFallSilentAreClosedWhateverTheyHadBegun() throws Exception {
        try (TestNode node = TestNode.start(directory, "serverChannelMaxIdleTimeSeconds=2")) {
            List<Socket> sockets = new ArrayList<>();
            for (String sent : List.of("", "P", "\26\3", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0")) {
                Socket socket =
                        new Socket("127.0.0.1", node.node().namesrvAddress().port());
                socket.setSoTimeout(8000);
                socket.getOutputStream().write(sent.getBytes(UTF_8));
                sockets.add(socket);
            }

            for (Socket socket : sockets) {
                try (socket) {
                    assertThatCode(() -> socket.getInputStream().readAllBytes()).doesNotThrowAnyException();
                }
            }
        }
    }

    private static Certificate handshake(TestNode node) throws Exception {
        SSLContext trusting = SSLContext.getInstance("TLS");
        trusting.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
        try (SSLSocket socket = (SSLSocket) trusting.getSocketFactory()
                .createSocket("127.0.0.1", node.node().namesrvAddress().port())) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setApplicationProtocols(new String[] {"h2"});
            socket.setSSLParameters(parameters);
            socket.startHandshake();
            assertThat(socket.getApplicationProtocol()).isEqualTo("h2");
            return socket.getSession().getPeerCertificates()[0];
        }
    }
}
