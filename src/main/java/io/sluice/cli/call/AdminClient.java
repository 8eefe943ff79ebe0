package io.sluice.cli.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.admin.Version;
import io.sluice.admin.body.Json;
import io.sluice.admin.body.Problem;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.model.Address;
import io.sluice.model.Text;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.Paged;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls a node's HTTP API. Whatever goes wrong is a {@link CommandFailure}. */
public final class AdminClient {
    private static final Duration CONNECT_WITHIN = Duration.ofSeconds(5);
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(30);
    private static final int MAX_PROBLEM_BYTES = 64 << 10;
    private static final int MAX_PAGE = 1000;

    private final Address node;
    private final Credentials credentials;
    private final HttpClient http;

    public AdminClient(Address node, Credentials credentials) {
        this.node = node;
        this.credentials = credentials;
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_WITHIN);
        this.http =
                (credentials.usesTls() ? builder.sslContext(credentials.pem().toContext()) : builder).build();
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Of a topic, a broker or the like. Dots alone would turn into another path on the way. */
    public static String path(String kind, String name) {
        CommandFailure.checkUsage(!name.matches("\\.{0,2}"), Text.quote(name) + " is not a " + kind + "'s name.");
        return "/" + kind + "s/" + encode(name);
    }

    /** Adds a query parameter, unless its value is null. */
    public static String with(String path, String parameter, @Nullable Object value) {
        if (value == null) {
            return path;
        }
        String text = value instanceof Enum<?> constant ? Json.name(constant) : value.toString();
        return path + (path.contains("?") ? "&" : "?") + parameter + "=" + encode(text);
    }

    public <T> T get(String path, Class<T> type) {
        return parse(get(path), type);
    }

    public byte[] get(String path) {
        return call("GET", path, null, null);
    }

    /** Fetches pages until they have this many items, or all. There is at least one. */
    public <P extends Paged<?>> List<P> pages(String path, int limit, Class<P> type) {
        return pages(path, limit, answer -> parse(answer, type));
    }

    /** The same for a plain {@link Page}, joined. */
    public <T> Page<T> list(String path, int limit, Class<T> item) {
        List<Page<T>> pages = pages(path, limit, answer -> parsePage(answer, item));
        return new Page<>(Paged.itemsOf(pages), pages.get(pages.size() - 1).nextCursor());
    }

    public <T> List<T> all(String path, Class<T> item) {
        return list(path, Integer.MAX_VALUE, item).items();
    }

    private <P extends Paged<?>> List<P> pages(String path, int limit, Function<byte[], P> reader) {
        CommandFailure.checkUsage(limit > 0, "--limit must be at least 1.");
        List<P> pages = new ArrayList<>();
        int wanted = limit;
        String cursor = null;
        do {
            P page = reader.apply(get(with(with(path, "limit", Math.min(MAX_PAGE, wanted)), "cursor", cursor)));
            pages.add(page);
            wanted -= page.items().size();
            cursor = page.nextCursor();
        } while (cursor != null && wanted > 0);
        return pages;
    }

    /** {@code path} is below {@code /api/v1}. The call is made only if the record is at {@code version}, if given. */
    public byte[] call(String method, String path, @Nullable Record body, @Nullable Long version) {
        HttpRequest.Builder request = request(path)
                .header("Content-Type", "application/json")
                .method(method, body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(Json.write(body)));
        if (version != null) {
            request.header("If-Match", "\"" + version + "\"");
        }
        HttpResponse<byte[]> response = exchange(request.build(), BodyHandlers.ofByteArray());
        if (response.statusCode() / 100 == 2) {
            return response.body();
        }
        throw refusal(response, response.body());
    }

    /** For an answer that goes on. The caller closes it. */
    public InputStream stream(String path) throws IOException {
        HttpResponse<InputStream> response = exchange(request(path).build(), BodyHandlers.ofInputStream());
        if (response.headers().firstValue("Content-Type").orElse("").equals("text/event-stream")) {
            return response.body();
        }
        try (InputStream body = response.body()) {
            throw refusal(response, body.readNBytes(MAX_PROBLEM_BYTES));
        }
    }

    private HttpRequest.Builder request(String path) {
        String scheme = credentials.usesTls() ? "https://" : "http://";
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(scheme + node + "/api/v1" + path))
                .timeout(ANSWER_WITHIN)
                .header("User-Agent", "sluice-cli/" + Version.current());
        credentials.authorization().ifPresent(value -> request.header("Authorization", value));
        return request;
    }

    private CommandFailure refusal(HttpResponse<?> response, byte[] body) {
        if (!response.headers().firstValue("Content-Type").orElse("").equals("application/problem+json")) {
            return notSluice();
        }
        Problem problem = parse(body, Problem.class);
        if (response.statusCode() == HttpURLConnection.HTTP_UNAUTHORIZED
                && credentials.authorization().isEmpty()) {
            return new CommandFailure(Exit.FAILED, problem.detail() + " Give --credentials FILE, or set SLUICE_TOKEN.");
        }
        boolean missing = response.statusCode() == HttpURLConnection.HTTP_NOT_FOUND;
        return new CommandFailure(missing ? Exit.NOT_FOUND : Exit.FAILED, problem.detail());
    }

    public <T> T parse(byte[] json, Class<T> type) {
        try {
            return Json.readAnswer(json, type);
        } catch (IOException e) {
            throw notSluice();
        }
    }

    private <T> Page<T> parsePage(byte[] json, Class<T> item) {
        try {
            return Json.readPage(json, item);
        } catch (IOException e) {
            throw notSluice();
        }
    }

    private <B> HttpResponse<B> exchange(HttpRequest request, HttpResponse.BodyHandler<B> body) {
        try {
            return http.send(request, body);
        } catch (ConnectException | HttpConnectTimeoutException e) {
            throw new CommandFailure(
                    Exit.UNREACHABLE,
                    "No node answers at " + node + ". Start one with 'sluice start', or give --admin HOST:PORT.");
        } catch (IOException e) {
            String doubt = request.method().equals("GET") ? "" : " The change may still have been made.";
            throw new CommandFailure(
                    Exit.UNREACHABLE,
                    "%s gave no HTTP answer (%s). Is that a node's adminPort, with the same use of TLS?%s"
                            .formatted(node, e.getMessage(), doubt));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure(Exit.FAILED, "Interrupted while waiting for " + node + ".");
        }
    }

    private CommandFailure notSluice() {
        return new CommandFailure(
                Exit.UNREACHABLE, "What answers at " + node + " is not Sluice's HTTP API. Give --admin HOST:PORT.");
    }
}
