package io.sluice.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.ClusterPorts;
import io.sluice.model.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** Gives the environments in the deployment files to the code that would read them. */
class DeployFilesTest {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

    @Test
    void theComposeNodesFormAClusterAndPublishWhatTheyAdvertise() throws IOException {
        List<Settings> nodes = new ArrayList<>();
        for (JsonNode service : documents("deploy/compose.yaml").get(0).get("services")) {
            Map<String, String> environment = ofTheImage();
            service.get("environment")
                    .properties()
                    .forEach(each ->
                            environment.put(each.getKey(), each.getValue().asText()));
            Settings node = Settings.load(null, environment, List.of());
            nodes.add(node);

            Listener broker = node.find(Keys.BROKER_LISTENERS).orElseThrow().get(0);
            Listener namesrv = node.find(Keys.NAMESRV_LISTENERS).orElseThrow().get(0);
            Address advertised =
                    Address.parse(environment.get("SLUICE_BROKER_LISTENERS").split("@")[1]);
            assertThat(broker.name()).isEqualTo(namesrv.name());
            assertThat(service.get("ports").valueStream().map(JsonNode::asText))
                    .contains(advertised.host() + ":" + fourSlots(advertised.port()) + ":" + fourSlots(broker.port()))
                    .anyMatch(port -> port.endsWith(":" + namesrv.port()))
                    .allMatch(port -> port.startsWith("127.0.0.1:"));
            assertThat(node.warnings()).singleElement().asString().contains("NO ACCESS CONTROL");
        }

        assertOneCluster(nodes);
    }

    @Test
    void theImageStartsOnlyWhenItIsToldWhoMayComeIn() {
        assertThatThrownBy(() -> Settings.load(null, ofTheImage(), List.of()))
                .hasMessageContaining("Set aclEnable=true");
    }

    @Test
    void thePodsFormAClusterAndAreProbedOnTheirMetricsPort() throws IOException {
        JsonNode set = documents("deploy/kubernetes.yaml").get(2).get("spec");
        JsonNode container = set.at("/template/spec/containers/0");
        List<Settings> nodes = new ArrayList<>();
        for (int i = 0; i < set.get("replicas").asInt(); i++) {
            nodes.add(Settings.load(null, ofPod(container, "sluice-" + i), List.of()));
        }

        assertOneCluster(nodes);
        assertThat(nodes).flatMap(Settings::warnings).isEmpty();
        assertThat(nodes.get(0).find(Keys.CLUSTER_HOST))
                .contains("sluice-0." + set.get("serviceName").asText() + ".shop.svc.cluster.local");
        assertThat(container.get("ports"))
                .filteredOn(port -> port.get("name").equals(container.at("/readinessProbe/httpGet/port")))
                .map(port -> port.get("containerPort").asInt())
                .containsExactly(nodes.get(0).find(Keys.METRICS_PORT).orElseThrow());
    }

    @Test
    void theNetworkPolicyAdmitsClientsToEverySlotAndNodesToEveryClusterPort() throws IOException {
        JsonNode ingress = documents("deploy/kubernetes.yaml").get(4).at("/spec/ingress");
        Settings defaults = Settings.of(Map.of());
        int broker = defaults.get(Keys.LISTEN_PORT);
        int cluster = defaults.get(Keys.CLUSTER_PORT);

        assertThat(ingress.at("/0/ports"))
                .anyMatch(range -> range.get("port").asInt() == broker - 2
                        && range.path("endPort").asInt() == broker + 3 * ReplicaSet.MAX_SLOT);
        assertThat(ingress.at("/1/ports"))
                .map(each -> each.get("port").asInt())
                .isEqualTo(IntStream.range(cluster, cluster + ClusterPorts.COUNT)
                        .boxed()
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "deploy/compose.yaml, stop_grace_period",
        "deploy/kubernetes.yaml, terminationGracePeriodSeconds",
        "deploy/sluice.service, TimeoutStopSec"
    })
    void aStoppingNodeHasTimeToHandOverToForwardAndToClose(Path file, String key) throws IOException {
        Matcher seconds = Pattern.compile(key + "[:= ]+(\\d+)").matcher(Files.readString(file));
        long graceSeconds = Settings.of(Map.of()).get(Keys.HANDOVER_GRACE).toSeconds();

        assertThat(seconds.find()).isTrue();
        assertThat(Long.parseLong(seconds.group(1))).isGreaterThan(10 + 2 * graceSeconds + 20);
    }

    /** From the VIP channel of slot 0 to the port of slot 3. */
    private static String fourSlots(int port) {
        return (port - 2) + "-" + (port + 9);
    }

    private static void assertOneCluster(List<Settings> nodes) {
        List<Address> members = nodes.stream()
                .map(node -> new Address(node.find(Keys.CLUSTER_HOST).orElseThrow(), node.get(Keys.CLUSTER_PORT)))
                .toList();
        assertThat(nodes).hasSize(3).allSatisfy(node -> {
            assertThat(node.find(Keys.CLUSTER_MEMBERS)).contains(members);
            assertThat(node.find(Keys.CLUSTER_SECRET_FILE)).isPresent();
        });
        assertThat(nodes).map(node -> node.get(Keys.BROKER_NAME)).doesNotHaveDuplicates();
    }

    private static Map<String, String> ofTheImage() throws IOException {
        Map<String, String> environment = new HashMap<>();
        Pattern.compile("(SLUICE_\\w+)=(\\S+)")
                .matcher(Files.readString(Path.of("Dockerfile")))
                .results()
                .forEach(variable -> environment.put(variable.group(1), variable.group(2)));
        return environment;
    }

    private static Map<String, String> ofPod(JsonNode container, String name) throws IOException {
        Map<String, String> fields = Map.of("metadata.name", name, "metadata.namespace", "shop");
        Map<String, String> environment = ofTheImage();
        for (JsonNode variable : container.get("env")) {
            String value = variable.has("value")
                    ? REFERENCE.matcher(variable.get("value").asText()).replaceAll(use -> environment.get(use.group(1)))
                    : fields.getOrDefault(
                            variable.at("/valueFrom/fieldRef/fieldPath").asText(), "");
            environment.put(variable.get("name").asText(), value);
        }
        return environment;
    }

    /** Jackson's own reader does not follow YAML's anchors. */
    private static List<JsonNode> documents(String file) throws IOException {
        List<JsonNode> documents = new ArrayList<>();
        new Yaml()
                .loadAll(Files.readString(Path.of(file)))
                .forEach(each -> documents.add(new ObjectMapper().valueToTree(each)));
        return documents;
    }
}
