package io.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.cli.Cli;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.Signatures;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestPorts;
import io.sluice.testing.TroubledDisk;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Nodes that each hold replicas of several brokers, in this process. */
@Execution(ExecutionMode.CONCURRENT)
class ReplicatedClusterTest {
    private static final List<String> BROKERS = List.of("broker-a", "broker-b", "broker-c");

    @TempDir
    Path directory;

    private TestCluster cluster;

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void raisingTheFactorCopiesWhileBrokersServeAndRemovingANodeMovesItsReplicasFirst() {
        cluster = TestCluster.start(directory);
        Cli cli = Cli.to(cluster.node(0));
        cli.ok("topic create orders --queues 1");
        BROKERS.forEach(broker -> send(0, broker, "before"));

        cli.ok("config set replicationFactor=3");
        BROKERS.forEach(broker -> send(0, broker, "while"));
        cluster.awaitHolders("broker-b", 0, 1, 2);
        cluster.http(0).call("PATCH", "nodes/broker-b", "{'drained':true}").expectProblem(409, "IN_USE");

        cluster.add(3, "fileReservedTime=1h");
        assertThat(cli.ok("node remove broker-b --yes")).contains("Moving the replicas");
        BROKERS.forEach(broker -> cluster.awaitHolders(broker, 0, 2, 3));
        cluster.awaitHolders("broker-d", 0, 2, 3);
        await().untilAsserted(() ->
                assertThat(cluster.data(1).toFile().list()).noneMatch(name -> name.startsWith("commitlog-")));
        cluster.node(1).close();
        await().atMost(TestCluster.PATIENCE)
                .until(() -> cluster.http(0).get("nodes").json().get("items").size() == 3);

        cluster.handOver("broker-b", 3);
        assertThat(bodies(0, "broker-b")).containsExactly("before", "while");
        assertThat(cluster.node(3).master("broker-b").options().retention().get())
                .isEqualTo(Duration.ofHours(72));
        assertThat(cluster.http(3).get("/metrics").response().body())
                .contains(
                        "sluice_masters 2.0",
                        "sluice_in_sync_replicas{broker=\"broker-b\"} 3.0",
                        "sluice_under_replicated_brokers 0.0");

        // A broker without topics goes with its node, though another is its master by then.
        cluster.node(3).close();
        await().atMost(TestCluster.PATIENCE)
                .until(() ->
                        cluster.http(0).call("DELETE", "nodes/broker-d", "").status() == 204);
        await().untilAsserted(() ->
                assertThat(cluster.data(0).resolve("commitlog-broker-d")).doesNotExist());
        cluster.handOver("broker-b", 0);
        send(2, "broker-b", "after");
    }

    @Test
    void aSuccessorInheritsIndexesAndASmallOpenSegment() {
        cluster = TestCluster.replicated(directory);
        cluster.http(0).post("topics", "{'name':'orders','queues':1}").expect(201);
        IntStream.range(0, 6).forEach(number -> send(0, "broker-a", "x".repeat(3 << 20)));

        cluster.handOver("broker-a", 1);
        assertThat(cluster.data(1).resolve("commitlog-broker-a").toFile().list((log, name) -> name.endsWith(".log")))
                .hasSize(2);
        cluster.http(1)
                .get("topics/orders/messages?queue=0&offset=0&limit=1&broker=broker-a")
                .expect(200);

        // Node 2 has never been the master, so it has built no index.
        String index = "commitlog-broker-a/" + "0".repeat(20) + ".index";
        await().untilAsserted(() -> assertThat(cluster.data(2).resolve(index))
                .hasSameBinaryContentAs(cluster.data(1).resolve(index)));
    }

