package io.sluice.packaging;

import static io.sluice.packaging.Jars.ALL;
import static io.sluice.packaging.Jars.PLAIN;
import static io.sluice.packaging.Jars.SHADED;
import static io.sluice.packaging.Jars.current;
import static io.sluice.packaging.Jars.other;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.Launched;
import io.sluice.packaging.app.Application;
import io.sluice.packaging.app.ClientOnly;
import io.sluice.testing.Certificates;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs an application as a process, with the artifacts among other libraries. The services in {@code examples} do the
 * same under Spring Boot's and Quarkus's BOMs, with Logback 1.5 and JBoss LogManager.
 */
class ClassPathIT {
    private static final String[] EVERY_COMPRESSION = {
        "Received NONE: true", "Received LZ4: true", "Received ZSTD: true", "Received ZLIB: true"
    };
    private static final String FROM_THE_NODE = "Logged by io.sluice.catalog";

    private static final String MUTINY = "mutiny|jctools";
    private static final String VERTX_5 = "vertx-core|netty|jackson-core";
    private static final String FOR_ROCKETMQ = "fastjson|commons-(lang3|validator|collections|codec)|guava";

    @TempDir
    static Path application;

    private static Certificates certificates;

    @BeforeAll
    static void writeApplication() throws Exception {
        String classes = Application.class.getPackageName().replace('.', '/');
        PathUtils.copyDirectory(
                Path.of("target/test-classes", classes), Files.createDirectories(application.resolve(classes)));
        Files.writeString(application.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>Logged by %logger%n</pattern></encoder>
                  </appender>
                  <root level="INFO"><appender-ref ref="out"/></root>
                </configuration>
                """);
        Files.writeString(application.resolve("log4j2.properties"), """
                appender.out.type = Console
                appender.out.name = out
                appender.out.layout.type = PatternLayout
                appender.out.layout.pattern = Logged by %logger%n
                rootLogger = INFO, out
                """);
        certificates = Certificates.make(application, "node");
    }

    /** RocketMQ's gRPC client has old copies of LZ4 and zstd. */
    @Test
    void shadedAndAllWorkBehindOldLibraries() throws Exception {
        List<List<Path>> jars = List.of(
                other("rocketmq|netty|vertx|slf4j|logback"),
                current("rocketmq-client-java"),
                current(FOR_ROCKETMQ + "|" + MUTINY),
                List.of(SHADED, ALL));

        assertThat(run(jars, Application.class, "sluice", "remoting", "grpc"))
                .contains(EVERY_COMPRESSION)
                .contains("Remoting V4_9_4: SEND_OK", "gRPC: sent", FROM_THE_NODE);
    }

    @Test
    void allAndShadedWorkAheadOfOtherLibrariesAndLogThroughLog4j() throws Exception {
        List<List<Path>> jars = List.of(
                List.of(ALL, SHADED),
                other("netty|log4j"),
                current("rocketmq-(client-5|remoting|common|slf4j|logback)|slf4j-api|" + FOR_ROCKETMQ + "|" + MUTINY));

        assertThat(run(jars, Application.class, "sluice", "remoting"))
                .contains(EVERY_COMPRESSION)
                .contains("Remoting V5_3_3: SEND_OK", FROM_THE_NODE);
    }

    @Test
    void allLeavesThePlainClientOnTheApplicationsVertx() throws Exception {
        List<List<Path>> jars =
                List.of(List.of(ALL, PLAIN), current(VERTX_5 + "|lz4|zstd|slf4j-api|logback|" + MUTINY));

        assertThat(run(jars, Application.class, "vertx"))
                .contains(EVERY_COMPRESSION)
                .contains(FROM_THE_NODE);
    }

    @Test
    void thePlainClientBehindAnOldZstdStopsAtThatMessageAndSaysToUseShaded() throws Exception {
        List<List<Path>> jars = List.of(
                current("rocketmq-client-java"),
                List.of(ALL, PLAIN),
                current(VERTX_5 + "|lz4|zstd|slf4j-api|" + MUTINY));

        assertThat(run(jars, Application.class, "sluice"))
                .anyMatch(line -> line.matches("Failed: A compression library .*setLongMax.*<classifier>shaded.*"));
    }

    @Test
    void thePlainClientOnNetty41SaysToUseShaded() throws Exception {
        List<List<Path>> jars = List.of(List.of(PLAIN), other("netty"), current(VERTX_5 + "|slf4j-api|" + MUTINY));

        assertThat(run(jars, ClientOnly.class))
                .singleElement()
                .asString()
                .contains("needs Netty 4.2", "netty-all-4.1", "<classifier>shaded</classifier>");
    }

    @Test
    void thePlainClientOnVertx4SaysToUseShaded() throws Exception {
        List<List<Path>> jars = List.of(List.of(PLAIN), other("vertx|netty"), current("slf4j-api|" + MUTINY));

        assertThat(run(jars, ClientOnly.class))
                .singleElement()
                .asString()
                .contains("needs Vert.x 5", "vertx-core-4.5", "<classifier>shaded</classifier>");
    }

    private static List<String> run(List<List<Path>> jars, Class<?> main, String... arguments) throws Exception {
        String classPath = Stream.concat(Stream.of(application), jars.stream().flatMap(List::stream))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.home=" + application,
                "-Dcertificate=" + certificates.certificate(),
                "-Dkey=" + certificates.key(),
                "-cp",
                classPath,
                main.getName()));
        command.addAll(List.of(arguments));
        return Launched.start(Launched.command(application).command(command))
                .exits(0)
                .out()
                .lines()
                .toList();
    }
}
