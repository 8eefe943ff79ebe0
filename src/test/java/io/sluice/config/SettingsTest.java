package io.sluice.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.model.Permission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    Path directory;

    @Test
    void defaultsAreSafeAndNotCountedAsGiven() {
        Settings settings = Settings.of(Map.of());

        assertThat(settings.get(Keys.ROLES)).containsExactly(Role.values());
        assertThat(settings.get(Keys.BIND_ADDRESS)).isEqualTo("127.0.0.1");
        assertThat(settings.get(Keys.FLUSH_DISK_TYPE)).isEqualTo(FlushDiskType.SYNC_FLUSH);
        assertThat(settings.get(Keys.MAX_MESSAGE_SIZE)).isEqualTo(4 << 20);
        assertThat(settings.get(Keys.FILE_RESERVED_TIME)).isEqualTo(Duration.ofHours(72));
        assertThat(settings.get(Keys.PERM)).isEqualTo(Permission.READ_WRITE);
        assertThat(settings.warnings()).isEmpty();
        assertThat(Keys.all()).allSatisfy(setting -> {
            assertThat(settings.find(setting)).isEmpty();
            assertThat(settings.source(setting).kind()).isEqualTo(Source.Kind.DEFAULT);
            settings.text(setting)
                    .ifPresent(text -> assertThat(settings.get(setting)).isNotNull());
        });
        assertThatThrownBy(() -> settings.get(Keys.BROKER_IP1)).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void aFlagBeatsTheEnvironmentWhichBeatsTheFile() throws IOException {
        Path file = file("listenPort=1000", "adminPort=2000", "namesrvPort=3000");

        Settings settings = Settings.load(
                file, Map.of("SLUICE_LISTEN_PORT", "1100", "SLUICE_ADMIN_PORT", "2100"), List.of("--listenPort=1200"));

        assertThat(settings.get(Keys.LISTEN_PORT)).isEqualTo(1200);
        assertThat(settings.get(Keys.ADMIN_PORT)).isEqualTo(2100);
        assertThat(settings.get(Keys.NAMESRV_PORT)).isEqualTo(3000);
        assertThat(settings.source(Keys.LISTEN_PORT)).isEqualTo(new Source(Source.Kind.FLAG, "command line"));
        assertThat(settings.source(Keys.ADMIN_PORT))
                .isEqualTo(new Source(Source.Kind.ENVIRONMENT, "SLUICE_ADMIN_PORT"));
        assertThat(settings.source(Keys.NAMESRV_PORT)).isEqualTo(new Source(Source.Kind.FILE, file + ":3"));
        assertThat(settings.warnings()).isEmpty();
    }

    @Test
    void allProblemsAreReportedTogetherEachWithItsPlace() throws IOException {
        Path file = file("# ports", "listenProt=1", "maxMessageSize=64m", "enableLmq=true", "namesrvPort=10909");

        assertThatThrownBy(() -> Settings.load(file, Map.of("SLUICE_PERM", "9"), List.of("--verbose")))
                .isInstanceOf(SettingsException.class)
                .hasMessage("""
                        command line: '--verbose' is not --KEY=VALUE.
                        F:2: 'listenProt' is not a setting. Did you mean listenPort?
                        F:3: maxMessageSize: '64m' is out of range. It must be from 1 KiB to 15 MiB.
                        F:4: enableLmq asks for delivery to light message queues, which Sluice does not support. \
                        Set it to false to run without.
                        SLUICE_PERM: perm: '9' is not a permission. Write 2 (write), 4 (read) or 6 (both).
                        F:5: the VIP channel (listenPort less 2) and namesrvPort are both 10909. \
                        Each needs its own port.\
                        """.replace("F:", file + ":"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            roles=Broker, ADMIN                | [BROKER, ADMIN]
            autoCreateTopicEnable=False        | false
            autoCreateQueueRule=template       | TEMPLATE
            flushDiskType=async-flush          | ASYNC_FLUSH
            flushIntervalCommitLog=2s          | 2000
            fileReservedTime=48                | PT48H
            fileReservedTime=30m               | PT30M
            fileReservedTime=2147483647        | PT2147483647H
            mapedFileSizeCommitLog=1073741824  | 1073741824
            retentionBytes=1t                  | 1099511627776
            perm=7                             | READ_WRITE
            perm=4                             | READ
            brokerName=eu.broker_1             | eu.broker_1
            bindAddress=[::1]                  | ::1
            bindAddress=0.0.0.0                | 0.0.0.0
            brokerIP1=１２７。０。０。１          | 127.0.0.1
            """)
    void readsAValue(String flag, String expected) {
        Setting<?> setting = Keys.named(flag.split("=")[0]).orElseThrow();

        assertThat(flags(flag, "allowOpenAccess=true").get(setting)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            listenPort=                        | The value is missing
            listenPort=65536                   | from 0 to 65535
            listenPort=99999999999999999999    | from 0 to 65535
            listenPort=2                       | 0 or above 2
            adminPort=9876                     | namesrvPort and adminPort are both 9876
            listenPort=8082                    | (listenPort less 2) and adminPort are both 8080
            roles=namesrv                      | leaves out broker
            roles=,                            | names no role
            clusterMembers=a:5701,b:5701       | 1, 3 or 5
            clusterMembers=a:1,b:1,a:1         | an address twice
            clusterMembers=node-1              | Write HOST:PORT
            clusterMembers=0.0.0.0:5701        | set bindAddress
            clusterMembers=a:65534             | the next three
            brokerHeartbeatInterval=2s         | at least twice
            brokerNotActiveTimeoutMillis=100   | from 500ms
            brokerListeners=outside:20911      | NAME:PORT@HOST
            brokerListeners=a:1@h,A:2@h        | a name twice
            brokerListeners=outside:8080@h     | are both 8080
            namesrvListeners=outside:1@h       | Write NAME:PORT.
            roles=broker,proxy                 | is not one of [NAMESRV, BROKER, ADMIN]
            autoCreateTopicEnable=yes          | neither true nor false
            defaultTopicQueueNums=0            | from 1 to 10000
            writeQueueNums=1,000               | from 1 to 10000
            perm=1                             | is not a permission
            brokerId=1                         | replicas
            brokerName=broker a                | is not a name
            brokerIP1=0.0.0.0                  | set bindAddress
            brokerIP1=10.0.0.1:10911           | without a port
            bindAddress=10.0.0.256             | not a host name
            fileReservedTime=0                 | from 1s
            mappedFileSizeCommitLog=2g         | from 64 KiB to 1 GiB
            diskReserveBytes=-1                | is not a size
            storePathRootDir=${user.home}/data | has a variable
            aclEnable=yes                      | neither true nor false
            """)
    void refusesABadValue(String flag, String complaint) {
        assertThat(problems(flag))
                .singleElement()
                .asString()
                .startsWith("command line: ")
                .contains(complaint);
    }

    @Test
    void freePortsAndPortsOfAbsentRolesDoNotCollide() {
        assertThat(flags("namesrvPort=0", "listenPort=0", "adminPort=0").warnings())
                .isEmpty();
        assertThat(flags("roles=broker", "listenPort=8080").warnings()).isEmpty();
    }

    @Test
    void readAndWriteQueuesFollowTheDefaultNumberUnlessGiven() {
        Settings settings = Settings.of(Map.of("defaultTopicQueueNums", "16", "writeQueueNums", "4"));

        assertThat(settings.get(Keys.READ_QUEUE_NUMS)).isEqualTo(16);
        assertThat(settings.find(Keys.READ_QUEUE_NUMS)).isEmpty();
        assertThat(settings.source(Keys.READ_QUEUE_NUMS).kind()).isEqualTo(Source.Kind.CODE);
        assertThat(settings.get(Keys.WRITE_QUEUE_NUMS)).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            writeQueueNums=16                 | New topics get as many read queues as write queues
            brokerIP1=192.0.2.7               | Set bindAddress too
            namesrvAddr=127.0.0.1:9876        | its own name server
            storePathCommitLog=D:\\log        | under storePathRootDir
            storePathConsumeQueue=/queues     | under storePathRootDir
            diskMaxUsedSpaceRatio=88          | diskReserveBytes
            clusterPort=5701                  | no cluster port
            rejectTransactionMessage=true     | has no meaning in Sluice
            useEpollNativeSelector=true       | has no meaning in Sluice
            """)
    void warnsAndStarts(String flag, String warning) {
        assertThat(flags(flag).warnings()).singleElement().asString().contains(warning);
    }

    @ParameterizedTest
    @CsvSource({
        "ListenPort, listenPort",
        "listen-port, listenPort",
        "brokerIp, brokerIP1",
        "autoCreateTopicEnabled, autoCreateTopicEnable",
        "aclEnabled, aclEnable",
        "nameSrvAddress, namesrvAddr",
        "retention, retentionBytes"
    })
    void aMisspeltKeyIsNamedWithTheNearestRealOne(String typed, String meant) {
        assertThat(problems(typed + "=1"))
                .containsExactly("command line: '" + typed + "' is not a setting. Did you mean " + meant + "?");
    }

    @Test
    void aKeyLikeNoOtherGetsNoGuess() {
        assertThat(problems("xyzzy=1")).singleElement().asString().doesNotContain("Did you mean");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "authenticationEnabled=TRUE",
                "useTLS=true",
                "tls.server.keyPassword=hunter2",
                "brokerRole=SYNC_MASTER",
                "minInSyncReplicas=2",
                "enableDLegerCommitLog=true",
                "brokerPermission=4"
            })
    void aWishForSafetyStopsTheStartFromEverySource(String flag) throws IOException {
        String[] pair = flag.split("=");
        Path file = file(flag);
        Map<String, String> environment = Map.of(Environment.variableFor(pair[0]), pair[1]);
        String refusal = pair[0] + " asks for";

        assertThat(problems(flag)).singleElement().asString().contains(refusal).doesNotContain("hunter2");
        assertThatThrownBy(() -> Settings.load(file, Map.of(), List.of())).hasMessageContaining(refusal);
        assertThatThrownBy(() -> Settings.load(null, environment, List.of())).hasMessageContaining(refusal);
        assertThatThrownBy(() -> Settings.of(Map.of(pair[0], pair[1]))).hasMessageContaining(refusal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tls.server.mode=enforcing                                 | needs tls.server.certPath
            tls.server.certPath=a.pem                                 | needs tls.server.keyPath
            tls.server.need.client.auth=optional                      | needs tls.server.trustCertPath
            tls.server.need.client.auth=require tls.server.mode=permissive | must be enforcing
            aclEnable=true clusterMembers=127.0.0.1:5701              | needs clusterSecretFile
            """)
    void halfOfAProtectionStopsTheStart(String flags, String problem) {
        assertThat(problems(flags.split(" "))).anyMatch(line -> line.contains(problem));
    }

    @Test
    void aNodeThatOthersCanReachNeedsAccessControlOrAllowOpenAccess() {
        for (String host : List.of("0.0.0.0", "::", "192.0.2.7", "broker.example")) {
            assertThat(problems("bindAddress=" + host))
                    .singleElement()
                    .asString()
                    .contains("aclEnable=true", "allowOpenAccess=true");
        }
        assertThat(problems("bindAddress=0.0.0.0", "aclEnable=true", "clusterMembers=192.0.2.7:5701"))
                .singleElement()
                .asString()
                .contains("needs clusterSecretFile");
        assertThat(flags("bindAddress=0.0.0.0", "allowOpenAccess=true").warnings())
                .singleElement()
                .asString()
                .contains("NO ACCESS CONTROL");
        assertThat(Settings.of(Map.of("bindAddress", "0.0.0.0", "aclEnable", "true"))
                        .warnings())
                .isEmpty();
    }

    @Test
    void aFlagCanCorrectAFileAndSaysSo() throws IOException {
        Path file = file("useTLS=true", "listenPort=eleven");

        Settings settings = Settings.load(file, Map.of(), List.of("useTLS=false", "listenPort=11"));

        assertThat(settings.get(Keys.LISTEN_PORT)).isEqualTo(11);
        assertThat(settings.warnings()).hasSize(2).allMatch(line -> line.contains("Overridden by command line"));
    }

    @Test
    void everySettingAnswersToItsVariable() {
        assertThat(Keys.BROKER_IP1.environmentName()).isEqualTo("SLUICE_BROKER_IP1");
        assertThat(Keys.all()).allSatisfy(setting -> {
            Map<String, String> environment = Map.of(setting.environmentName(), "${?}");
            assertThatThrownBy(() -> Settings.load(null, environment, List.of()))
                    .hasMessageStartingWith(setting.environmentName() + ": " + setting.name() + ": ");
        });
    }

    @Test
    void variablesThatOthersSetDoNotStopTheStart() {
        Map<String, String> environment = Map.of(
                "PATH", "/bin",
                "SLUICE_HOME", "/opt/sluice",
                "SLUICE_JAVA_OPTS", "-Xmx1g",
                "SLUICE_BROKER_NAME", "",
                "SLUICE_ADMIN_PORT", "tcp://192.0.2.1:80",
                "SLUICE_LISTEN_PROT", "1",
                "SLUICE_PORT_9876_TCP", "tcp://192.0.2.1:9876");

        Settings settings = Settings.load(null, environment, List.of());

        assertThat(settings.get(Keys.ADMIN_PORT)).isEqualTo(8080);
        assertThat(settings.warnings())
                .containsExactly(
                        "SLUICE_ADMIN_PORT: This is a container link, not a setting, and is ignored.",
                        "SLUICE_LISTEN_PROT: This is not a setting, and is ignored. Did you mean SLUICE_LISTEN_PORT?",
                        "SLUICE_PORT_9876_TCP: This is not a setting, and is ignored.");
    }

    @Test
    void usersTextCannotForgeALine() {
        assertThat(problems("brokerName=a\nb\u001b[2J", "x\ny=1"))
                .hasSize(2)
                .allMatch(line -> line.chars().noneMatch(Character::isISOControl));
    }

    @Test
    void theReportIsBounded() {
        List<String> problems = problems(Collections.nCopies(250, "nonsense").toArray(String[]::new));

        assertThat(problems).hasSize(SettingProblems.MAX_REPORTED + 1).endsWith("... and 150 more problems.");
    }

    private Path file(String... lines) throws IOException {
        return Files.write(directory.resolve("broker.conf"), List.of(lines));
    }

    private static Settings flags(String... flags) {
        return Settings.load(null, Map.of(), List.of(flags));
    }

    private static List<String> problems(String... flags) {
        return catchThrowableOfType(SettingsException.class, () -> flags(flags)).problems();
    }
}
