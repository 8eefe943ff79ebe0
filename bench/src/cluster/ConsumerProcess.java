package cluster;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** A running {@link Consumer}. */
final class ConsumerProcess implements AutoCloseable {
    private final Process process;
    private final AtomicInteger received = new AtomicInteger();

    /** Returns once it is warm. */
    ConsumerProcess(Consumer.Client client, String namesrv, String topic, IntConsumer arrivals) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Consumer.class.getName()));
        command.addAll(List.of(client.name(), namesrv, topic));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        BufferedReader lines = process.inputReader();
        if (!"warm".equals(lines.readLine())) {
            throw new IOException("a consumer did not start");
        }
        new Thread(() -> lines.lines().mapToInt(Integer::parseInt).forEach(number -> {
                    received.incrementAndGet();
                    arrivals.accept(number);
                }))
                .start();
    }

    /** Returns once it has been given messages. */
    void join() throws Exception {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        Wait.until("a new member's first message", () -> received.get() > 0);
    }

    void leave() throws IOException, InterruptedException {
        process.getOutputStream().close();
        process.waitFor();
    }

    void signal(String name) throws IOException, InterruptedException {
        Site.signal(name, process.pid());
    }

    @Override
    public void close() {
        // Unlike the process's own method, this leaves its last lines to be read.
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
