package io.sluice.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Http;
import io.sluice.testing.Http.Answer;
import io.sluice.testing.TestNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadRequestTest {
    private static TestNode node;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "maxMessageSize=1KiB");
        http = Http.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @AfterEach
    void nothingWasChanged() {
        assertThat(http.get("audit").json().findValuesAsText("action")).doesNotContain("create-topic");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            topics;            {'name':'t','queus':1};               queus;        INVALID_REQUEST
            topics;            {'name':7};                           name;         INVALID_REQUEST
            topics;            {};                                   name;         INVALID_REQUEST
            topics;            {'name':'a b'};                       name;         INVALID_NAME
            topics;            {'name':'t','queues':'4'};            queues;       INVALID_REQUEST
            topics;            {'name':'t','queues':1.5};            queues;       INVALID_REQUEST
            topics;            {'name':'t','queues':0};              queues;       INVALID_REQUEST
            topics;            {'name':'t','readQueues':4294967297}; readQueues;   INVALID_REQUEST
            topics;            {'name':'t','perm':9};                perm;         INVALID_REQUEST
            topics;            {'name':'t','brokers':'a'};           brokers;      INVALID_REQUEST
            topics;            {'name':'t','brokers':[]};            brokers;      INVALID_REQUEST
            topics;            {'name':'t','brokers':[null]};        brokers;      INVALID_REQUEST
            topics;            {'name':'t','brokers':[['a']]};       brokers;      INVALID_REQUEST
            topics;            {'name':'t','totalQueues':10001};     totalQueues;  INVALID_REQUEST
            topics;            {'name':'t','messagesPerDay':-1};     messagesPerDay; INVALID_REQUEST
            brokers/b/drain;   {'to':[7]};                           to;           INVALID_REQUEST
            rebalance;         {};                                   plan;         INVALID_REQUEST
            topics/t/messages; {};                                   body;         INVALID_REQUEST
            topics/t/messages; {'body':'a','bodyBase64':'YQ=='};     body;         INVALID_REQUEST
            topics/t/messages; {'body':{'id':17}};                   body;         INVALID_REQUEST
            topics/t/messages; {'bodyBase64':'*'};                   bodyBase64;   INVALID_REQUEST
            topics/t/messages; {'body':'a','tag':''};                tag;          INVALID_MESSAGE
            topics/t/messages; {'body':'a','queue':-1};              queue;        INVALID_REQUEST
            topics/t/messages; {'body':'a','properties':{'n':1}};    properties.n; INVALID_REQUEST
            topics/t/messages; {'body':'a','properties':{'n':null}}; properties.n; INVALID_REQUEST
            """)
    void aBadFieldIsNamed(String path, String body, String field, String code) {
        Answer answer = http.post(path, body).expectProblem(400, code);

        assertThat(answer.text("/field")).isEqualTo(field);
        assertThat(answer.text("/outcome")).isEqualTo(path.endsWith("messages") ? "not-stored" : null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[]", "{'name':", "{'name':'t'} {}", "{'name':'t','name':'u'}", "name=t"})
    void aBodyMustBeExactlyOneJsonObject(String body) {
        assertThat(http.post("topics", body)
                        .expectProblem(400, "INVALID_REQUEST")
                        .text("/detail"))
                .contains("JSON");
    }

    @ParameterizedTest
    @CsvSource({
        "topics?limt=5, limt",
        "topics?limit=0, limit",
        "topics?limit=1001, limit",
        "topics?limit=1&limit=2, limit",
        "topics/TBW102/messages, queue",
        "topics/TBW102/messages?queue=0&offset=-1, offset",
        "topics/TBW102/messages?queue=0&encoding=hex, encoding"
    })
    void aBadParameterIsNamed(String path, String field) {
        assertThat(http.get(path).expectProblem(400, "INVALID_REQUEST").text("/field"))
                .isEqualTo(field);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/plain", "application/x-www-form-urlencoded", "text/plain; application/json"})
    void whatAWebPageCanSendUnaskedIsRefused(String type) {
        http.call("POST", "topics", "{'name':'t'}", "Content-Type", type).expectProblem(415, "INVALID_REQUEST");
        http.call("POST", "topics/t/messages", "{'body':''}", "Content-Type", type)
                .expectProblem(415, "INVALID_REQUEST");

        Answer preflight = http.call("OPTIONS", "topics", "").expectProblem(405, "INVALID_REQUEST");
        assertThat(preflight.header("Allow")).isEqualTo("GET, POST");
        assertThat(preflight.header("Access-Control-Allow-Origin")).isNull();
    }

    @Test
    void anOversizedBodyIsRefusedWhetherOrNotItsLengthIsAnnounced() {
        byte[] body = ("{\"body\":\"" + "x".repeat(1 << 20) + "\"}").getBytes(ISO_8859_1);

        Answer announced = http.post("topics/t/messages", new String(body, ISO_8859_1));
        Answer chunked = http.send(http.request("topics/t/messages")
                        .header("Content-Type", "application/json")
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))))
                .join();

        assertThat(announced.expectProblem(413, "MESSAGE_TOO_LARGE").text("/detail"))
                .contains("258 KiB");
        assertThat(chunked.expectProblem(413, "MESSAGE_TOO_LARGE").text("/outcome"))
                .isEqualTo("not-stored");
    }

    @Test
    void malformedHttpGetsAProblemToo() throws IOException {
        assertThat(raw("GET /api/v1/topics/%zz", "")).contains(" 400 ", "problem+json", "%25");
        assertThat(raw("GET /api/v1/topics?cursor=%zz", "")).contains(" 400 ", "problem+json", "%25");
        assertThat(raw("GET /api/v1/topics/t/route?x=%", "")).contains(" 400 ", "problem+json", "%25");
        assertThat(raw("GET /" + "x".repeat(5000), "")).contains(" 414 ", "problem+json");
        assertThat(raw("GET /nothing", "")).contains(" 404 ", "problem+json");
        assertThat(raw("POST /api/v1/topics", "{\"name\":\"\u00ff\"}")).contains(" 400 ", "not UTF-8");
    }

    @Test
    void abandonedUploadsGiveTheirRoomBack() throws IOException {
        for (int i = 0; i < 120; i++) {
            try (Socket socket = connect()) {
                socket.getOutputStream()
                        .write((head("POST /api/v1/topics", 60_000) + "Expect: 100-continue\r\n\r\n")
                                .getBytes(ISO_8859_1));
                assertThat(new String(socket.getInputStream().readNBytes(12), ISO_8859_1))
                        .isEqualTo("HTTP/1.1 100");
            }
        }
    }

    private static String raw(String requestLine, String body) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write((head(requestLine, body.length()) + "\r\n" + body).getBytes(ISO_8859_1));
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }

    private static String head(String requestLine, int length) {
        return requestLine + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                + "Content-Type: application/json\r\nContent-Length: " + length + "\r\n";
    }

    private static Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), http.port());
        socket.setSoTimeout(30_000);
        return socket;
    }
}
