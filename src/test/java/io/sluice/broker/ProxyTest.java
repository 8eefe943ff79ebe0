package io.sluice.broker;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.testing.Batches;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Proxy mode, against a real HTTP server. */
class ProxyTest {
    private static final String SUBSCRIPTION = "groups/hooks/subscriptions/orders";

    private interface Behaviour {
        void answer(HttpExchange exchange, List<JsonNode> messages) throws IOException, InterruptedException;
    }

    private final List<String> posted = new CopyOnWriteArrayList<>();
    private final AtomicInteger elsewhere = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Behaviour behaviour = (exchange, messages) -> reply(exchange, 200, "");
    private HttpServer server;
    private TestNode node;
    private Http http;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/hooks/in", this::handle);
        server.createContext("/", exchange -> {
            elsewhere.incrementAndGet();
            reply(exchange, 200, "");
        });
        server.start();
        node = TestNode.start(directory, "proxyAllowedUrls=" + url("/hooks"));
        http = Http.to(node);
        http.post("topics", "{'name':'orders','queues':8}").expect(201);
        http.post("groups", "{'name':'hooks','mode':'proxy','proxyUrl':'%s'}".formatted(url("/hooks/in")))
                .expect(201);
        http.call("PUT", SUBSCRIPTION, "{'retries':2,'backoffMs':20}");
    }

    @AfterEach
    void stop() {
        node.close();
        server.stop(0);
        threads.shutdownNow();
    }

    @Test
    void thoseThatTheReplyNamesAreRetriedAndEndInTheDeadLettersWhileTheRestAreDone() {
        behaviour = (exchange, messages) -> reply(exchange, 200, failing(messages, "poison"));

        sendTogether("a", "poison", "b");

        soon().until(() -> letters().size() == 1);
        assertThat(posted).containsExactly("a 1", "poison 1", "b 1", "poison 2", "poison 3");
        assertThat(letters().get(0).get("lastError").asText()).isEqualTo("no such customer");
        node.restart();
        http = Http.to(node);
        send(0, "after");
        soon().until(() -> posted.contains("after 1"));
        assertThat(posted).hasSize(6);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            500 | {}                    | it answered 500
            302 | {}                    | redirects are not followed
            200 | <html>OK</html>       | its answer is not
            200 | {"faild":["x"]}       | its answer is not
            200 | {"failed":["nobody"]} | its answer is not
            200 | {"failed":[]} {}      | its answer is not
            200 | endless               | its answer is over 1 MiB
            200 | silence               | did not answer within 200 ms
            200 | hang up               | the connection broke
            """)
    void anAnswerThatIsNotASuccessLosesNothingAndRaisesAnAlert(int status, String body, String error) {
        http.call(
                        "PATCH",
                        SUBSCRIPTION,
                        "{'retries':1,'timeoutMs':%s}".formatted(body.equals("silence") ? 200 : 30_000))
                .expect(200);
        behaviour = (exchange, messages) -> {
            exchange.getResponseHeaders().add("Location", url("/elsewhere"));
            switch (body) {
                case "endless" -> reply(exchange, status, " ".repeat(2 << 20));
                case "silence" -> new CountDownLatch(1).await();
                case "hang up" -> exchange.close();
                default -> reply(exchange, status, body);
            }
        };

        send(0, "a");

        soon().until(() -> letters().size() == 1);
        assertThat(letters().get(0).get("lastError").asText()).contains(error);
        assertThat(alerts()).singleElement().asString().contains("'hooks' cannot post 'orders'", error);
        assertThat(elsewhere).hasValue(0);
        behaviour = (exchange, messages) -> reply(exchange, 204, "");
        http.post("groups/hooks/dead-letters/resend", "{'all':true}").expect(200);
        soon().until(() -> alerts().isEmpty());
        assertThat(posted).containsExactly("a 1", "a 2", "a 1");
    }

    @Test
    void anEndpointThatIsBusyCostsNoAttempts() {
        behaviour = (exchange, messages) -> reply(exchange, posted.size() < 5 ? 503 : 200, "");

        send(0, "a");

        soon().until(() -> posted.size() == 5 && alerts().isEmpty());
        assertThat(posted).containsOnly("a 1");
        assertThat(letters()).isEmpty();
    }

    @Test
    void aSlowEndpointGetsNoMoreRequestsAtOnceThanItsConcurrency() throws InterruptedException {
        http.call("PATCH", SUBSCRIPTION, "{'concurrency':3}").expect(200);
        Semaphore answers = new Semaphore(0);
        AtomicInteger inFlight = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        behaviour = (exchange, messages) -> {
            most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            answers.acquire();
            inFlight.decrementAndGet();
            reply(exchange, 200, "{\"failed\":[]}");
        };

        IntStream.range(0, 8).forEach(queue -> send(queue, "in " + queue));
        for (int answered = 0; answered < 8; answered++) {
            int expected = Math.min(8, answered + 3);
            soon().until(() -> posted.size() >= expected);
            answers.release();
        }

        assertThat(most).hasValue(3);
        assertThat(posted).hasSize(8).doesNotHaveDuplicates();
    }

    @Test
    void anOrderedQueueWaitsForItsFailingMessageUntilThatIsADeadLetter() {
        http.call("PATCH", SUBSCRIPTION, "{'order':'queue'}").expect(200);
        behaviour = (exchange, messages) -> reply(exchange, 200, failing(messages, "poison"));

        sendTogether("a", "poison", "b");

        soon().until(() -> posted.size() == 6);
        assertThat(posted).containsExactly("a 1", "poison 1", "b 1", "poison 2", "poison 3", "b 1");
        assertThat(letters()).hasSize(1);
    }

    @Test
    void onlyAllowedUrlsAreCalledAndNoneByDefault() {
        for (String path : List.of("/hooksmith", "/hooks/../admin", "/hooks/%2e%2e/admin")) {
            assertThat(Settings.of(Map.of("proxyAllowedUrls", url("/hooks")))
                            .get(Keys.PROXY_ALLOWED_URLS)
                            .allows(url(path)))
                    .isFalse();
        }
        node.restart("proxyAllowedUrls=");
        http = Http.to(node);

        send(0, "waits");

        soon().untilAsserted(
                        () -> assertThat(alerts()).singleElement().asString().contains("proxyAllowedUrls"));
        assertThat(posted).isEmpty();
        node.restart("proxyAllowedUrls=" + url("/"));
        soon().untilAsserted(() -> assertThat(posted).containsExactly("waits 1"));
    }

    @ParameterizedTest
    @CsvSource({"1, 16", "5, 64"})
    void requestsAtOnceAreLimitedForAGroupAndForTheBroker(int groups, int limit) throws InterruptedException {
        Semaphore answers = new Semaphore(0);
        AtomicInteger inFlight = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        behaviour = (exchange, messages) -> {
            most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            answers.acquire();
            inFlight.decrementAndGet();
            reply(exchange, 200, "");
        };
        http.post("topics", "{'name':'wide','queues':17}").expect(201);
        IntStream.range(0, 17)
                .forEach(queue -> http.post("topics/wide/messages", "{'body':'x','queue':" + queue + "}"));

        for (int group = 0; group < groups; group++) {
            http.post("groups", "{'name':'g%s','mode':'proxy','proxyUrl':'%s'}".formatted(group, url("/hooks/in")))
                    .expect(201);
            http.call("PUT", "groups/g" + group + "/subscriptions/wide", "{'concurrency':17,'start':'earliest'}");
        }
        soon().until(() -> most.get() >= limit);
        answers.release(17 * groups);
        soon().until(() -> posted.size() == 17 * groups);

        assertThat(most).hasValue(limit);
    }

    @Test
    void anAnswerTakesUpToOneMib() {
        http.call("PATCH", SUBSCRIPTION, "{'retries':0}").expect(200);
        behaviour = (exchange, messages) -> reply(
                exchange,
                200,
                "{\"failed\":[]}" + " ".repeat(messages.get(0).get("body").asInt() - 13));

        send(0, Integer.toString(1 << 20));
        send(1, Integer.toString((1 << 20) + 1));

        soon().until(() -> letters().size() == 1);
        soon().until(() -> http.get("groups/hooks/lag").json().findValuesAsText("lag").stream()
                .allMatch("0"::equals));
        assertThat(letters()).singleElement().asString().contains("over 1 MiB");
        assertThat(posted).containsExactlyInAnyOrder("1048576 1", "1048577 1");
    }

    private void handle(HttpExchange exchange) throws IOException {
        JsonNode request = Http.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        List<JsonNode> messages = new ArrayList<>();
        request.get("messages").forEach(messages::add);
        messages.forEach(message -> posted.add(message.get("body").asText() + " " + message.get("attempt")));
        try {
            behaviour.answer(exchange, messages);
        } catch (InterruptedException stopped) {
            exchange.close();
        }
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, body.isEmpty() ? -1 : body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    private static String failing(List<JsonNode> messages, String body) {
        return messages.stream()
                .filter(message -> message.get("body").asText().equals(body))
                .map(message -> "{\"messageId\":" + message.get("messageId") + ",\"error\":\"no such customer\"}")
                .collect(Collectors.joining(",", "{\"failed\":[", "]}"));
    }

    /** As one batch, so that they are posted in one request. */
    private void sendTogether(String... bodies) {
        long topicId = http.get("topics/orders").json().get("id").asLong();
        try (RawClient client = new RawClient(node.brokerPort())) {
            client.call(
                    Call.PRODUCE,
                    new Produce(List.of(new Produce.Item(topicId, 0, Sequence.NONE, Batches.of(bodies)))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void send(int queue, String body) {
        http.post("topics/orders/messages", "{'body':'%s','queue':%s}".formatted(body, queue))
                .expect(200);
    }

    private JsonNode letters() {
        return http.get("groups/hooks/dead-letters").expect(200).json().get("items");
    }

    private List<String> alerts() {
        return http.get("alerts?kind=proxy-failing").expect(200).json().findValuesAsText("message");
    }

    private String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }
}
