package io.sluice.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.ClusterPorts;
import io.sluice.model.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentationTest {
    private static final Path MANUAL = Path.of("docs/configuration.md");
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    @Test
    void theManualGivesEverySettingWithItsDefault() throws IOException {
        String manual = Files.readString(MANUAL);

        assertThat(Keys.all()).allSatisfy(setting -> {
            String defaultCell =
                    setting.defaultText().map(text -> "`" + text + "` |").orElse("");
            assertThat(manual).contains("\n| `" + setting.name() + "` | " + defaultCell);
        });
    }

    @Test
    void theManualGivesEveryUnsupportedKeyWithAValueThatIsAccepted() throws IOException {
        String manual = Files.readString(MANUAL);
        Map<String, String> accepted = new HashMap<>();
        for (String row :
                manual.substring(manual.indexOf("| Asks for")).split("\n\n")[0].split("\n")) {
            String[] cells = row.split("\\|");
            Matcher keys = CODE.matcher(cells[2]);
            while (keys.find()) {
                accepted.put(
                        keys.group(1),
                        cells[3].replace("empty", "").replace("`", "").strip());
            }
        }

        assertThat(accepted).containsOnlyKeys(UnsupportedKeys.names());
        assertThat(Settings.of(accepted).warnings()).isEmpty();
    }

    @Test
    void noKeyIsBothIgnoredAndUnderstood() {
        assertThat(IgnoredKeys.names())
                .doesNotContainAnyElementsOf(UnsupportedKeys.names())
                .noneMatch(key -> Keys.named(key).isPresent());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "conf/development.conf",
                "conf/production.conf",
                "conf/cluster/node-a.conf",
                "conf/cluster/node-b.conf",
                "conf/cluster/node-c.conf"
            })
    void theShippedFilesLoadWithoutWarnings(Path file) {
        Settings settings = Settings.load(file, Map.of(), List.of());

        assertThat(settings.warnings()).isEmpty();
        assertThat(settings.source(Keys.FLUSH_DISK_TYPE).kind()).isEqualTo(Source.Kind.FILE);
    }

    @Test
    void theClusterExampleListsItsOwnNodesAndTheyShareNothing() {
        List<Settings> nodes = Stream.of("a", "b", "c")
                .map(name -> Settings.load(Path.of("conf/cluster/node-" + name + ".conf"), Map.of(), List.of()))
                .toList();
        List<Address> members = nodes.stream()
                .map(node -> new Address(node.get(Keys.BIND_ADDRESS), node.get(Keys.CLUSTER_PORT)))
                .toList();

        assertThat(nodes)
                .allSatisfy(node -> assertThat(node.find(Keys.CLUSTER_MEMBERS)).contains(members));
        assertThat(nodes).map(node -> node.get(Keys.BROKER_NAME)).doesNotHaveDuplicates();
        assertThat(nodes).map(node -> node.get(Keys.STORE_PATH_ROOT_DIR)).doesNotHaveDuplicates();
        assertThat(nodes).flatMap(DocumentationTest::ports).doesNotHaveDuplicates();
    }

    private static List<Integer> ports(Settings node) {
        int broker = node.get(Keys.LISTEN_PORT);
        int cluster = node.get(Keys.CLUSTER_PORT);
        return Stream.of(
                        IntStream.of(node.get(Keys.NAMESRV_PORT), node.get(Keys.ADMIN_PORT)),
                        IntStream.rangeClosed(broker - 2, broker + 3 * ReplicaSet.MAX_SLOT),
                        IntStream.range(cluster, cluster + ClusterPorts.COUNT))
                .flatMap(IntStream::boxed)
                .toList();
    }
}
