package cluster;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One of the three Sluice nodes: {@code bin/sluice start} with every role, and the default settings of its layout. */
final class NodeProcess {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    // Its ports, counted from its first. Three replicas take those from 2 to 10, and the cluster takes four.
    private static final int NAMESRV = 0;
    private static final int ADMIN = 1;
    private static final int BROKER = 4;
    private static final int CLUSTER = 12;

    private final Site site;
    private final Path directory;
    private final int index;
    private final Layout layout;
    private Process process;

    NodeProcess(Site site, Path directory, int index, Layout layout) {
        this.layout = layout;
        this.site = site;
        this.directory = directory;
        this.index = index;
    }

    String broker() {
        return layout.broker(index);
    }

    String namesrv() {
        return address(index, NAMESRV);
    }

    String clusterAddress() {
        return address(index, CLUSTER);
    }

    void launch() throws IOException {
        int first = site.firstPortOfNode(index);
        String members = IntStream.range(0, Site.BROKERS.size())
                .mapToObj(node -> address(node, CLUSTER))
                .collect(Collectors.joining(","));
        List<String> command = new ArrayList<>(List.of(
                site.root().resolve("bin/sluice").toString(),
                "start",
                "brokerName=" + broker(),
                "storePathRootDir=" + file(""),
                "clusterMembers=" + members,
                "clusterPort=" + (first + CLUSTER),
                "namesrvPort=" + (first + NAMESRV),
                "listenPort=" + (first + BROKER),
                "adminPort=" + (first + ADMIN)));
        command.addAll(layout.settings(index));
        process = new ProcessBuilder(command)
                .redirectOutput(file(".out").toFile())
                .redirectError(ProcessBuilder.Redirect.appendTo(file(".log").toFile()))
                .start();
        Files.writeString(file(".pid"), Long.toString(process.pid()));
    }

    void awaitReady() throws Exception {
        Wait.until(broker() + " to start", () -> {
            if (!process.isAlive()) {
                throw new IOException(broker() + " did not start: see " + file(".log"));
            }
            return Files.readString(file(".out")).contains("Sluice is ready");
        });
    }

    /** Returns the time just after it was sent. */
    long signal(String name) throws IOException, InterruptedException {
        return Site.signal(name, process.pid());
    }

    /** Waits for the process to end, and starts another. Returns the time from that launch to ready. */
    Duration startAgain() throws Exception {
        awaitEnd();
        long beganNs = System.nanoTime();
        launch();
        awaitReady();
        return Duration.ofNanos(System.nanoTime() - beganNs);
    }

    void stop() throws Exception {
        signal("TERM");
        awaitEnd();
    }

    void awaitEnd() throws Exception {
        Wait.until(broker() + " to stop", () -> !process.isAlive());
    }

    /** How many replicas of its broker are. */
    int inSync() {
        return call("GET", "brokers/" + broker(), "").split("\"in-sync\"", -1).length - 1;
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** How often this node has logged that the broker left its routes. */
    long timesDropped(String broker) throws IOException {
        return Files.readAllLines(file(".log")).stream()
                .filter(line -> line.contains(broker + " has left the routes"))
                .count();
    }

    long residentMib() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(text -> text.startsWith("VmRSS:"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
    }

    String call(String method, String path, String json) {
        return callAsync(method, path, json).join();
    }

    /** {@code path} is below {@code /api/v1}. It fails unless the node agrees. */
    CompletableFuture<String> callAsync(String method, String path, String json) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + address(index, ADMIN) + "/api/v1/" + path))
                .timeout(Wait.PATIENCE)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(json))
                .build();
        return HTTP.sendAsync(request, BodyHandlers.ofString()).thenApply(response -> {
            if (response.statusCode() / 100 != 2) {
                throw new IllegalStateException(method + " " + path + ": " + response.body());
            }
            return response.body();
        });
    }

    private String address(int node, int port) {
        return Site.HOST + ":" + (site.firstPortOfNode(node) + port);
    }

    private Path file(String suffix) {
        return directory.resolve("node-" + index + suffix);
    }
}