    @Test
    void aMasterWithAFullOrFailingDiskHandsOverAndReturnsOnceItIsWell() {
        List<TroubledDisk> disks = List.of(new TroubledDisk(), new TroubledDisk(), new TroubledDisk());
        cluster = new TestCluster(directory, 3);
        TestCluster.together(index -> cluster.add(index, disks.get(index)), 0, 1, 2);
        cluster.http(0).post("topics", "{'name':'orders','queues':1}").expect(201);
        cluster.awaitHolders("broker-b", 0, 1, 2);

        disks.get(1).freeBytes = 1000;
        awaitMaster("broker-b", master -> master != 1);
        send(0, "broker-b", "full");
        assertThat(cluster.http(0).get("nodes").json().findValuesAsText("condition"))
                .containsExactly("disk-full");
        await().untilAsserted(() -> assertThat(
                        cluster.http(1).get("/health/ready").expect(503).text("/detail"))
                .contains("replicas", "broker-b"));
        assertThat(cluster.http(0).get("alerts").json().findValuesAsText("kind"))
                .contains("replica-behind", "disk-full");
        assertThat(cluster.http(1).get("/metrics").response().body()).contains("sluice_node_disk_full 1.0");

        disks.get(1).freeBytes = Long.MAX_VALUE / 2;
        awaitMaster("broker-b", master -> master == 1);
        await().until(() -> cluster.http(1).get("/health/ready").status() == 200);

        disks.get(1).failWrites = true;
        await().atMost(TestCluster.PATIENCE)
                .until(() -> post(0, "broker-b", "failing").status() == 200);
        disks.get(1).failWrites = false;
        awaitMaster("broker-b", master -> master == 1);
        assertThat(bodies(1, "broker-b")).containsExactly("full", "failing");
    }

    @Test
    void roomThatOneBrokerHasSetAsideIsNotTakenByAnotherAndAFailedSyncHandsOverAtOnce() {
        List<TroubledDisk> disks = List.of(new TroubledDisk(), new TroubledDisk(), new TroubledDisk());
        cluster = new TestCluster(directory, 3);
        TestCluster.together(
                index -> cluster.add(index, disks.get(index), "maxMessageSize=1MiB", "handoverGrace=5s"), 0, 1, 2);
        cluster.http(0).post("topics", "{'name':'orders','queues':1}").expect(201);
        BROKERS.forEach(broker -> cluster.awaitHolders(broker, 0, 1, 2));
        String delayed = "{'body':'%s','broker':'broker-a','queue':0,'delayMs':3600000}".formatted("x".repeat(500_000));
        IntStream.range(0, 8)
                .forEach(number ->
                        cluster.http(0).post("topics/orders/messages", delayed).expect(200));

        // That is above the reserve of 1 MiB, and below what broker-a needs to deliver its 4 MB.
        disks.forEach(disk -> disk.freeBytes = 4 << 20);
        await().untilAsserted(() -> post(1, "broker-b", "x").expectProblem(507, "DISK_FULL"));
        disks.forEach(disk -> disk.freeBytes = Long.MAX_VALUE / 2);
        BROKERS.forEach(broker -> awaitMaster(broker, master -> master == BROKERS.indexOf(broker)));
        await().until(() -> post(1, "broker-b", "x").status() == 200);

        await().until(() ->
                cluster.routedBrokers(0, "orders").size() == 3); // so the node will wait for a remoting client
        disks.get(1).failSyncs = true;
        await().atMost(TestCluster.PATIENCE)
                .until(() -> post(0, "broker-b", "y").status() == 200 && cluster.master(0, "broker-b") != 1);
        assertThat(cluster.node(1).node().expelled()).isNotDone();
        await().atMost(TestCluster.PATIENCE).until(cluster.node(1).node().expelled()::isDone);
    }

