package io.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Cli;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.protocol.remoting.Mqadmin;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TroubledDisk;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.tools.command.cluster.ClusterListSubCommand;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Nodes with one broker's name, in this process. Faults that need real processes are in {@code FaultsIT}. */
@Execution(ExecutionMode.CONCURRENT)
class ReplicasTest {
    private static final String BROKER = "brokers/broker-a";

    @TempDir
    Path directory;

    private final List<TroubledDisk> disks = List.of(new TroubledDisk(), new TroubledDisk(), new TroubledDisk());
    private TestCluster cluster;

    @AfterEach
    void stop() {
        disks.forEach(TroubledDisk::resumeSyncs);
        cluster.close();
    }

    @Test
    void handoversAndARollingRestartFailNoSendAndStoreEachOnceInOrder() throws Exception {
        start("mappedFileSizeCommitLog=64k");
        AtomicBoolean sending = new AtomicBoolean(true);
        AtomicInteger sent = new AtomicInteger();
        try (SluiceClient client = SluiceClient.create(cluster.namesrvAddresses())) {
            CompletableFuture<Void> sender = CompletableFuture.runAsync(() -> {
                while (sending.get()) {
                    List<CompletableFuture<?>> window = new ArrayList<>();
                    for (int i = 0; i < 10; i++) {
                        window.add(client.producer()
                                .send(Message.to("orders").body("m" + sent.getAndIncrement()))
                                .subscribeAsCompletionStage());
                    }
                    window.forEach(CompletableFuture::join);
                    Threads.pause(20);
                }
            });
            for (int next : List.of(2, 0)) {
                assertThat(Cli.to(cluster.node(1)).ok("broker handover broker-a --to " + cluster.address(next)))
                        .containsPattern(cluster.address(next) + " +" + next + " +master");
                awaitMore(sent, sender);
            }
            for (int index = 0; index < 3; index++) {
                awaitInSync(index, 3);
                cluster.node(index).restart();
                awaitMore(sent, sender);
            }
            sending.set(false);
            sender.get(1, TimeUnit.MINUTES);
        }
        awaitInSync(0, 3);

        assertThat(bodies(0))
                .isEqualTo(IntStream.range(0, sent.get()).mapToObj(n -> "m" + n).toList());
        await().untilAsserted(() -> assertThat(List.of(log(1), log(2))).containsOnly(log(0)));
        assertThat(log(0)).hasSizeGreaterThan(1);
    }

    @Test
    void nothingIsAcknowledgedOrReadBeforeEveryMemberHasItAndOneThatStallsIsDropped() throws Exception {
        start();
        send(0, "first").expect(200);

        disks.get(1).stallSyncs();
        CompletableFuture<Http.Answer> waiting =
                cluster.http(0).callAsync("POST", "topics/orders/messages", "{'body':'second'}");
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> disks.get(1).stalledSyncs.get() > 0);
        List<String> meanwhile = bodies(0);
        boolean answered = waiting.isDone();
        if (standings(0).equals(List.of("in-sync", "in-sync", "in-sync"))) {
            assertThat(answered).isFalse();
            assertThat(meanwhile).containsExactly("first");
        }
        waiting.get(1, TimeUnit.MINUTES).expect(200);
        assertThat(standings(0)).containsExactly("in-sync", "behind", "in-sync");
        assertThat(cluster.http(0).get("alerts").json().findValuesAsText("severity"))
                .containsOnly("warning");

        disks.get(2).stallSyncs();
        assertThat(send(0, "doubtful").expect(503).text("/outcome")).isEqualTo("unknown");
        Http.Answer refused = send(0, "refused").expect(503);
        assertThat(refused.text("/outcome")).isEqualTo("not-stored");
        assertThat(refused.text("/detail")).contains("minInSyncReplicas is 2");
        assertThat(cluster.http(0).get("alerts").json().findValuesAsText("kind"))
                .contains("too-few-replicas");
        assertThat(cluster.http(0).get("/metrics").response().body())
                .contains(
                        "sluice_in_sync_replicas{broker=\"broker-a\"} 1.0", "sluice_replicas{broker=\"broker-a\"} 3.0");

