package io.sluice;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.config.SettingsFuzzer;
import io.sluice.model.FilterFuzzer;
import io.sluice.protocol.remoting.BatchFuzzer;
import io.sluice.protocol.remoting.HeaderFuzzer;
import io.sluice.store.log.RecoveryFuzzer;
import io.sluice.testing.Fuzzer;
import io.sluice.wire.frame.FrameFuzzer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each parser, briefly and with a fixed seed. {@code -Dfuzz.seconds=600} runs each for that long with a
 * new seed. An input that fails is left in {@code target/fuzz}.
 */
class FuzzIT {
    private static final int SECONDS_EACH = Integer.getInteger("fuzz.seconds", 0);

    /** How the names of the jars that the fuzzers need begin. */
    private static final List<String> LIBRARIES = List.of(
            "jazzer",
            "assertj",
            "vertx-core",
            "netty",
            "jackson",
            "commons",
            "slf4j",
            "logback",
            "lz4",
            "zstd",
            "pcollections");

    static Stream<Arguments> fuzzers() {
        return Stream.of(
                Arguments.of(new FrameFuzzer(), 3_000),
                Arguments.of(new HeaderFuzzer(), 5_000),
                Arguments.of(new BatchFuzzer(), 5_000),
                Arguments.of(new FilterFuzzer(), 1_500),
                Arguments.of(new SettingsFuzzer(), 300),
                Arguments.of(new RecoveryFuzzer(), 150));
    }

    @ParameterizedTest
    @MethodSource("fuzzers")
    void findsNothing(Fuzzer fuzzer, int runs, @TempDir Path corpus) throws Exception {
        List<byte[]> seeds = fuzzer.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        Path findings = Files.createDirectories(
                Path.of("target", "fuzz", fuzzer.getClass().getSimpleName()));
        Path log = findings.resolve("jazzer.log");
        Process jazzer = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=" + (SECONDS_EACH > 0 ? 4 : 1),
                        "-XX:-OmitStackTraceInFastThrow",
                        "-cp",
                        classPath(),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + fuzzer.getClass().getName(),
                        "--instrumentation_includes=io.sluice.**",
                        "--custom_hook_includes=io.sluice.**",
                        "-timeout=30",
                        "-len_control=20",
                        "-seed=" + (SECONDS_EACH > 0 ? 0 : 1),
                        SECONDS_EACH > 0 ? "-max_total_time=" + SECONDS_EACH : "-runs=" + runs,
                        corpus.toString())
                .directory(findings.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jazzer.waitFor(SECONDS_EACH + 120, SECONDS))
                    .as("ended in time")
                    .isTrue();
        } finally {
            jazzer.destroyForcibly();
        }
        assertThat(Files.readString(log)).containsPattern("Done \\d+ runs");
        assertThat(jazzer.exitValue()).isZero();
    }

    /** Jazzer reads every class on the path as it starts, which on the tests' whole path takes most of a brief run. */
    private static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> isNeeded(new File(entry)))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static boolean isNeeded(File entry) {
        return entry.isDirectory() || LIBRARIES.stream().anyMatch(entry.getName()::startsWith);
    }
}