    @Test
    void aStoppingMasterForwardsSignedRequestsUntilItsClientsAreQuiet() throws Exception {
        Path secret = Files.writeString(directory.resolve("secret"), "the secret that these nodes share");
        cluster =
                TestCluster.replicated(directory, "aclEnable=true", "clusterSecretFile=" + secret, "handoverGrace=4s");
        int first = IntStream.range(0, 3)
                .filter(index -> Files.exists(cluster.data(index).resolve("admin.credentials")))
                .findAny()
                .orElseThrow();
        String key = GuardedNode.firstAdmin(cluster.data(first)).getProperty("secretKey");
        Http admin = cluster.http(1).with("Authorization", GuardedNode.basic("admin", key));
        admin.post("topics", "{'name':'orders','queues':1}").expect(201);

        try (RawClient client = new RawClient(cluster.node(0).brokerPort())) {
            Callable<Integer> send = () -> {
                Frame request = client.sendRequest("orders", 0, new byte[1]);
                Signatures.add(request, "admin", key);
                return client.call(request).code();
            };
            assertThat(send.call()).isZero();

            Thread stopping = new Thread(cluster.node(0)::close);
            stopping.start();
            while (cluster.address(0)
                    .toString()
                    .equals(admin.get("brokers/broker-a").text("/replication/master"))) {
                assertThat(send.call()).isZero();
            }
            assertThat(send.call()).isZero();
            assertThat(client.send("orders", 0, "unsigned").code()).isEqualTo(Responses.NO_PERMISSION);
            assertThat(cluster.http(0).get("/health/ready").expect(503).text("/detail"))
                    .isEqualTo("The node is stopping.");

            try (RawClient stranger =
                    new RawClient(ClusterPorts.forwarding(cluster.address(1).port()))) {
                assertThatThrownBy(() -> stranger.send("orders", 0, "x"))
                        .isInstanceOfAny(IOException.class, SluiceException.class);
            }
            stopping.join();
        }
    }

    @Test
    void aStartingNodeSaysWhatItWaitsForAndAReplicasPortThatIsTakenStopsOnlyThatReplica() throws IOException {
        cluster = new TestCluster(directory, 3);
        int listenPort = TestPorts.pickRun() + 2;
        Http health = new Http(TestPorts.pick());
        CompletableFuture<?> starting;
        try (ServerSocket taken = new ServerSocket(listenPort + 3, 1, InetAddress.getLoopbackAddress())) {
            starting = CompletableFuture.runAsync(
                    () -> cluster.add(0, "listenPort=" + listenPort, "metricsPort=" + health.port()),
                    job -> new Thread(job).start());
            await().ignoreExceptions()
                    .untilAsserted(() -> assertThat(
                                    health.get("/health/ready").expect(503).text("/detail"))
                            .contains("quorum", cluster.address(1).toString()));
            health.get("/health/live").expect(200);
            assertThat(health.get("/metrics").response().body())
                    .contains("sluice_ready 0.0", "sluice_unready{reason=\"quorum\"} 1.0");

            TestCluster.together(index -> cluster.add(index), 1, 2);
            starting.join();
            await().untilAsserted(() -> assertThat(
                            cluster.http(0).get("alerts").json().findValuesAsText("message"))
                    .singleElement()
                    .asString()
                    .contains("2 of the 3 replicas"));
        }

        BROKERS.forEach(broker -> cluster.awaitHolders(broker, 0, 1, 2));
        await().until(() -> health.get("/health/ready").status() == 200);
        assertThat(List.of(
                        cluster.replicaAddresses(1, "broker-b").get(0).port(),
                        cluster.replicaAddresses(2, "broker-c").get(0).port()))
                .containsExactlyInAnyOrder(listenPort + 3, listenPort + 6);
    }

    private void awaitMaster(String broker, Predicate<Integer> wanted) {
        await().atMost(TestCluster.PATIENCE).until(() -> cluster.master(0, broker), wanted);
    }

    private Http.Answer post(int node, String broker, String body) {
        return cluster.http(node)
                .post("topics/orders/messages", "{'body':'%s','broker':'%s','queue':0}".formatted(body, broker));
    }

    private void send(int node, String broker, String body) {
        post(node, broker, body).expect(200);
    }

    private List<String> bodies(int node, String broker) {
        return cluster.http(node)
                .get("topics/orders/messages?queue=0&offset=0&broker=" + broker)
                .expect(200)
                .json()
                .findValuesAsText("body");
    }
}
