package io.sluice.config;

import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.assertRange;
import static io.sluice.testing.Bounds.many;
import static io.sluice.testing.Bounds.text;

import io.sluice.testing.Bounds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingLimitsTest {
    @ParameterizedTest
    @CsvSource({
        "namesrvPort, 0, 65535",
        "listenPort, 0, 65535",
        "adminPort, 0, 65535",
        "metricsPort, 0, 65535",
        "clusterPort, 0, 65532",
        "replicationFactor, 1, 5",
        "brokerId, 0, 9999",
        "minInSyncReplicas, 1, 16",
        "defaultTopicQueueNums, 1, 10000",
        "readQueueNums, 1, 10000",
        "writeQueueNums, 1, 10000",
        "transactionCheckMax, 0, 100000",
        "brokerEventLoops, 0, 256",
        "maxConnectionsPerAddress, 1, 1000000",
        "serverChannelMaxIdleTimeSeconds, 2, 86400"
    })
    void numbers(String key, int least, int most) {
        assertRange(least, most, value -> parse(key, Integer.toString(value)));
    }

    @ParameterizedTest
    @CsvSource({
        "maxMessageSize, b, 1024, 15728640, 1 KiB to 15 MiB",
        "mappedFileSizeCommitLog, b, 65536, 1073741824, 64 KiB to 1 GiB",
        "brokerHeartbeatInterval, ms, 100, 60000, 100ms to 1m",
        "brokerNotActiveTimeoutMillis, ms, 500, 600000, 500ms to 10m",
        "flushIntervalCommitLog, ms, 1, 3600000, 1ms to 1h",
        "alertInterval, ms, 50, 3600000, 50ms to 1h",
        "transactionTimeOut, ms, 1, 86400000, 1ms to 1d",
        "transactionCheckInterval, ms, 1, 86400000, 1ms to 1d"
    })
    void sizesAndTimes(String key, String unit, long least, long most, String named) {
        Bounds.assertEdge(least, least - 1, named, value -> parse(key, value + unit));
        Bounds.assertEdge(most, most + 1, named, value -> parse(key, value + unit));
    }

    @Test
    void delayLevelsAndFilterGrace() {
        assertMost(1000, count -> parse("messageDelayLevel", "1s ".repeat(count)));
        assertMost(366, days -> parse("messageDelayLevel", days + "d"));
        assertMost(7, "7d", days -> parse("filterGrace", days + "d"));
    }

    @Test
    void graceAndRetention() {
        assertMost(3_600_000, "1h", ms -> parse("queueWriteGrace", ms + "ms"));
        Bounds.assertEdge(1000, 999, "1s", ms -> parse("fileReservedTime", ms + "ms"));
    }

    @Test
    void namesAndLists() {
        assertMost(100, length -> parse("brokerName", text(length)));
        assertMost(100, length -> parse("brokerClusterName", text(length)));
        assertMost(253, length -> parse("brokerIP1", text(length)));
        assertMost(8, count -> parse("namesrvListeners", list(count, "n%s:0")));
        assertMost(8, count -> parse("brokerListeners", list(count, "n%s:0@127.0.0.1")));
        assertMost(256, count -> parse("proxyAllowedUrls", list(count, "http://127.0.0.1/%s")));
        assertMost(256, count -> parse("alertAllowedUrls", list(count, "http://127.0.0.1/%s")));
    }

    @Test
    void aLiveValue() {
        assertMost(
                256, length -> new LiveEdit(Map.of("queueWriteGrace", "1" + " ".repeat(length - 2) + "s"), List.of()));
    }

    @Test
    void theFile(@TempDir Path directory) {
        assertMost(
                1 << 20,
                "1 MiB",
                bytes -> Settings.load(
                        Files.writeString(directory.resolve("broker.conf"), "#" + text(bytes - 1)),
                        Map.of(),
                        List.of()));
    }

    private static String list(int count, String form) {
        return String.join(",", many(count, form::formatted));
    }

    private static void parse(String key, String value) {
        Keys.named(key).orElseThrow().parse(value);
    }
}
