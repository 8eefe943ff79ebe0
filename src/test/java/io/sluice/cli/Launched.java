package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** {@code bin/sluice} as a process, with its output in files. Closing it kills it. */
public record Launched(Process process, Path outFile, Path errFile) implements AutoCloseable {
    static final Path LAUNCHER = Path.of("bin/sluice").toAbsolutePath();

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    public static ProcessBuilder command(Path directory, String... words) {
        List<String> command = new ArrayList<>(List.of(LAUNCHER.toString()));
        command.addAll(List.of(words));
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("SLUICE_.*|NAMESRV_ADDR|.*JAVA.*_OPTIONS"));
        return builder;
    }

    public static Launched start(ProcessBuilder command) throws IOException {
        Path out = Files.createTempFile(command.directory().toPath(), "out", ".txt");
        Path err = Files.createTempFile(command.directory().toPath(), "err", ".txt");
        Process process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        return new Launched(process, out, err);
    }

    static Launched start(Path directory, String... words) throws IOException {
        return start(command(directory, words));
    }

    /** A node on free ports, with its data in {@code directory/data}. It may not be ready yet. */
    static Launched node(Path directory, String... settings) throws IOException {
        Stream<String> usual = Stream.of("start", "--namesrvPort=0", "--listenPort=0", "adminPort=0");
        return start(directory, Stream.concat(usual, Stream.of(settings)).toArray(String[]::new));
    }

    Launched input(byte[] bytes) throws IOException {
        try (OutputStream in = process.getOutputStream()) {
            in.write(bytes);
        }
        return this;
    }

    public Launched awaitOutput(String text) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> (out() + err()).contains(text) || !process.isAlive());
        assertThat(out() + err()).contains(text);
        return this;
    }

    /** By its name without SIG. Java itself can send only TERM and KILL. */
    public void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).isZero();
    }

    /** Also checks that there was no stack trace. */
    public Launched exits(int code) throws InterruptedException {
        try (this) {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as(this::err)
                    .isTrue();
        }
        assertThat(process.exitValue()).as(this::err).isEqualTo(code);
        assertThat(err()).doesNotContain("\tat ");
        return this;
    }

    /** The address that a node printed after this label. */
    String address(String label) {
        String line =
                out().lines().filter(text -> text.contains(label)).findFirst().orElseThrow();
        return line.substring(line.indexOf("127.0.0.1"));
    }

    public String out() {
        return read(outFile);
    }

    public String err() {
        return read(errFile);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
