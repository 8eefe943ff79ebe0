package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherIT {
    @TempDir
    Path directory;

    @Test
    void theDemoRunsThroughASymlinkAndCleansUp() throws Exception {
        Path link = Files.createSymbolicLink(directory.resolve("a link"), Launched.LAUNCHER);
        Path temp = Files.createDirectory(directory.resolve("temp"));
        ProcessBuilder demo = Launched.command(directory).command(link.toString(), "demo");
        demo.environment().put("SLUICE_JAVA_OPTS", "-XX:+UseParallelGC -Djava.io.tmpdir=temp");

        Launched done = Launched.start(demo).exits(0);

        assertThat(done.out()).contains("broker-a", "2 kettles", "by post");
        assertThat(done.err()).isEmpty();
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void helpAndMisuseNeedNoNode() throws Exception {
        assertThat(Launched.start(directory, "start", "--help").exits(0).out()).contains("--KEY=VALUE", "Examples:");
        assertThat(Launched.start(directory, "consum").exits(2).err()).contains("sluice consume");
    }

    @Test
    void anOldJavaIsNamed() throws Exception {
        script(directory.resolve("jdk/bin/java"), "echo 'openjdk version \"1.8.0_392\"' >&2");
        ProcessBuilder command = Launched.command(directory, "--version");
        command.environment().put("JAVA_HOME", directory.resolve("jdk").toString());

        assertThat(Launched.start(command).exits(1).err()).hasLineCount(1).contains("Java 8", "17 or later");
    }

    @ParameterizedTest
    @CsvSource({"7,,-XX:+UseSerialGC", "8,,-XX:+UseG1GC", "8,-XX:+UseZGC,-XX:+UseZGC"})
    void theCollectorFollowsTheCoresUnlessOneIsChosen(int cores, String options, String collector) throws Exception {
        Path limit = Path.of("/sys/fs/cgroup/cpu.max");
        assumeTrue(!Files.exists(limit) || Files.readString(limit).startsWith("max"), "The CPU is limited here");
        script(directory.resolve("jdk/bin/java"), "echo 'openjdk version \"17.0.1\"' \"$@\"");
        script(directory.resolve("tools/getconf"), "echo " + cores);
        ProcessBuilder start = Launched.command(directory, "start");
        start.environment().put("JAVA_HOME", directory.resolve("jdk").toString());
        start.environment().put("PATH", directory.resolve("tools") + ":" + System.getenv("PATH"));
        start.environment().put("SLUICE_JAVA_OPTS", Objects.requireNonNullElse(options, ""));

        assertThat(Launched.start(start).exits(0).out().split(" "))
                .filteredOn(flag -> flag.endsWith("GC"))
                .containsExactly(collector);
    }

    @Test
    void twoLaunchersBuildOnceAndAChangedSourceBuildsAgain() throws Exception {
        ProcessBuilder version = inCheckoutWhoseMavenRuns("""
                until [ -e go ]; do sleep 0.05; done
                echo built >>builds
                cp "$REAL_JAR" target/sluice.jar""");
        Path checkout = directory.resolve("a checkout");

        try (Launched first = Launched.start(version).awaitOutput("building");
                Launched second = Launched.start(version).awaitOutput("waiting")) {
            Files.createFile(checkout.resolve("go"));

            assertThat(first.exits(0).out()).matches("Sluice \\d+\\.\\d+\\.\\d+.*\n");
            assertThat(second.exits(0).out()).isEqualTo(first.out());
        }
        assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(1);

        Files.setLastModifiedTime(checkout.resolve("target/sluice.jar"), FileTime.fromMillis(0));
        Launched.start(version).exits(0);
        assertThat(Files.readAllLines(checkout.resolve("builds"))).hasSize(2);
    }

    @Test
    void aJarFromAFailedBuildIsNeverRun() throws Exception {
        ProcessBuilder version = inCheckoutWhoseMavenRuns("echo half >target/sluice.jar; echo no compiler; exit 1");

        Launched.start(version).exits(1);

        assertThat(Launched.start(version).exits(1).err()).contains("no compiler", "the build failed");
    }

    @Test
    void anOldMavenIsNamed() throws Exception {
        ProcessBuilder version = inCheckoutWhoseMavenRuns("echo 'Apache Maven 3.5.4 (1edded09)'; exit 1");

        assertThat(Launched.start(version).exits(1).err()).contains("Apache Maven 3.5.4 is too old");
    }

    @Test
    void aStartThatIsStoppedDuringItsBuildExitsZero() throws Exception {
        ProcessBuilder start = inCheckoutWhoseMavenRuns("echo begun >begun; exec sleep 600");
        start.command().set(1, "start");

        try (Launched launcher = Launched.start(start)) {
            await().until(() -> Files.exists(directory.resolve("a checkout/begun")));
            List<ProcessHandle> maven = launcher.process().children().toList();

            launcher.process().destroy();

            launcher.exits(0);
            assertThat(maven).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        }
    }

    private ProcessBuilder inCheckoutWhoseMavenRuns(String maven) throws IOException {
        Path checkout = directory.resolve("a checkout");
        Files.createDirectories(checkout.resolve("src/main"));
        Files.createFile(checkout.resolve("pom.xml"));
        Path launcher = Files.createDirectory(checkout.resolve("bin")).resolve("sluice");
        Files.copy(Launched.LAUNCHER, launcher, StandardCopyOption.COPY_ATTRIBUTES);
        script(directory.resolve("tools/mvn"), maven);

        ProcessBuilder command = Launched.command(directory).command(launcher.toString(), "--version");
        command.environment().put("PATH", directory.resolve("tools") + ":" + System.getenv("PATH"));
        command.environment()
                .put("REAL_JAR", Path.of("target/sluice.jar").toAbsolutePath().toString());
        return command;
    }

    private static void script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + text + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
