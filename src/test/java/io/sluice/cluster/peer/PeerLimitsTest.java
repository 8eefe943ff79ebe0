package io.sluice.cluster.peer;

import static io.sluice.testing.Bounds.assertMost;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.TestPorts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PeerLimitsTest {
    private final int port = TestPorts.pick();
    private final List<Socket> sockets = new ArrayList<>();
    private PeerServer server;

    @BeforeEach
    void listen() throws IOException {
        server = PeerServer.listen("127.0.0.1", port, null, (call, request) -> new byte[0]);
    }

    @AfterEach
    void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        server.close();
    }

    @Test
    void connections() throws IOException {
        while (sockets.size() < 2047) {
            connect();
        }

        assertThat(ask(connect()).kind()).isEqualTo(PeerFrame.ANSWER);
        assertThat(connect().getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void anAnswer() {
        assertMost(1000, bytes -> {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            new PeerFrame(PeerFrame.ANSWER, new byte[bytes]).write(out);
            PeerFrame.read(new ByteArrayInputStream(out.toByteArray()), 1000);
        });
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(30_000);
        sockets.add(socket);
        return socket;
    }

    private static PeerFrame ask(Socket socket) throws IOException {
        new PeerFrame(PeerCall.STATUS.id(), new byte[0]).write(socket.getOutputStream());
        return PeerFrame.read(socket.getInputStream(), 1000);
    }
}
