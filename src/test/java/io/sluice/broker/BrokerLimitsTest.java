package io.sluice.broker;

import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.assertRange;
import static io.sluice.testing.Bounds.many;
import static io.sluice.testing.Bounds.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.fetch.QueueViews;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.testing.Batches;
import io.sluice.testing.Bounds;
import io.sluice.testing.FakeTimers;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.Stub;
import io.sluice.testing.TestNode;
import io.sluice.wire.Body;
import io.sluice.wire.Settlement;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.FindRoute;
import io.sluice.wire.call.Prepare;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.sluice.wire.call.Recall;
import io.sluice.wire.call.ReceiveCall;
import io.sluice.wire.call.ReceiveResult;
import io.sluice.wire.call.RouteChanged;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** What one connection may ask of a broker or a name server, in either protocol. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BrokerLimitsTest {
    private static final long DAY_MS = 86_400_000;

    private static TestNode node;
    private static Http http;

    private RawClient client;
    private String topic;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "flushDiskType=ASYNC_FLUSH");
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void connect(TestInfo test) throws IOException {
        topic = test.getTestMethod().orElseThrow().getName();
        client = new RawClient(node.brokerPort());
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    @Test
    void delay() {
        long topicId = create(topic, 1);

        // The broker reads its own clock, so the far side has a minute's margin.
        Bounds.assertEdge(
                366 * DAY_MS,
                366 * DAY_MS + 60_000,
                "a year",
                ms -> produce(
                        new Produce.Item(topicId, 0, Sequence.NONE, System.currentTimeMillis() + ms, Batches.of("x"))));
    }

    @Test
    void aRecalledId() {
        long topicId = create(topic, 1);
        long dueMs = System.currentTimeMillis() + DAY_MS;

        assertRange(1, 128, length -> {
            Attributes delayed = new Attributes(text(length), 0, null, null, Map.of(), 0, 0);
            Batch batch = new BatchBuilder().add(delayed, new byte[1]).buildOnHeap(Compression.NONE);
            produce(new Produce.Item(topicId, 0, Sequence.NONE, dueMs, batch));
            call(Call.RECALL, new Recall(topic, text(length), dueMs));
        });
    }

    @Test
    void aTransaction() {
        long topicId = create(topic, 1);

        assertMost(
                1,
                "one message",
                count -> store(
                        Call.PREPARE,
                        new Prepare(count, "g", topicId, 0, 0, Batches.of(many(count, Integer::toString)))));
        assertMost(
                86_400,
                "a day",
                seconds -> stock(
                        310,
                        "x",
                        "a=g",
                        "b=" + topic,
                        "e=0",
                        "g=1",
                        "i=TRAN_MSG\1true\2CHECK_IMMUNITY_TIME_IN_SECONDS\1" + seconds));
    }

    @Test
    void aHeartbeat() {
        assertMost(
                1000,
                count -> stock(
                        34,
                        "{\"clientID\":\"c\",\"producerDataSet\":["
                                + String.join(",", many(count, "{\"groupName\":\"p%s\"}"::formatted)) + "]}"));
        assertMost(1000, count -> heartbeat(many(count, number -> "{\"groupName\":\"stock-" + number % 2 + "\"}")));
        assertMost(
                20_000,
                count -> heartbeat(List.of("{\"groupName\":\"stock-0\",\"subscriptionDataSet\":["
                        + String.join(",", many(count, "{\"topic\":\"t%s\",\"subString\":\"*\"}"::formatted)) + "]}")));
    }

    @Test
    void stockBodies() {
        String json = "{\"clientID\":\"c\"}";
        String setting = "queueWriteGrace=35s\n";

        assertMost(4 << 20, "4 MiB", bytes -> stock(34, json + " ".repeat(bytes - json.length())));
        assertMost(64 << 10, "64 KiB", bytes -> stock(25, setting + " ".repeat(bytes - setting.length())));
    }

    @Test
    void aPullsAnswer() throws IOException {
        long topicId = create(topic, 2);
        produce(new Produce.Item(topicId, 0, Sequence.NONE, Batches.of(many(4097, number -> "x"))));
        for (int kibibytes : List.of(511, 511, 3, 2048)) {
            produce(new Produce.Item(topicId, 1, Sequence.NONE, Batches.of(text(kibibytes << 10))));
        }

        assertThat(pull(0, 0, 4096)).isEqualTo(4096);
        assertThat(pull(0, 0, 4097)).isEqualTo(4096);
        assertThat(pull(1, 0, 32)).isEqualTo(2);
        assertThat(pull(1, 3, 32)).isEqualTo(4);
    }

    @Test
    void aQuerysAnswer() throws IOException {
        BatchBuilder batch = new BatchBuilder();
        many(1001, number -> batch.add(new Attributes("", 0, null, "same", Map.of(), 0, 0), new byte[1]));
        produce(new Produce.Item(create(topic, 1), 0, Sequence.NONE, batch.buildOnHeap(Compression.NONE)));

        for (int wanted : List.of(1000, 1001)) {
            Frame found = stock(12, "", "topic=" + topic, "key=same", "maxNum=" + wanted);
            assertThat(MessageDecoder.decodes(found.body().nioBuffer())).hasSize(1000);
        }
    }

    @Test
    void waitingPulls() throws IOException {
        create(topic, 1);

        Frame refusal = firstAnswerTo(many(32_769, number -> client.pullRequest(topic, 0, 0, 60_000)));

        assertThat(refusal.remark()).contains("limit of 32 MiB");
    }

    @Test
    void aPullsWait() {
        FakeTimers timers = new FakeTimers();
        Context context = Stub.of(Context.class, Map.of("owner", none -> timers.vertx()));
        Future<Void> wait = new LongPolls(new Fetcher(new QueueViews(null, null), null, context), null).rest(60_001);

        timers.advanceTo(59_999);
        assertThat(wait.isComplete()).isFalse();
        timers.advanceTo(60_000);
        assertThat(wait.succeeded()).isTrue();
    }

    @Test
    void waitingTakes() throws IOException {
        long topicId = create(topic, 1);
        call(Call.SUBSCRIBE, subscription(1, topic, topicId, true));
        // Until the broker has seen that the queue is empty, it wakes whoever waits.
        produce(new Produce.Item(topicId, 0, Sequence.NONE, Batches.of("x")));
        List<ReceiveResult.Lease> lent = await().until(
                        () -> Call.read(call(Call.RECEIVE, new ReceiveCall(1, 2, 0, 600_000)), ReceiveResult::read)
                                .leases(),
                        loans -> !loans.isEmpty());
        call(Call.SETTLE, new Settlement(topic, topicId, List.of(lent.get(0).id()), Settlement.Answer.ACK));
        call(Call.RECEIVE, new ReceiveCall(1, 1, 0, 0));

        Frame refusal = firstAnswerTo(many(
                10_001, number -> Call.RECEIVE.request(1000 + number, new ReceiveCall(1, 0, 10_000, 0), Batches.HEAP)));

        assertThat(Call.failureIn(refusal)).hasMessageContaining("10000 requests");
    }

    @Test
    @Order(Integer.MAX_VALUE) // it leaves the broker nothing to lend
    void leases() throws IOException {
        long topicId = create(topic, 6);
        for (int queue = 0; queue < 6; queue++) {
            produce(new Produce.Item(topicId, queue, Sequence.NONE, Batches.of(many(9000, number -> ""))));
        }
        String receive = "groups/over-http/subscriptions/" + topic + "/receive";

        for (int lent = 0; lent < 10_000; ) {
            lent += http.post(receive, "{'limit':1000,'waitMs':1000,'ackTimeoutMs':600000}")
                    .expect(200)
                    .json()
                    .get("items")
                    .size();
        }
        assertThat(http.post(receive, "{}").text("/detail")).contains("10000 to a member");
        call(Call.SUBSCRIBE, subscription(1, "first-pool", topicId, true));
        int inAll = HeapLimit.LEASES.max();
        assertLends(1, Math.min(50_000, inAll - 10_000), "50000 to a shared group and " + inAll + " in all");
    }

    @Test
    void subscriptions() throws IOException {
        long topicId = create(topic, 1);
        call(Call.SUBSCRIBE, subscription(1, "oldest", topicId, false));
        for (int from = 2; from <= 10_000; from += 40) {
            int first = from;
            callAll(
                    client,
                    null,
                    many(
                            Math.min(40, 10_001 - from),
                            number -> Call.SUBSCRIBE.request(
                                    number,
                                    subscription(first + number, "many-" + first, topicId, false),
                                    Batches.HEAP)));
        }

        assertThatThrownBy(() -> call(Call.SUBSCRIBE, subscription(10_001, "oldest", topicId, false)))
                .hasMessageContaining("10000 subscriptions");
    }

    @Test
    void lagRows() throws IOException {
        http.post("groups", "{'name':'wide'}").expect(201);

        assertMost(50_000, rows -> {
            for (int left = rows; left > 0; left -= 10_000) {
                String name = "wide-" + (rows - left);
                http.post("topics", "{'name':'%s','queues':%s}".formatted(name, Math.min(left, 10_000)));
                http.call("PUT", "groups/wide/subscriptions/" + name, "{}");
            }
            String lag = http.get("groups/wide/lag").response().body();
            if (!lag.contains("\"queue\":9999")) {
                throw new IllegalStateException(lag);
            }
        });
    }

    @Test
    void watchedRoutes() throws IOException {
        try (RawClient watcher = new RawClient(node.node().namesrvAddress())) {
            for (int from = 0; from <= 20_000; from += 1000) {
                int first = from;
                callAll(
                        watcher,
                        ErrorCode.NO_SUCH_TOPIC,
                        many(
                                Math.min(1000, 20_001 - from),
                                number -> Call.FIND_ROUTE.request(
                                        number, new FindRoute("watched-" + (first + number)), Batches.HEAP)));
            }

            create("watched-0", 1);
            create("watched-1", 1);

            assertThat(Call.read(watcher.read(), RouteChanged.class).topic()).isEqualTo("watched-1");
        }
    }

    @Test
    void aTrace() throws IOException {
        assertThat(isPartial("at-steps", many(1000, number -> topic))).isFalse();
        assertThat(isPartial("past-steps", many(1001, number -> topic))).isTrue();

        List<String> topics = many(11, number -> "traced-" + number);
        topics.forEach(name -> create(name, 1));
        assertThat(isPartial("at-topics", topics.subList(0, 10))).isFalse();
        assertThat(isPartial("past-topics", topics)).isTrue();

        long topicId = create(topic, 1);
        callAll(
                client,
                null,
                many(
                        100,
                        number -> Call.SUBSCRIBE.request(
                                number, subscription(number, "traced-" + number, topicId, false), Batches.HEAP)));
        assertThat(isPartial("at-groups", List.of(topic))).isFalse();
        call(Call.SUBSCRIBE, subscription(100, "traced-100", topicId, false));
        assertThat(isPartial("past-groups", List.of(topic))).isTrue();
    }

    /** Reports a send of that id to each of the topics, and asks for its trace. */
    private boolean isPartial(String id, List<String> topics) throws IOException {
        StringBuilder reports = new StringBuilder();
        for (int i = 0; i < topics.size(); i++) {
            TraceEntry.of(TraceEntry.Type.SEND, 1 + i)
                    .set(TraceEntry.Field.ID, id)
                    .set(TraceEntry.Field.TOPIC, topics.get(i))
                    .appendTo(reports);
        }
        stock(310, reports.toString(), "a=g", "b=RMQ_SYS_TRACE_TOPIC", "e=0", "g=1", "i=KEYS\1" + id);
        return http.get("trace?id=" + id).expect(200).json().get("partial").asBoolean();
    }

    private void assertLends(int subscription, int most, String named) throws IOException {
        ReceiveCall take = new ReceiveCall(subscription, 1001, 0, 600_000);
        int lent = 0;
        while (lent < most) {
            lent += Call.read(call(Call.RECEIVE, take), ReceiveResult::read)
                    .leases()
                    .size();
        }
        assertThat(lent).isEqualTo(most);
        assertThatThrownBy(() -> call(Call.RECEIVE, take)).hasMessageContaining(named);
    }

    /** The others are left waiting, so this must be the answer to the last. */
    private Frame firstAnswerTo(List<Frame> requests) throws IOException {
        client.writeAll(requests.stream());
        Frame answer = nextAnswer(client);
        assertThat(answer.opaque()).isEqualTo(requests.get(requests.size() - 1).opaque());
        return answer;
    }

    private static void callAll(RawClient to, ErrorCode expected, List<Frame> requests) throws IOException {
        to.writeAll(requests.stream());
        for (int i = 0; i < requests.size(); i++) {
            SluiceException failure = Call.failureIn(nextAnswer(to));
            assertThat(failure == null ? null : failure.code()).isEqualTo(expected);
        }
    }

    private static Frame nextAnswer(RawClient from) throws IOException {
        Frame frame = from.read();
        while (frame.kind() != Frame.Kind.RESPONSE) {
            frame = from.read();
        }
        return frame;
    }

    private static Subscribe subscription(int number, String group, long topicId, boolean shared) {
        return new Subscribe(
                number,
                group,
                "m" + number,
                "m" + number,
                false,
                shared,
                topicId,
                Filter.ALL,
                StartAt.EARLIEST,
                1 << 20,
                0,
                0);
    }

    private static long create(String name, int queues) {
        return http.post("topics", "{'name':'%s','queues':%s}".formatted(name, queues))
                .expect(201)
                .json()
                .get("id")
                .asLong();
    }

    private long pull(int queue, long offset, int messages) throws IOException {
        Frame answer = stock(
                11,
                "",
                "consumerGroup=raw",
                "topic=" + topic,
                "queueId=" + queue,
                "queueOffset=" + offset,
                "maxMsgNums=" + messages);
        return Long.parseLong(answer.fields().find("nextBeginOffset"));
    }

    private void heartbeat(List<String> consumers) throws IOException {
        stock(34, "{\"clientID\":\"c\",\"consumerDataSet\":[" + String.join(",", consumers) + "]}");
    }

    private void produce(Produce.Item item) throws IOException {
        store(Call.PRODUCE, new Produce(List.of(item)));
    }

    private void store(Call call, Body body) throws IOException {
        SendFailure failure =
                Call.read(call(call, body), Produced::read).results().get(0).failure();
        if (failure != null) {
            throw failure;
        }
    }

    private Frame call(Call call, Body body) throws IOException {
        Frame answer = client.call(call, body);
        SluiceException failure = Call.failureIn(answer);
        if (failure != null) {
            throw failure;
        }
        return answer;
    }

    private Frame stock(int code, String body, String... fields) throws IOException {
        Frame answer = client.call(client.request(code, body.getBytes(UTF_8), fields));
        if (answer.code() != 0) {
            throw new IllegalArgumentException(answer.remark());
        }
        return answer;
    }
}
