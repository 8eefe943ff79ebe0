package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.model.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Calls a node's HTTP API. It reads JSON as trees, so that the tests pin the names on the wire.
 * Every answer is held to the OpenAPI document.
 */
public record Http(Address node, List<String> headers) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final Executor CHECKERS = Executors.newCachedThreadPool();

    private static ApiDocument document;

    public record Answer(HttpResponse<String> response) {
        public int status() {
            return response.statusCode();
        }

        public String header(String name) {
            return response.headers().firstValue(name).orElse(null);
        }

        public JsonNode json() {
            return parse(response.body());
        }

        public String text(String pointer) {
            return json().at(pointer).asText(null);
        }

        public Answer expect(int status) {
            assertThat(status()).as(response::body).isEqualTo(status);
            return this;
        }

        public Answer expectProblem(int status, String code) {
            expect(status);
            assertThat(header("Content-Type")).isEqualTo("application/problem+json");
            assertThat(text("/status")).isEqualTo(Integer.toString(status));
            assertThat(text("/code")).as(response::body).isEqualTo(code);
            return this;
        }
    }

    public Http(Address node) {
        this(node, List.of());
    }

    /** With one more header on each request. */
    public Http with(String name, String value) {
        return new Http(
                node, Stream.concat(headers.stream(), Stream.of(name, value)).toList());
    }

    public Http(int port) {
        this(new Address("127.0.0.1", port));
    }

    public static Http to(TestNode node) {
        return new Http(node.node().adminAddress());
    }

    public int port() {
        return node.port();
    }

    public static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Answer get(String path) {
        return send(request(path)).join();
    }

    /** In {@code json}, single quotes stand for double ones. */
    public Answer call(String method, String path, String json, String... headers) {
        return callAsync(method, path, json, headers).join();
    }

    public Answer post(String path, String json) {
        return call("POST", path, json);
    }

    public CompletableFuture<Answer> callAsync(String method, String path, String json, String... headers) {
        HttpRequest.Builder request = request(path)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(json.replace('\'', '"')));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return send(request);
    }

    /** A path that does not begin with a slash is below {@code /api/v1}. */
    public HttpRequest.Builder request(String path) {
        String full = path.startsWith("/") ? path : "/api/v1/" + path;
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create("http://" + node + full)).timeout(Duration.ofSeconds(45));
        return headers.isEmpty() ? request : request.headers(headers.toArray(String[]::new));
    }

    public CompletableFuture<Answer> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString())
                .thenApplyAsync(
                        response -> {
                            document().ifPresent(described -> described.check(response));
                            return new Answer(response);
                        },
                        CHECKERS);
    }

    /**
     * All nodes serve the same, so the first one that answers is asked. A {@code metricsPort} has none, and nor has a
     * node that is starting.
     */
    private Optional<ApiDocument> document() {
        synchronized (Http.class) {
            if (document == null) {
                HttpResponse<String> served = CLIENT.sendAsync(
                                new Http(node).request("/openapi.json").build(), BodyHandlers.ofString())
                        .join();
                document = served.statusCode() != 200 ? null : new ApiDocument(served.body());
            }
            return Optional.ofNullable(document);
        }
    }
}
