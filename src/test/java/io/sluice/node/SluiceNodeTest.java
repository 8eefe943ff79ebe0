package io.sluice.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.Http;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SluiceNodeTest {
    @TempDir
    Path directory;

    @Test
    void twoNodesInOneProcessKeepTheirOwnMetrics() {
        try (SluiceNode idle = start("idle", Map.of())) {
            try (SluiceNode busy = start("busy", Map.of())) {
                new Http(busy.adminPort()).post("topics/t/messages", "{'body':'x'}");

                assertThat(metrics(busy))
                        .contains("sluice_stored_messages_total{broker=\"broker-a\"} 1.0", "jvm_memory_used_bytes");
                assertThat(metrics(idle)).contains("sluice_stored_messages_total{broker=\"broker-a\"} 0.0");
            }
            assertThat(metrics(idle)).contains("vertx_http_server_requests_total{code=\"200\",route=\"GET /metrics\"}");
        }
    }

    @Test
    void noLabelComesFromACaller() {
        try (SluiceNode node = start("data", Map.of())) {
            Http http = new Http(node.adminPort());
            http.get("topics/CHOSEN").expect(404);
            http.get("/CHOSEN").expect(404);
            http.call("CHOSEN", "topics", "").expect(405);

            assertThat(metrics(node))
                    .doesNotContain("CHOSEN", "vertx_net_", "vertx_eventbus_", "vertx_pool_", "active_requests");
        }
    }

    @Test
    void theManualNamesOnlyEndpointsThatExist() throws IOException {
        List<String> named = new ArrayList<>();
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                Pattern.compile("`((?:GET|POST|PUT|PATCH|DELETE) /[^`]+)`")
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(found -> named.add(found.group(1)));
            }
        }
        try (SluiceNode node = start("data", Map.of())) {
            List<String> endpoints = new Http(node.adminPort())
                    .get("/api/v1")
                    .json()
                    .get("endpoints")
                    .valueStream()
                    .map(endpoint -> endpoint.asText())
                    .toList();

            assertThat(named).isNotEmpty().isSubsetOf(endpoints);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"adminPort", "namesrvPort"})
    void aBusyPortIsNamedAndTheDirectoryIsFreed(String setting) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> start("data", Map.of(setting, Integer.toString(taken.getLocalPort()))))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining(taken.getLocalPort() + " (" + setting + ")");
        }
        start("data", Map.of()).close();
    }

    @Test
    void aTemporaryNodeTakesSettingsAndLeavesNothingBehind() {
        SluiceNode node = SluiceNode.startTemporary(Map.of("brokerName", "scratch"));
        try (node) {
            new Http(node.adminPort()).get("brokers/scratch").expect(200);
            assertThat(node.dataDirectory()).isNotEmptyDirectory();
        }

        assertThat(node.dataDirectory()).doesNotExist();
        node.close();
    }

    @Test
    void aTemporaryNodeRefusesADirectoryThatItWouldDelete() {
        assertThatThrownBy(() -> SluiceNode.startTemporary(Map.of("storePathRootDir", directory.toString())))
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aBadSettingIsAnIllegalArgument() {
        assertThatThrownBy(() -> start("data", Map.of("listenProt", "1")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Did you mean listenPort?");
    }

    @Test
    void withoutItsLibrariesItNamesTheArtifactThatHasThem() throws Exception {
        List<URL> thin = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!entry.contains("micrometer")) {
                thin.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(thin.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Method start = loader.loadClass(SluiceNode.class.getName()).getMethod("startTemporary");

            assertThatThrownBy(() -> start.invoke(null)).cause().hasMessageContaining("the classifier 'all'");
        }
    }

    @Test
    void withoutTheAdminRoleThereIsNoHttpPort() {
        try (SluiceNode node = start("data", Map.of("roles", "namesrv,broker"))) {
            assertThatThrownBy(node::adminPort).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void withCreationOffAnHttpSendIsToldWhy() {
        try (SluiceNode node = start("data", Map.of("autoCreateTopicEnable", "false"))) {
            Http.Answer answer = new Http(node.adminPort()).post("topics/t/messages", "{'body':'x'}");

            assertThat(answer.expectProblem(404, "CREATION_DISABLED").text("/detail"))
                    .contains("autoCreateTopicEnable");
        }
    }

    private SluiceNode start(String name, Map<String, String> overrides) {
        Map<String, String> settings = new HashMap<>(Map.of("namesrvPort", "0", "listenPort", "0", "adminPort", "0"));
        settings.put("storePathRootDir", directory.resolve(name).toString());
        settings.putAll(overrides);
        return SluiceNode.start(settings);
    }

    private static String metrics(SluiceNode node) {
        return new Http(node.adminPort()).get("/metrics").expect(200).response().body();
    }
}
