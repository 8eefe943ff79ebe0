package io.sluice.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cluster.NodeProtocol;
import io.sluice.testing.TestPorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PeerVersionTest {
    private final int port = TestPorts.pick();
    private final AtomicInteger answered = new AtomicInteger();

    @Test
    void aNewerVersionIsRefusedWithBothVersions() throws IOException {
        assertThat(refusalOf(new PeerFrame(NodeProtocol.VERSION + 1, PeerCall.STATUS.id(), new byte[0])))
                .contains("protocol version " + (NodeProtocol.VERSION + 1), "speaks version " + NodeProtocol.VERSION);
    }

    @Test
    void anUnknownCallIsRefusedWithItsId() throws IOException {
        assertThat(refusalOf(new PeerFrame(200, new byte[0]))).contains("does not know the call '200'");
    }

    private String refusalOf(PeerFrame request) throws IOException {
        PeerCall.Handler handler = (call, body) -> new byte[answered.incrementAndGet()];
        try (PeerServer server = PeerServer.listen("127.0.0.1", port, null, handler);
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(30_000);
            request.write(socket.getOutputStream());
            PeerFrame response = PeerFrame.read(socket.getInputStream(), 1000);

            assertThat(response.kind()).isEqualTo(PeerFrame.INCOMPATIBLE);
            assertThat(answered).hasValue(0);
            return new String(response.body(), UTF_8);
        }
    }
}
