package io.sluice.config;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "listenPort=20911",
                "  listenPort \t=  20911 \t\r\n",
                "listenPort: 20911",
                "listenPort 20911",
                "listenPort=20911;",
                "listenPort=20911 # not 10911",
                "listenPort=20911#端口",
                "listenPort=20911 // the broker",
                "listenPort=20911 ; the broker",
                "listenPort = \"20911\" # it's quoted",
                "listenPort = “20911”",
                "listenPort＝２０９１１\u3000＃端口",
                "listenPort：20911",
                "\u00a0listenPort\u00a0=\u00a020911\u200b",
                "\ufeff# one\r! two\r; three\r// four\rlistenPort=20911\r\u001a",
                "# in C:\\\nlistenPort=20911",
                "listenPort=\\\n    20911",
                "namesrvAddr=a:9876;\\\n  b:9876\nlistenPort=20911",
                "namesrvAddr=a:9876;\\\nlistenPort=20911",
                "storePathCommitLog=D:\\store\\\nlistenPort=20911"
            })
    void readsASettingHoweverItWasTyped(String text) throws IOException {
        assertThat(load(text.getBytes(UTF_8)).get(Keys.LISTEN_PORT)).isEqualTo(20911);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "GBK, false", "Big5, false", "UTF-16LE, true", "UTF-16BE, true"})
    void readsChineseCommentsInAnyEncoding(Charset charset, boolean marked) throws IOException {
        // In Big5 the second byte of 功 is a backslash.
        String text = (marked ? "\ufeff" : "") + "brokerName=a # 成功\r\n# 端口\r\nlistenPort=20911\r\n";

        Settings settings = load(text.getBytes(charset));

        assertThat(settings.get(Keys.BROKER_NAME)).isEqualTo("a");
        assertThat(settings.source(Keys.LISTEN_PORT).place()).endsWith("broker.conf:3");
        assertThat(settings.warnings()).isEmpty();
    }

    @Test
    void aValueThatDidNotDecodeIsRefusedWithItsLine() {
        assertThatThrownBy(() -> load("# 数据\nstorePathRootDir=/数据".getBytes("GBK")))
                .hasMessageContainingAll("broker.conf:2: storePathRootDir", "not UTF-8");
        assertThatThrownBy(() -> load("\u3000aclEnable=true".getBytes("GBK"))).hasMessageContaining("broker.conf:1: ");
    }

    @Test
    void aKeyInAnotherLetterCaseIsThatSetting() throws IOException {
        Settings settings = load("transactionTimeout=9000\nACLENABLE=true\nNamesrvAddr=a:1".getBytes(UTF_8));

        assertThat(settings.get(Keys.TRANSACTION_TIMEOUT)).hasSeconds(9);
        assertThat(settings.get(Keys.ACL_ENABLE)).isTrue();
        assertThat(settings.warnings()).anyMatch(line -> line.contains("namesrvAddr has no meaning"));
        assertThatThrownBy(() -> load("usetls=true".getBytes(UTF_8))).hasMessageContaining("useTLS asks for");
    }

    @ParameterizedTest
    @CsvSource({
        "aclEnabled, aclEnable",
        "enableAcl, aclEnable",
        "acl.enable, aclEnable",
        "SLUICE_ACL_ENABLE, aclEnable",
        "-DaclEnable, aclEnable",
        "rocketmq.broker.flushDiskType, flushDiskType",
        "fileReserveTime, fileReservedTime",
        "autoCreateTopic, autoCreateTopicEnable",
        "tls.server.cert, tls.server.certPath",
        "prem, perm",
        "authenticationEnable, authenticationEnabled"
    })
    void aNearMissOfASettingThatCountsStopsTheStart(String typed, String meant) {
        assertThatThrownBy(() -> load((typed + "=true").getBytes(UTF_8)))
                .hasMessageEndingWith("broker.conf:1: '%s' is not a setting. Did you mean %s?", typed, meant);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "storePathConsumerQueue=consumequeue",
                "enableNameServerAddressResolve=true",
                "enableIncrementalTopicCreation=true",
                "transactionCheckMaxTimeInMs=14400000",
                "fastListenPort=10909",
                "maxReconsumeTimes=3",
                "authenticationEnable=false",
                "port=1"
            })
    void anyOtherUnknownKeyIsAWarning(String line) throws IOException {
        assertThat(load(line.getBytes(UTF_8)).warnings())
                .singleElement()
                .asString()
                .contains("broker.conf:1: '" + line.split("=", 2)[0] + "' is not a setting, and is ignored.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            D:\\new\\table             | D:\\new\\table
            D:\\users\\u1234           | D:\\users\\u1234
            D:\\\\store                | D:\\store
            D\\:\\\\store              | D:\\store
            \\\\server\\share          | \\\\server\\share
            C:\\Program Files\\mq # c  | C:\\Program Files\\mq
            "/data/a #1" # c           | /data/a #1
            /data/a\\#1                | /data/a#1
            /\\u6570\\u636e            | /数据
            //server/share             | //server/share
            """)
    void backslashesAreEscapesOnlyWhereAllOfThemAre(String written, String meant) throws IOException {
        Path file = write(("storePathRootDir=" + written).getBytes(UTF_8));

        assertThat(SettingsFile.read(file, new SettingProblems()))
                .extracting(Assignment::value)
                .containsExactly(meant);
    }

    @Test
    void readsWhatJavaPropertiesWrote() throws IOException {
        Properties properties = new Properties();
        properties.setProperty("storePathRootDir", "D:\\new\\数据 #1=!");
        Path file = directory.resolve("stored.properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, "stored");
        }

        assertThat(SettingsFile.read(file, new SettingProblems()))
                .extracting(Assignment::value)
                .containsExactly("D:\\new\\数据 #1=!");
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @ValueSource(strings = {"D:\\new\\table", "D\\:\\\\store", "d:/store", "\\\\server\\share"})
    void aWindowsDriveIsRefusedElsewhereUnlessAFlagOverridesIt(String path) throws IOException {
        Path file = write(("storePathRootDir=" + path).getBytes(UTF_8));

        assertThatThrownBy(() -> Settings.load(file, Map.of(), List.of())).hasMessageContaining("is a Windows path");
        assertThat(Settings.load(file, Map.of(), List.of("--storePathRootDir=here"))
                        .get(Keys.STORE_PATH_ROOT_DIR))
                .isEqualTo(Path.of("here"));
    }

    @Test
    void relativeAndHomePathsWorkEverywhere() {
        assertThat(Keys.STORE_PATH_ROOT_DIR.parse("data\\new")).isEqualTo(Path.of("data", "new"));
        assertThat(Keys.STORE_PATH_ROOT_DIR.parse("~/mq")).isEqualTo(Path.of(System.getProperty("user.home"), "mq"));
    }

    @Test
    void theLastOfARepeatedKeyCountsAndADifferenceIsReported() throws IOException {
        String text = "perm=6\nperm=6\nmapedFileSizeCommitLog=1m\nmappedFileSizeCommitLog=2m";

        Settings settings = load(text.getBytes(UTF_8));

        assertThat(settings.get(Keys.MAPPED_FILE_SIZE_COMMIT_LOG)).isEqualTo(2 << 20);
        assertThat(settings.warnings()).singleElement().asString().contains("conf:3: ", "set again", "conf:4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [broker]                          | is not KEY=VALUE
            aclEnable                         | is not KEY=VALUE
            =1                                | is not KEY=VALUE
            brokerName="a                     | has no closing quote
            brokerName="a" b                  | goes on after its closing quote
            brokerName= # none                | The value is missing
            storePathRootDir=/data#1          | put the path in quotes
            clusterSecretFile=/keys/a#1       | put the path in quotes
            tls.server.certPath=/keys/a#1     | put the path in quotes
            tls.server.keyPath=/keys/a#1      | put the path in quotes
            tls.server.trustCertPath=/a#1     | put the path in quotes
            deleteWhen=04 aclEnable=true      | Give each setting by itself
            export ACLenable=true             | Give each setting by itself
            deleteWhen=04aclEnable=true       | Give each setting by itself
            deleteWhen=04; aclEnable=true     | Give each setting by itself
            """)
    void anAmbiguousLineIsRefusedWithItsNumber(String line, String complaint) {
        assertThatThrownBy(() -> load(("\n" + line).getBytes(UTF_8)))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("broker.conf:2: ", complaint);
    }

    @Test
    void anEmptyFileIsReported() throws IOException {
        assertThat(load(new byte[0]).warnings()).singleElement().asString().endsWith("The settings file is empty.");
    }

    @Test
    void whatIsNotASettingsFileIsRefused() {
        assertThatThrownBy(() -> load(new byte[SettingsFile.MAX_BYTES + 1])).hasMessageContaining("limit of 1 MiB");
        assertThatThrownBy(() -> load("perm=6".getBytes(UTF_16LE))).hasMessageContaining("Save it as UTF-8");
        assertThatThrownBy(() -> Settings.load(directory.resolve("none"), Map.of(), List.of()))
                .hasMessageEndingWith("none: The settings file cannot be read. It does not exist.");
        assertThatThrownBy(() -> Settings.load(directory, Map.of(), List.of()))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("cannot be read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a ", "a.", "1", "1s", "\\\\", " \\\n", "\u200b", "a="})
    void aFileOfOneHugeValueIsRefusedLikeAnyOther(String unit) {
        String value = unit.repeat(100_000 / unit.length());
        String text = "bindAddress=?%1$s\nbrokerIP1=%1$s?\nfileReservedTime=%1$s?\nroles=%1$s\n".formatted(value);

        assertThatThrownBy(() -> load(text.getBytes(UTF_8))).isInstanceOf(SettingsException.class);
    }

    private Path write(byte[] bytes) throws IOException {
        return Files.write(directory.resolve("broker.conf"), bytes);
    }

    private Settings load(byte[] bytes) throws IOException {
        return Settings.load(write(bytes), Map.of(), List.of());
    }
}
