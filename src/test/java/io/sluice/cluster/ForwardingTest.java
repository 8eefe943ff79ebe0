package io.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.Unpooled;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.SendResultEntry;
import io.sluice.model.Address;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestCluster;
import io.sluice.thread.Threads;
import io.sluice.wire.Language;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** RocketMQ's requests on connections that outlast their broker's master. The clients here never ask for a route. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ForwardingTest {
    private static final int HEARTBEAT = 34;
    private static final int LIST_MEMBERS = 38;
    private static final int CLUSTER_INFO = 106;
    private static final int NOTHING_NEW = 19;

    private TestCluster cluster;
    /** Where broker-a listens on each node. */
    private final List<Address> replicas = new ArrayList<>();

    @BeforeAll
    void start(@TempDir Path directory) {
        cluster = TestCluster.replicated(directory);
        replicas.addAll(await().atMost(TestCluster.PATIENCE)
                .until(() -> cluster.replicaAddresses(0, "broker-a"), all -> all.size() == 3));
    }

    @BeforeEach
    void goHome() {
        cluster.handOver("broker-a", 0);
    }

    @AfterAll
    void stop() {
        cluster.close();
    }

    @Test
    void pipelinedSendsThroughEveryReplicaAreStoredOnceAndInOrderAcrossHandovers() throws Exception {
        create("orders", 3);
        AtomicBoolean sending = new AtomicBoolean(true);
        List<AtomicInteger> sent = List.of(new AtomicInteger(), new AtomicInteger(), new AtomicInteger());
        ExecutorService senders = Executors.newCachedThreadPool();
        List<Future<?>> results = new ArrayList<>();
        for (int queue : List.of(0, 1, 2)) {
            results.add(senders.submit(() -> sendWindows(queue, sending, sent.get(queue))));
        }

        for (int next : List.of(1, 2, 0, 2)) {
            cluster.handOver("broker-a", next);
            List<Integer> before = sent.stream().map(AtomicInteger::get).toList();
            await().until(() -> results.stream().anyMatch(Future::isDone)
                    || IntStream.range(0, 3).allMatch(queue -> sent.get(queue).get() > before.get(queue)));
        }
        sending.set(false);
        for (Future<?> result : results) {
            result.get(1, TimeUnit.MINUTES);
        }
        senders.shutdown();

        try (RawClient client = new RawClient(replicas.get(1))) {
            for (int queue : List.of(0, 1, 2)) {
                assertThat(client.maxOffset("orders", queue))
                        .isEqualTo(sent.get(queue).get());
            }
        }
    }

    @Test
    void aGrpcClientsMessageGroupKeepsItsOrderAcrossHandovers() {
        create("fifo", 1);
        CompletableFuture<Void> handovers = CompletableFuture.runAsync(
                () -> List.of(1, 2, 0, 1).forEach(next -> cluster.handOver("broker-a", next)),
                job -> new Thread(job).start());
        SendMessageRequest.Builder request = SendMessageRequest.newBuilder();
        IntStream.range(0, 20)
                .forEach(number ->
                        request.addMessages(RawGrpc.message("fifo", "x", system -> system.setMessageGroup("a"))));

        try (RawGrpc grpc = RawGrpc.connect(cluster.node(1), "ordered")) {
            long next = 0;
            do {
                // Later requests are under way while earlier ones wait for the master.
                List<RawGrpc.Stream> calls = new ArrayList<>();
                for (int call = 0; call < 5; call++) {
                    calls.add(grpc.start("SendMessage", request));
                    Threads.pause(10);
                }
                for (RawGrpc.Stream call : calls) {
                    for (SendResultEntry entry : call.all(SendMessageResponse.getDefaultInstance())
                            .get(0)
                            .getEntriesList()) {
                        assertThat(entry.getStatus().getCode())
                                .as(entry.getStatus().getMessage())
                                .isEqualTo(Code.OK);
                        assertThat(entry.getOffset()).isEqualTo(next++);
                    }
                }
            } while (!handovers.isDone());
        }
        handovers.join();
    }

    @Test
    void aWaitingPullIsAnsweredWithoutAnErrorAndTheNextMasterKnowsItsMember() throws IOException {
        create("events", 1);
        try (RawClient atMaster = new RawClient(replicas.get(0));
                RawClient onlyGreeting = new RawClient(replicas.get(1));
                RawClient throughReplica = new RawClient(replicas.get(2))) {
            greet(atMaster, "one");
            greet(onlyGreeting, "two");
            greet(throughReplica, "three");
            await().untilAsserted(() -> assertThat(members(throughReplica)).containsExactly("one", "three"));
            Frame direct = atMaster.pullRequest("events", 0, 0, 30_000);
            Frame forwarded = throughReplica.pullRequest("events", 0, 0, 30_000);
            atMaster.write(direct);
            throughReplica.write(forwarded);
            members(atMaster); // so the pulls have been read
            members(throughReplica);

            cluster.handOver("broker-a", 1);

            assertThat(answerTo(direct, atMaster).code()).isEqualTo(NOTHING_NEW);
            assertThat(answerTo(forwarded, throughReplica).code()).isEqualTo(NOTHING_NEW);
            assertThat(members(atMaster)).contains("one", "two");
            assertThat(members(throughReplica)).containsExactly("one", "three", "two");

            greet(onlyGreeting, "three"); // as if that client had found the new master
            assertThat(cluster.http(0).get("groups/raw/members").json().findValuesAsText("id"))
                    .containsOnlyOnce("three");
            assertThat(cluster.http(0).get("alerts").json().findValuesAsText("kind"))
                    .doesNotContain("duplicate-member");
        }
    }

    @Test
    void aMemberThatHasGreetedOnlyTheOldMasterAndAsksNothingIsKnownToEachNextOne() throws IOException {
        create("quiet", 1);
        try (RawClient idle = new RawClient(replicas.get(0))) {
            greet(idle, "idle");
            for (int next : List.of(1, 2)) {
                cluster.handOver("broker-a", next);
                try (RawClient asker = new RawClient(replicas.get(next))) {
                    await().untilAsserted(() -> assertThat(members(asker)).containsExactly("idle"));
                }
            }
        }
    }

    @Test
    void theMasterSeesTheClientsOwnAddressAndLanguageAndGetsWhatItSentJustBeforeItClosed() throws IOException {
        create("last-words", 1);
        try (RawClient client = new RawClient(replicas.get(1))) {
            Frame send = client.sendRequest("last-words", 0, "bye".getBytes(UTF_8));
            client.write(send.resent(Frame.Kind.ONE_WAY, send.opaque(), send.body()));
        }
        try (RawClient client = new RawClient(replicas.get(2))) {
            Frame asGo = new Frame(
                    Frame.Encoding.BINARY,
                    Frame.Kind.REQUEST,
                    LIST_MEMBERS,
                    317,
                    99,
                    null,
                    new Fields().put("consumerGroup", "raw"),
                    Unpooled.EMPTY_BUFFER,
                    Language.GO);
            client.call(asGo);

            assertThat(cluster.http(0).get("clients").json().get("items"))
                    .filteredOn(seen -> seen.toString().contains(client.localAddress() + "\""))
                    .singleElement()
                    .asString()
                    .containsIgnoringCase("\"go\"");
            await().until(() -> client.maxOffset("last-words", 0) == 1);
        }
    }

    @Test
    void noRouteLacksTheBrokerWhileItsMasterChanges() throws IOException {
        create("routed", 1);
        CompletableFuture<Void> handovers = CompletableFuture.runAsync(
                () -> List.of(1, 2, 0).forEach(next -> cluster.handOver("broker-a", next)),
                job -> new Thread(job).start());

        do {
            for (int index = 0; index < 3; index++) {
                assertThat(cluster.routedBrokers(index, "routed")).containsExactly("broker-a");
                try (RawClient namesrv =
                        new RawClient(cluster.node(index).node().namesrvAddress())) {
                    assertThat(namesrv.call(CLUSTER_INFO).body().toString(UTF_8))
                            .contains("broker-a");
                }
                cluster.http(index)
                        .post("topics/routed/messages", "{'body':'x'}")
                        .expect(200);
            }
        } while (!handovers.isDone());
        handovers.join();
    }

    private Void sendWindows(int queue, AtomicBoolean sending, AtomicInteger sent) throws IOException {
        try (RawClient client = new RawClient(replicas.get(queue))) {
            while (sending.get()) {
                List<Frame> window = Stream.generate(() -> client.sendRequest("orders", queue, new byte[100]))
                        .limit(20)
                        .toList();
                client.writeAll(window.stream());
                for (int i = 0; i < window.size(); i++) {
                    Frame answer = client.read();
                    assertThat(answer.code()).as(answer.remark()).isZero();
                    int place = answer.opaque() - window.get(0).opaque();
                    assertThat(answer.fields().find("queueOffset")).isEqualTo(Integer.toString(sent.get() + place));
                }
                sent.addAndGet(window.size());
            }
        }
        return null;
    }

    private void create(String topic, int queues) {
        cluster.http(0)
                .post("topics", "{'name':'%s','queues':%s,'brokers':['broker-a']}".formatted(topic, queues))
                .expect(201);
        IntStream.range(0, 3).forEach(index -> cluster.awaitRoute(index, topic, 0));
    }

    private static void greet(RawClient client, String id) throws IOException {
        String body = """
                {"clientID":"%s","consumerDataSet":[{"groupName":"raw","messageModel":"CLUSTERING",\
                "subscriptionDataSet":[{"topic":"events","subString":"*"}]}]}\
                """.formatted(id);
        assertThat(client.call(client.request(HEARTBEAT, body.getBytes(UTF_8))).code())
                .isZero();
    }

    private static List<String> members(RawClient client) throws IOException {
        List<String> ids = new ArrayList<>();
        Http.parse(client.call(LIST_MEMBERS, "consumerGroup=raw").body().toString(UTF_8))
                .path("consumerIdList")
                .forEach(id -> ids.add(id.asText()));
        return ids;
    }

    private static Frame answerTo(Frame request, RawClient client) throws IOException {
        Frame frame;
        do {
            frame = client.read();
        } while (frame.kind() != Frame.Kind.RESPONSE || frame.opaque() != request.opaque());
        return frame;
    }
}
