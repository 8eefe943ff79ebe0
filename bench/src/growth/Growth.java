package growth;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Address;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.FrameCodec;
import io.smallrye.mutiny.Uni;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Adds messages, topics, groups or connections to a node in ten equal steps, and prints what they cost as JSON. */
public final class Growth {
    private static final int STEPS = 10;
    private static final byte[] BODY = new byte[128];
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final SluiceClient client;
    private final List<Socket> sockets = new ArrayList<>();

    private Growth(SluiceClient client) {
        this.client = client;
    }

    /** The arguments are {@code messages|topics|groups|connections COUNT NAMESRV PID}. */
    public static void main(String[] args) throws IOException {
        int each = Integer.parseInt(args[1]) / STEPS;
        double[] seconds = new double[STEPS];
        double firstHeapMib = 0;
        try (SluiceClient client = SluiceClient.create(args[2])) {
            Growth growth = new Growth(client);
            growth.send("growth").await().atMost(PATIENCE);
            for (int step = 0; step < STEPS; step++) {
                long beganNs = System.nanoTime();
                growth.add(args[0], step * each, (step + 1) * each);
                seconds[step] = (System.nanoTime() - beganNs) / 1e9;
                firstHeapMib = step == 0 ? liveHeapMib(args[3]) : firstHeapMib;
            }
            System.out.printf(
                    Locale.ROOT,
                    "{\"count\":%d,\"first_s\":%.2f,\"fifth_s\":%.2f,\"last_s\":%.2f,\"all_s\":%.2f,"
                            + "\"first_heap_mib\":%.1f,\"heap_mib\":%.1f}%n",
                    STEPS * each,
                    seconds[0],
                    seconds[4],
                    seconds[STEPS - 1],
                    Arrays.stream(seconds).sum(),
                    firstHeapMib,
                    liveHeapMib(args[3]));
        }
    }

    private void add(String what, int from, int to) {
        switch (what) {
            case "messages" -> together(from, to, 4096, number -> send("growth"));
            case "topics" -> together(from, to, 16, number -> create("growth-" + number));
            case "groups" -> IntStream.range(from, to).forEach(number -> consume("growth-" + number));
            case "connections" -> {
                Address broker = client.route("growth")
                        .await()
                        .atMost(PATIENCE)
                        .brokers()
                        .get(0)
                        .master();
                IntStream.range(from, to).forEach(number -> sockets.add(connect(broker)));
            }
            default -> throw new IllegalArgumentException("There is nothing called " + what + " to add");
        }
    }

    private Uni<?> send(String topic) {
        return client.producer().send(Message.to(topic).body(BODY));
    }

    /** Not by its first send, because those may create only so many in a minute. */
    private Uni<?> create(String topic) {
        return client.createTopic(topic, 8).chain(() -> send(topic));
    }

    private void consume(String group) {
        ConsumerOptions options = ConsumerOptions.defaults().startAt(StartAt.EARLIEST);
        try (BlockingReceiver receiver =
                client.consumer(group, options).subscribe("growth").openReceiver()) {
            receiver.receive(PATIENCE).orElseThrow().ack().await().atMost(PATIENCE);
        }
    }

    /** It has been answered once, so the broker holds all that it holds for a client. */
    private static Socket connect(Address broker) {
        ByteBuf ping = Unpooled.buffer();
        FrameCodec.writeHead(Call.PING.request(1, Body.EMPTY, new UnpooledByteBufAllocator(false)), ping);
        try {
            Socket socket = new Socket(broker.host(), broker.port());
            socket.getOutputStream().write(ping.array(), 0, ping.writerIndex());
            DataInputStream in = new DataInputStream(socket.getInputStream());
            in.readFully(new byte[in.readInt()]);
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Not by Mutiny's merge, whose cost for each item grows with the number that it runs at once. */
    private static void together(int from, int to, int atOnce, IntFunction<Uni<?>> work) {
        Semaphore room = new Semaphore(atOnce);
        AtomicReference<Throwable> failure = new AtomicReference<>();
        for (int number = from; number < to; number++) {
            room.acquireUninterruptibly();
            work.apply(number).subscribe().with(done -> room.release(), cause -> {
                failure.set(cause);
                room.release();
            });
        }
        room.acquireUninterruptibly(atOnce);
        if (failure.get() != null) {
            throw new IllegalStateException(failure.get());
        }
    }

    /** The histogram follows a full collection, and ends with the total in bytes. */
    private static double liveHeapMib(String pid) throws IOException {
        Process jcmd = new ProcessBuilder("jcmd", pid, "GC.class_histogram").start();
        String histogram = new String(jcmd.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / (double) (1 << 20);
    }
}
