package cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Where a run takes place.
 *
 * @param root the checkout
 * @param directory gets a sub-directory for each set of servers, with their {@code *.pid} files
 * @param port the first of 100: RocketMQ has 40, and then each Sluice node has 20
 */
record Site(Path root, Path directory, int port) {
    static final String HOST = "127.0.0.1";
    static final List<String> BROKERS = List.of("broker-a", "broker-b", "broker-c");

    int firstPortOfNode(int index) {
        return port + 40 + 20 * index;
    }

    static void run(String... command) throws IOException, InterruptedException {
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IOException("this failed: " + String.join(" ", command));
        }
    }

    /** Returns the time just after it was sent. */
    static long signal(String name, long pid) throws IOException, InterruptedException {
        run("sh", "-c", "kill -s " + name + " " + pid);
        return System.nanoTime();
    }
}