        disks.forEach(TroubledDisk::resumeSyncs);
        awaitInSync(0, 3);
        send(0, "third").expect(200);
        assertThat(bodies(1)).containsExactly("first", "second", "doubtful", "third");
    }

    @Test
    void aReplicaWithAnEmptyShortOrDamagedDiskIsMadeWholeAndTakesOverWithAllState() throws Exception {
        start("mappedFileSizeCommitLog=64k", "retentionBytes=200k");
        Http http = cluster.http(0);
        for (int number = 0; number < 20; number++) {
            send(0, "x".repeat(30_000)).expect(200);
        }
        await().atMost(TestCluster.PATIENCE).until(() -> !log(0).containsKey("00000000000000000000.log"));
        http.post("groups", "{'name':'billing'}").expect(201);
        http.call("PUT", "groups/billing/subscriptions/orders", "{}").expect(200);
        http.post("groups/billing/subscriptions/orders/reset", "{'to':'latest'}")
                .expect(200);
        send(0, "unread").expect(200);
        http.post("topics/orders/messages", "{'body':'later','delayMs':3600000}")
                .expect(200);

        cluster.node(1).close();
        try (Stream<Path> files = Files.walk(cluster.data(1))) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
        cluster.node(1).startAgain();
        awaitInSync(0, 3);
        cluster.node(2).close();
        Path last = cluster.data(2).resolve("commitlog").resolve(log(2).lastKey());
        byte[] bytes = Files.readAllBytes(last);
        bytes[bytes.length / 3] ^= 1;
        Files.write(last, Arrays.copyOf(bytes, bytes.length - 50));
        cluster.node(2).startAgain();
        awaitInSync(0, 3);
        await().untilAsserted(() -> assertThat(List.of(log(1), log(2))).containsOnly(log(0)));

        List<String> before = bodies(0);
        cluster.node(0).close();
        await().atMost(TestCluster.PATIENCE).until(() -> cluster.node(1).node().servesBroker());
        assertThat(bodies(1)).isNotEmpty().isSubsetOf(before).endsWith("unread");
        assertThat(cluster.http(1).get("groups/billing/lag").text("/lag")).isEqualTo("1");
        assertThat(cluster.http(1).get(BROKER).text("/activity/pendingTimers")).isEqualTo("1");
    }

    @Test
    void damageIsMendedFromAnotherReplicaByAReadAnElectionOrTheCheckOfOldSegments() throws Exception {
        start("mappedFileSizeCommitLog=64k");
        List<String> sent = IntStream.range(0, 7)
                .mapToObj(n -> "m" + n + "x".repeat(20_000))
                .toList();
        sent.forEach(body -> send(0, body).expect(200));
        List<String> segments = List.copyOf(log(0).keySet());

        flipABit(1, segments.get(segments.size() - 1), 10_000);
        flipABit(2, segments.get(0), 30_000);
        cluster.http(0).post(BROKER + "/handover", "{}").expect(200);
        await().untilAsserted(() -> assertThat(List.of(log(1), log(2))).containsOnly(log(0)));
        assertThat(bodies(1).equals(sent)).isTrue();
        flipABit(1, segments.get(0), 10_000);

        assertThat(bodies(1).equals(sent)).isTrue();
        assertThat(log(1).firstEntry()).isEqualTo(log(0).firstEntry());
        assertThat(cluster.http(1).get("alerts").json().findValuesAsText("kind"))
                .containsOnly("redundant-damage");
    }

    @Test
    @SuppressWarnings("deprecation") // the only way to the client's own view of a route
    void routesHaveTheMasterAsZeroAndTheOthersAboveItAndThoseForward() throws Exception {
        start();
        try (RemotingClients remoting = new RemotingClients(cluster.namesrvAddresses())) {
            MQClientAPIImpl api = remoting.producer()
                    .getDefaultMQProducerImpl()
                    .getMqClientFactory()
                    .getMQClientAPIImpl();
            Callable<Map<Long, String>> addresses = () -> api.getTopicRouteInfoFromNameServer("orders", 3000)
                    .getBrokerDatas()
                    .get(0)
                    .getBrokerAddrs();
            for (int master : List.of(2, 1)) {
                cluster.http(0)
                        .post(BROKER + "/handover", "{'to':'" + cluster.address(master) + "'}")
                        .expect(200);
                String address = cluster.http(master).get(BROKER).text("/address");
                await().ignoreExceptions()
                        .untilAsserted(() -> assertThat(addresses.call())
                                .containsOnlyKeys(0L, 1L, 2L)
                                .containsEntry(0L, address));
            }
            String replica = addresses.call().get(2L);
            send(0, "one").expect(200);
            assertThat(api.getMaxOffset(replica, new MessageQueue("orders", "broker-a", 0), 3000))
                    .isOne();
            assertThat(new Mqadmin(cluster.namesrvAddresses()).run(new ClusterListSubCommand(), ""))
                    .contains("broker-a 2 " + replica);
            String master = addresses.call().get(0L);
            await().untilAsserted(() -> assertThat(
                            api.getBrokerRuntimeInfo(replica, 3000).getTable())
                    .containsEntry("brokerActive", "false")
                    .containsEntry(
                            "commitLogMaxOffset",
                            api.getBrokerRuntimeInfo(master, 3000).getTable().get("commitLogMaxOffset")));
            assertThat(api.getBrokerHAStatus(replica, 3000).getInSyncSlaveNums())
                    .isEqualTo(2);

            cluster.node(2).close();
            await().untilAsserted(() -> assertThat(addresses.call()).containsOnlyKeys(0L, 1L));
        }
    }

    @Test
    void aReplicaThatIsBehindIsElectedOnlyByForceAndTheOldMasterThenCutsBack() throws Exception {
        cluster = new TestCluster(directory, 1);
        cluster.add(0, "roles=namesrv,admin");
        cluster.add(1, "brokerName=broker-a");
        cluster.add(2, "brokerName=broker-a", "brokerId=1");
        awaitInSync(0, 2);
        cluster.http(1).post("topics", "{'name':'orders','queues':1}").expect(201);
        send(1, "shared").expect(200);
        cluster.node(2).close();
        send(1, "lost").expect(200);
        assertThat(cluster.http(1).get("alerts").json().get("items")).anySatisfy(alert -> {
            assertThat(alert.get("severity").asText()).isEqualTo("critical");
            assertThat(alert.get("message").asText()).contains("1 of the 2 replicas", "on one disk");
        });
        cluster.node(1).close();
        cluster.node(2).startAgain();
        Cli cli = Cli.to(cluster.node(0));
        String elect = "broker elect broker-a " + cluster.address(2);

        await().atMost(TestCluster.PATIENCE).until(() -> cli.run(elect).err().contains("fell behind"));
        assertThat(cli.ok("broker show broker-a")).contains("offline", "when these run: " + cluster.address(1));
        assertThat(cli.run("node unvote broker-a").err()).contains("several nodes");
        cli.ok(elect + " --yes");
        send(2, "after").expect(200);
        cluster.node(1).startAgain();
        awaitInSync(0, 2);
        cli.ok("broker handover broker-a");

        assertThat(bodies(1)).containsExactly("shared", "after");
    }

    @Test
    void aMasterThatCanReachNeitherAReplicaNorTheCatalogStandsDownUntilItCan() {
        cluster = new TestCluster(directory, 1);
        cluster.add(0, "roles=namesrv,admin");
        cluster.add(1, "brokerName=broker-a");
        cluster.add(2, "brokerName=broker-a", "brokerId=1");
        awaitInSync(0, 2);
        cluster.http(1).post("topics", "{'name':'orders','queues':1}").expect(201);

        cluster.node(0).close();
        send(1, "without a quorum").expect(200);
        cluster.node(2).close();
        assertThat(send(1, "in doubt").expect(503).text("/outcome")).isEqualTo("unknown");
        await().until(() -> !cluster.node(1).node().servesBroker());
        cluster.node(0).startAgain();

        await().atMost(TestCluster.PATIENCE)
                .until(() ->
                        cluster.node(1).node().servesBroker() && send(1, "back").status() == 200);
        assertThat(bodies(1)).containsExactly("without a quorum", "in doubt", "back");
    }

    private void start(String... overrides) {
        cluster = new TestCluster(directory, 3);
        TestCluster.together(
                index -> cluster.add(
                        index,
                        disks.get(index),
                        Stream.concat(Stream.of("brokerName=broker-a", "brokerId=" + index), Stream.of(overrides))
                                .toArray(String[]::new)),
                0,
                1,
                2);
        awaitInSync(0, 3);
        cluster.http(0).post("topics", "{'name':'orders','queues':1}").expect(201);
    }

    private void flipABit(int node, String segment, long at) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(
                cluster.data(node).resolve("commitlog").resolve(segment).toFile(), "rw")) {
            assertThat(file.length()).isGreaterThan(at);
            file.seek(at);
            int was = file.read();
            file.seek(at);
            file.write(was ^ 1);
        }
    }

    private static void awaitMore(AtomicInteger sent, CompletableFuture<Void> sender) {
        int wanted = sent.get() + 100;
        await().atMost(TestCluster.PATIENCE).until(() -> sender.isDone() || sent.get() >= wanted);
    }

    private void awaitInSync(int asked, int count) {
        await().atMost(TestCluster.PATIENCE).untilAsserted(() -> {
            assertThat(standings(asked)).isEqualTo(Collections.nCopies(count, "in-sync"));
            assertThat(cluster.http(asked).get(BROKER).text("/error")).isNull();
        });
    }

    private List<String> standings(int asked) {
        return cluster.http(asked).get(BROKER).json().findValuesAsText("standing");
    }

    private Http.Answer send(int through, String body) {
        return cluster.http(through).post("topics/orders/messages", "{'body':'" + body + "'}");
    }

    private List<String> bodies(int asked) {
        List<String> bodies = new ArrayList<>();
        JsonNode page = Http.parse("{\"nextOffset\":0}");
        do {
            page = cluster.http(asked)
                    .get("topics/orders/messages?queue=0&limit=1000&offset=" + page.get("nextOffset"))
                    .expect(200)
                    .json();
            bodies.addAll(page.findValuesAsText("body"));
        } while (!page.get("nextOffset").equals(page.get("maxOffset")));
        return bodies;
    }

    /** Each segment's length and checksum. */
    private TreeMap<String, String> log(int index) throws IOException {
        TreeMap<String, String> segments = new TreeMap<>();
        try (Stream<Path> files = Files.list(cluster.data(index).resolve("commitlog"))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".log")).toList()) {
                try {
                    byte[] bytes = Files.readAllBytes(file);
                    segments.put(file.getFileName().toString(), bytes.length + " bytes, " + Arrays.hashCode(bytes));
                } catch (NoSuchFileException retired) {
                    segments.put(file.getFileName().toString(), "just deleted");
                }
            }
        }
        return segments;
    }
}
