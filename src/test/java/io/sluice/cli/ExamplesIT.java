package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.node.SluiceNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles the programs in {@code examples}, and runs each as a process. */
class ExamplesIT {
    private static final Path EXAMPLES = Path.of("examples").toAbsolutePath();
    private static final String JAR =
            Path.of("target/sluice.jar").toAbsolutePath().toString();
    private static final String WITH_ROCKETMQ = System.getProperty("java.class.path");

    @TempDir
    static Path classes;

    private static SluiceNode node;

    @BeforeAll
    static void compileAndStart() throws IOException {
        try (Stream<Path> files = Files.list(EXAMPLES)) {
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-cp", WITH_ROCKETMQ, "-d", classes.toString()),
                            files.map(Path::toString).filter(name -> name.endsWith(".java")))
                    .toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
        }
        node = SluiceNode.startTemporary();
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void reactive() throws Exception {
        assertThat(java(JAR, "Reactive", node.namesrvAddress()))
                .containsExactlyInAnyOrder("Billed o-17", "Billed o-18", "Billed o-19");
    }

    @Test
    void stock() throws Exception {
        assertThat(java(WITH_ROCKETMQ, "Stock", node.namesrvAddress()))
                .containsExactly("Sent: SEND_OK", "Received: 2 kettles");
    }

    @Test
    void grpc() throws Exception {
        assertThat(java(WITH_ROCKETMQ, "Grpc", node.namesrvAddress())).last().isEqualTo("Received: 3 boxes");
    }

    @Test
    void grpcOnNodeJs() throws Exception {
        assumeTrue(
                Files.isDirectory(EXAMPLES.resolve("node_modules")), "Run npm install in examples, as .ci/run does.");
        List<String> command = List.of("node", EXAMPLES.resolve("grpc.js").toString(), node.namesrvAddress());

        assertThat(run(command)).last().isEqualTo("Received: Ada");
    }

    @Test
    void embedded() throws Exception {
        assertThat(java(JAR, "Embedded")).containsExactly("Received: hello");
    }

    @Test
    void curl() throws Exception {
        assertThat(run(List.of(EXAMPLES.resolve("curl.sh").toString(), "127.0.0.1:" + node.adminPort())))
                .anyMatch(line -> line.contains("\"body\":\"hello\""))
                .anyMatch(line -> line.contains("\"settled\":1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pom.xml", "spring-boot/pom.xml", "quarkus/pom.xml"})
    void theirProjectsNameThisVersion(String project) {
        assertThat(EXAMPLES.resolve(project))
                .content()
                .contains("<sluice.version>" + System.getProperty("sluice.version") + "<");
    }

    private static List<String> java(String libraries, String... program) throws Exception {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + classes,
                "-cp",
                classes + File.pathSeparator + libraries);
        return run(Stream.concat(java, Stream.of(program)).toList());
    }

    private static List<String> run(List<String> command) throws Exception {
        return Launched.start(Launched.command(classes).command(command))
                .exits(0)
                .out()
                .lines()
                .toList();
    }
}
