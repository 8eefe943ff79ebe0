package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.node.SluiceNode;
import io.sluice.testing.Listing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles each of the manual's Java listings, and runs it against a node of its own. */
class ManualCodeTest {
    private static final Pattern LAZY_RESULT = Pattern.compile("^Uni<\\w+> (\\w+) =", Pattern.MULTILINE);
    private static final Pattern HANDLER = Pattern.compile("(bill|insert|resize)\\(delivery");
    private static final String SOURCE = """
            import io.sluice.client.*;
            import io.sluice.client.jackson.*;
            import io.sluice.client.micrometer.*;
            import io.sluice.client.otel.*;
            import io.sluice.model.*;
            import io.sluice.node.*;
            import io.smallrye.mutiny.*;
            import io.vertx.core.Vertx;
            import io.vertx.tracing.opentelemetry.*;
            import java.time.*;
            import org.apache.rocketmq.client.apis.ClientConfiguration;

            public class Example extends Application {
                protected void run() throws Exception {
                    %s
                    %s
                }
            }
            """;

    static List<Listing> listings() throws IOException {
        return Listing.in("java");
    }

    @ParameterizedTest
    @MethodSource("listings")
    void itCompilesAndDoesWhatItShows(Listing listing, @TempDir Path directory) throws Exception {
        try (SluiceNode node = SluiceNode.startTemporary();
                URLClassLoader loader = compile(source(listing, node.namesrvAddress()), directory);
                Application example = loader.loadClass("Example")
                        .asSubclass(Application.class)
                        .getConstructor()
                        .newInstance()) {
            example.connect(node.namesrvAddress());

            example.run();

            if (HANDLER.matcher(listing.text()).find() && !listing.text().contains(".close()")) {
                example.awaitHandled(listing.text().contains("photos") ? "photos" : "orders");
            }
        }
    }

    private static String source(Listing listing, String namesrv) {
        String code = listing.text().replaceAll("\"[\\d.:;]+:9876\"", '"' + namesrv + '"');
        String ends = LAZY_RESULT
                .matcher(code)
                .results()
                .map(result -> "complete(" + result.group(1) + ");")
                .collect(Collectors.joining());
        return SOURCE.formatted(code.replace("SluiceClient.create(", "open("), ends);
    }

    private static URLClassLoader compile(String source, Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("Example.java"), source);
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String[] arguments = {
            "-proc:none", "-encoding", "UTF-8", "-cp", System.getProperty("java.class.path"), file.toString()
        };
        int exit = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments);
        assertThat(exit).as(errors.toString(StandardCharsets.UTF_8)).isZero();
        return new URLClassLoader(new URL[] {directory.toUri().toURL()}, Application.class.getClassLoader());
    }
}
