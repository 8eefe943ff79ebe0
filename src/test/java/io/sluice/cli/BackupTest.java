package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.terminal.Exit;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private static final String PADDING = "x".repeat(2000);

    @TempDir
    Path directory;

    @Test
    void aBackupUnderLoadHoldsEveryEarlierMessageWithItsTopicAndNoHole() throws Exception {
        AtomicInteger acknowledged = new AtomicInteger();
        AtomicBoolean sending = new AtomicBoolean(true);
        int before;
        try (TestNode node =
                TestNode.start(directory.resolve("data"), "mappedFileSizeCommitLog=64k", "defaultTopicQueueNums=1")) {
            Http http = Http.to(node);
            CompletableFuture<Void> sender = CompletableFuture.runAsync(() -> {
                for (int number = 0; sending.get(); number = acknowledged.incrementAndGet()) {
                    http.post("topics/t" + number / 10 + "/messages", "{'body':'" + number + PADDING + "'}")
                            .expect(200);
                }
            });
            await().atMost(TestCluster.PATIENCE).until(() -> acknowledged.get() > 100 || sender.isDone());
            before = acknowledged.get();
            store("backup", "data", "backup").expect(0);
            sending.set(false);
            sender.join();
        }

        assertThat(store("restore", "backup", "restored").expect(0).out()).contains("0 with lost data, 0 harmless");

        try (TestNode node = TestNode.start(directory.resolve("restored"))) {
            Http http = Http.to(node);
            List<String> bodies = new ArrayList<>();
            for (int topic = 0; http.get("topics/t" + topic).status() == 200; topic++) {
                bodies.addAll(bodiesOf(http, "t" + topic));
            }
            assertThat(bodies)
                    .hasSizeGreaterThanOrEqualTo(before)
                    .isEqualTo(IntStream.range(0, bodies.size())
                            .mapToObj(Integer::toString)
                            .toList());
            assertThat(http.get("alerts").json().get("items")).isEmpty();
        }
    }

    @Test
    void aReplicasBackupStartsAlone() {
        try (TestCluster cluster = new TestCluster(directory, 1)) {
            cluster.add(0);
            cluster.add(1, "brokerName=broker-a", "brokerId=1");
            Http http = cluster.http(0);
            await().atMost(TestCluster.PATIENCE)
                    .until(() -> http.get("brokers/broker-a")
                            .json()
                            .findValuesAsText("standing")
                            .equals(List.of("in-sync", "in-sync")));
            http.post("topics/orders/messages", "{'body':'kept','queue':0}").expect(200);
            store("backup", "node-1", "backup").expect(0);
        }

        try (TestNode node = TestNode.start(directory.resolve("backup"))) {
            assertThat(Http.to(node).get("topics/orders/messages?queue=0").text("/items/0/body"))
                    .isEqualTo("kept");
            assertThat(Http.to(node).get("alerts").json().get("items")).isEmpty();

            Cli.to(node).ok("config set queueWriteGrace=1s");
            assertThat(Cli.to(node).ok("config get queueWriteGrace")).isEqualTo("1s\n");
        }
    }

    @Test
    void nothingIsOverwrittenAndAnUnfinishedBackupIsRefused() throws IOException {
        TestNode.start(directory.resolve("data"), "aclEnable=true").close();
        store("backup", "data", "backup").expect(0);
        assertThat(Files.getPosixFilePermissions(directory.resolve("backup")))
                .as("who may open its secrets")
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));

        assertThat(store("restore", "backup", "data").expect(Exit.FAILED).err()).contains("is not empty");
        Files.delete(directory.resolve("backup/identity"));
        assertThat(store("restore", "backup", "new").expect(Exit.FAILED).err()).contains("unfinished backup");
    }

    /** Reads page after page, since one ends where a segment does. */
    private static List<String> bodiesOf(Http http, String topic) {
        List<String> bodies = new ArrayList<>();
        JsonNode page;
        long offset = 0;
        do {
            page = http.get("topics/" + topic + "/messages?queue=0&offset=" + offset)
                    .json();
            page.findValuesAsText("body").forEach(body -> bodies.add(body.replace(PADDING, "")));
            offset = page.get("nextOffset").asLong();
        } while (offset < page.get("maxOffset").asLong());
        return bodies;
    }

    private Cli.Result store(String command, String from, String to) {
        return Cli.execute(
                "",
                "store",
                command,
                directory.resolve(from).toString(),
                directory.resolve(to).toString());
    }
}
