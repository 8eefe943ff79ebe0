package io.sluice.admin.http;

import static io.sluice.testing.Bounds.assertLongRange;
import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.assertRange;
import static io.sluice.testing.Bounds.many;
import static io.sluice.testing.Bounds.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.admin.body.Acknowledgement;
import io.sluice.admin.body.Extension;
import io.sluice.admin.body.LetterChoice;
import io.sluice.admin.body.Receive;
import io.sluice.admin.body.Rejection;
import io.sluice.admin.body.StrictJson;
import io.sluice.admin.body.TransactionChoice;
import io.sluice.admin.body.Yaml;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.testing.FakeTimers;
import io.sluice.testing.Http;
import io.sluice.testing.Http.Answer;
import io.sluice.testing.Stub;
import io.sluice.testing.TestNode;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpLimitsTest {
    private static final String SUBSCRIPTION = "groups/billing/subscriptions/orders";

    private static TestNode node;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "maxMessageSize=1KiB", "flushDiskType=ASYNC_FLUSH");
        http = Http.to(node);
        http.post("topics", "{'name':'orders','queues':1}").expect(201);
        http.post("topics/orders/messages", "{'body':'x'}").expect(200);
        http.post(SUBSCRIPTION + "/receive", "{}").expect(200);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            topics/orders/messages | {'body':'x'} | 264192 | 258 KiB
            groups/billing/subscriptions/orders/ack | {'receipts':[]} | 262144 | 256 KiB
            manifest/apply | {'topics':[]} | 16777216 | 16 MiB
            users | {'name':'padded'} | 1048576 | 1 MiB
            groups | {'name':'padded'} | 65536 | 64 KiB
            """)
    void bodies(String path, String json, int most, String named) {
        assertMost(most, named, bytes -> post(path, json + " ".repeat(bytes - json.length())));
    }

    @Test
    void aLogin() {
        IntFunction<Answer> login = bytes -> http.post("session", "{}" + " ".repeat(bytes - 2));

        assertThat(login.apply(4096).expect(400).text("/detail")).contains("'name'");
        assertThat(login.apply(4097).expect(413).text("/detail")).contains("4 KiB");
    }

    @Test
    void jsonTokens() {
        assertMost(1_000_000, tokens -> StrictJson.parse("{\"names\":[" + "\"a\",".repeat(tokens - 6) + "\"a\"]}"));
    }

    @Test
    void depth() {
        IntFunction<String> nested = depth -> "[".repeat(depth - 1) + "]".repeat(depth - 1);

        assertMost(16, depth -> Yaml.read("a: " + nested.apply(depth)));
        assertMost(16, depth -> Yaml.read("{\"a\":" + nested.apply(depth) + "}"));
        // No body is so deep, so at the limit it is read, and then refused for its shape.
        assertThat(http.post("topics", "{'name':" + nested.apply(16) + "}")
                        .expect(400)
                        .text("/detail"))
                .contains("'name'");
        assertThat(http.post("topics", "{'name':" + nested.apply(17) + "}")
                        .expect(400)
                        .text("/detail"))
                .contains("depth", "(16)");
    }

    @Test
    void requestLineAndHeaders() {
        assertMost(
                4096,
                bytes -> raw("GET /api/v1/topics?q=" + text(bytes - 30)
                        + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"));
        assertMost(
                8192,
                bytes -> raw("GET /health/live HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nX: "
                        + text(bytes - 35) + "\r\n\r\n"));
    }

    @Test
    void pages() {
        assertRange(1, 1000, limit -> succeed(http.get("topics?limit=" + limit)));
    }

    @Test
    void sends() {
        assertMost(1000, count -> post("topics/orders/batches", "{'messages':[" + list(count, "{'body':'%s'}") + "]}"));
        assertMost(
                1000,
                count ->
                        post("topics/orders/messages", "{'body':'x','properties':{" + list(count, "'p%s':'v'") + "}}"));
    }

    @Test
    void receiving() {
        Address caller = new Address("127.0.0.1", 1);

        assertRange(1, 1000, limit -> post(SUBSCRIPTION + "/receive", "{'limit':" + limit + "}"));
        assertLongRange(0, 20_000, ms -> new Receive(null, ms, null, null, null, null).checkedWaitMs());
        assertLongRange(1, 12 * 3_600_000, ms -> post(SUBSCRIPTION + "/receive", "{'ackTimeoutMs':" + ms + "}"));
        assertRange(
                1, 100, length -> new Receive(null, null, null, null, null, text(length)).toConsumer("g", "t", caller));
    }

    @Test
    void receiptsAndIds() {
        IntFunction<List<String>> ids = count -> many(count, Integer::toString);

        assertMost(1000, count -> new Acknowledgement(ids.apply(count)));
        assertMost(1000, count -> new Extension(ids.apply(count), 1L));
        assertMost(1000, count -> new Rejection(ids.apply(count), null));
        assertRange(1, 1000, count -> new LetterChoice(ids.apply(count), null, null, null).checkedIds());
        assertRange(1, 1000, count -> new TransactionChoice(ids.apply(count), null, null, null, null).checkedIds());
    }

    @Test
    void aManifestsChanges() {
        Answer applied = post("manifest/apply", "{'groups':[" + list(251, "{'name':'g%s'}") + "]}");

        assertThat(applied.text("/remaining")).isEqualTo("1");
    }

    @Test
    void waitingReceives() throws IOException {
        String receive = "groups/patient/subscriptions/quiet/receive";
        post("topics", "{'name':'quiet','queues':1}");
        List<Socket> polls = new ArrayList<>();
        try {
            for (int i = 0; i <= 512; i++) {
                if (i % 32 == 0) {
                    post(receive, "{}"); // so that they do not all need a turn at once
                }
                polls.add(open("POST /api/v1/" + receive + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                        + "Content-Type: application/json\r\nContent-Length: 16\r\n\r\n{\"waitMs\":20000}"));
            }

            List<Socket> answered = await().until(() -> answered(polls), some -> !some.isEmpty());

            assertThat(answered).hasSize(1);
            assertThat(answerOn(answered.get(0))).contains(" 503 ", "512 requests wait");

            // They all wake at once, and none is turned away.
            polls.removeAll(answered);
            answered.get(0).close();
            post("topics/quiet/batches", "{'messages':[" + list(512, "{'body':'%s'}") + "]}");
            for (Socket poll : polls) {
                assertThat(answerOn(poll)).contains(" 200 ", "receipt");
            }
        } finally {
            for (Socket poll : polls) {
                poll.close();
            }
        }
    }

    @Test
    void connections() {
        HttpConnections connections = new HttpConnections(10_000, 60);
        List<String> closed = new ArrayList<>();
        Consumer<String> connect = host -> connections.admit(Stub.of(
                HttpConnection.class,
                Map.of(
                        "remoteAddress", none -> SocketAddress.inetSocketAddress(new InetSocketAddress(host, 1)),
                        "close", none -> Future.succeededFuture(closed.add(host)))));

        Collections.nCopies(769, "127.0.0.1").forEach(connect);
        Collections.nCopies(1025 - 768, "127.0.0.2").forEach(connect);

        assertThat(closed).containsExactly("127.0.0.1", "127.0.0.2");
    }

    @Test
    void uploadTime() {
        FakeTimers timers = new FakeTimers();
        HttpServerResponse response = Stub.of(HttpServerResponse.class, Map.of("closed", none -> false));
        HttpServerRequest silent = Stub.of(HttpServerRequest.class, Map.of("response", none -> response));
        Future<Buffer> body = new RequestBody(silent, 100, ErrorCode.INVALID_REQUEST).read(timers.vertx());

        timers.advanceTo(29_999);
        assertThat(body.isComplete()).isFalse();
        timers.advanceTo(30_000);
        assertThat(body.cause()).hasMessageContaining("30 s");
    }

    @Test
    void aFailuresErrorIsCut() {
        String subscription = "groups/failing/subscriptions/failures";
        post("topics", "{'name':'failures','queues':1}");
        post("groups", "{'name':'failing','retries':0}");

        for (int length : List.of(1024, 1025)) {
            post("topics/failures/messages", "{'body':'x'}");
            String receipt = post(subscription + "/receive", "{'waitMs':20000}").text("/items/0/receipt");
            post(subscription + "/nack", "{'receipts':['%s'],'error':'%s'}".formatted(receipt, text(length)));
        }

        await().untilAsserted(() -> assertThat(
                        http.get("groups/failing/dead-letters").json().findValuesAsText("lastError"))
                .containsExactly(text(1024), text(1024)));
    }

    private static String list(int count, String form) {
        return String.join(",", many(count, form::formatted));
    }

    private static Answer post(String path, String json) {
        return succeed(http.post(path, json));
    }

    private static Answer succeed(Answer answer) {
        if (answer.status() >= 300) {
            throw new IllegalArgumentException(answer.text("/detail"));
        }
        return answer;
    }

    private static void raw(String request) throws IOException {
        try (Socket socket = open(request)) {
            String answer = answerOn(socket);
            if (!answer.startsWith("HTTP/1.1 200")) {
                throw new IllegalArgumentException(answer);
            }
        }
    }

    private static Socket open(String request) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), http.port());
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    private static String answerOn(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    private static List<Socket> answered(List<Socket> sockets) throws IOException {
        List<Socket> answered = new ArrayList<>();
        for (Socket socket : sockets) {
            if (socket.getInputStream().available() > 0) {
                answered.add(socket);
            }
        }
        return answered;
    }
}
