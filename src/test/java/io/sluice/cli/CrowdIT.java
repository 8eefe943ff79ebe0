package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.start.Server;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Address;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node with a heap of 256 MB, among connections that do it no good. */
class CrowdIT {
    /** With the others, nearly as many as a heap of 256 MiB allows. */
    private static final int IDLE = HeapLimit.CONNECTIONS.maxIn(230 << 20) - 200;

    private static final int EACH_OF_THE_OTHERS = 100;

    private final List<SocketChannel> crowd = new ArrayList<>();

    @AfterEach
    void leave() throws IOException {
        for (SocketChannel channel : crowd) {
            channel.close();
        }
    }

    @Test
    void aNormalClientGoesOnWorking(@TempDir Path directory) throws Exception {
        ProcessBuilder command = Launched.command(directory, "start", "namesrvPort=0", "listenPort=0", "adminPort=0");
        command.environment().put("SLUICE_JAVA_OPTS", "-Xmx256m");
        try (Launched node = Launched.start(command).awaitOutput(Server.READY);
                SluiceClient client = SluiceClient.create(node.address("name server"));
                RawClient remoting = new RawClient(Address.parse(node.address("broker")))) {
            Address broker = Address.parse(node.address("broker"));
            for (int message = 0; message < 64; message++) {
                assertThat(remoting.call(remoting.sendRequest("backlog", 0, noise(100_000)))
                                .code())
                        .isZero();
            }
            Map<SocketChannel, ByteBuffer> unsent = new HashMap<>();
            byte[] pulls = repeat(RawClient.encode(remoting.pullRequest("backlog", 0, 0, 0)), 2000);
            byte[] huge = RawClient.encode(remoting.sendRequest("huge", 0, new byte[Limits.MAX_BODY_BYTES]));
            for (int number = 0; number < EACH_OF_THE_OTHERS; number++) {
                unsent.put(connect(broker), ByteBuffer.wrap(pulls));
                unsent.put(connect(broker), ByteBuffer.wrap(huge, 0, huge.length - 1));
            }
            for (int number = 0; number < IDLE; number++) {
                connect(broker);
            }

            List<Integer> sent = new ArrayList<>();
            for (int round = 0; round < 12; round++) {
                unsent.forEach(CrowdIT::push);
                sent.add(round % 4 == 3 ? 4 << 20 : 1000);
                client.producer().sendAndAwait(Message.to("orders").key("one").body(noise(sent.get(round))));
                assertThat(remoting.send("stock", 0, "x").code()).isZero();
            }
            List<Integer> received = client.consumer(
                            "readers", ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                    .subscribe("orders")
                    .deliveries()
                    .map(delivery -> delivery.body().length)
                    .select()
                    .first(sent.size())
                    .collect()
                    .asList()
                    .await()
                    .atMost(TestCluster.PATIENCE);

            assertThat(received).isEqualTo(sent);
            // Either the buffer budget or the wait for the rest of a frame may be the first to close them.
            assertThat(node.err()).containsPattern("Closed .* stalled").doesNotContain("OutOf", "ERROR");
        }
    }

    private SocketChannel connect(Address broker) throws IOException {
        SocketChannel channel = SocketChannel.open(new InetSocketAddress(broker.host(), broker.port()));
        crowd.add(channel);
        channel.configureBlocking(false);
        return channel;
    }

    /** As much as the node takes now. */
    private static void push(SocketChannel channel, ByteBuffer bytes) {
        try {
            int taken = 1;
            while (taken > 0 && bytes.hasRemaining()) {
                taken = channel.write(bytes.slice(bytes.position(), Math.min(bytes.remaining(), 1 << 18)));
                bytes.position(bytes.position() + taken);
            }
        } catch (IOException cutOff) {
            bytes.position(bytes.limit());
        }
    }

    private static byte[] repeat(byte[] bytes, int times) {
        ByteBuffer all = ByteBuffer.allocate(bytes.length * times);
        IntStream.range(0, times).forEach(time -> all.put(bytes));
        return all.array();
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
