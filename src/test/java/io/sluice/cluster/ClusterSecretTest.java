package io.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.model.Address;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterSecretTest {
    @TempDir
    Path directory;

    @Test
    void aGuardedClusterWorksAndItsPortsTakeNobodyWithoutTheSecret() throws Exception {
        Path secret = Files.writeString(directory.resolve("secret"), "the secret that these nodes share\n");
        ClusterSecret other = ClusterSecret.read(Files.writeString(directory.resolve("other"), "x".repeat(32)));
        String[] settings = {"aclEnable=true", "clusterSecretFile=" + secret};
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            cluster.add(0, settings);
            cluster.add(1, settings);
            String key = GuardedNode.firstAdmin(cluster.data(0)).getProperty("secretKey");
            Http admin = cluster.http(1).with("Authorization", GuardedNode.basic("admin", key));

            assertThat(cluster.data(1).resolve("admin.credentials")).doesNotExist();
            admin.post("topics", "{'name':'orders','queues':1}").expect(201);
            await().atMost(TestCluster.PATIENCE)
                    .until(() -> admin.post("topics/orders/messages", "{'body':'x','queue':0,'broker':'broker-a'}")
                                    .status()
                            == 200);

            Address node = cluster.address(0);
            assertThat(isAnswered(node, ClusterSecret.read(secret))).isTrue();
            assertThat(isAnswered(node, other)).isFalse();
            assertThat(isAnswered(node, null)).isFalse();
            assertThat(isPinged(node, ClusterSecret.read(secret))).isTrue();
            assertThat(isPinged(node, other)).isFalse();
            assertThat(isPinged(node, null)).isFalse();
        }
    }

    @Test
    void aShortSecretIsRefused() throws IOException {
        Path file = Files.writeString(directory.resolve("secret"), "x".repeat(ClusterSecret.MIN_LENGTH - 1) + "\n");

        assertThatThrownBy(() -> ClusterSecret.read(file)).hasMessageContaining("at least 32");
    }

    private static boolean isAnswered(Address node, ClusterSecret secret) {
        ClusterOptions stranger =
                new ClusterOptions("127.0.0.1", new Address("127.0.0.1", 1), List.of(), List.of(), null, secret);
        try (PeerClient client = new PeerClient(stranger, (call, request) -> request)) {
            return client.call(node, PeerCall.STATUS, new byte[0], 10_000).length > 0;
        } catch (IOException refused) {
            return false;
        }
    }

    /** With a message of the event bus's own, which it answers with one byte. */
    private static boolean isPinged(Address node, ClusterSecret secret) {
        ByteBuf ping = Unpooled.buffer().writeInt(0).writeByte(2).writeByte(1).writeBoolean(true);
        ping.writeInt(12).writeCharSequence("__vertx_ping", UTF_8);
        ping.writeInt(0).writeInt(0).writeInt(Integer.BYTES).setInt(0, ping.readableBytes() - Integer.BYTES);
        try (Socket plain = new Socket(node.host(), ClusterPorts.eventBus(node.port()))) {
            plain.setSoTimeout(10_000);
            Socket socket = secret == null ? plain : secret.secure(plain, true);
            socket.getOutputStream().write(ByteBufUtil.getBytes(ping));
            return socket.getInputStream().read() == 1;
        } catch (IOException refused) {
            return false;
        }
    }
}
