package io.sluice.ops.alert;

import io.sluice.broker.webhook.Posts;
import io.sluice.config.UrlAllowList;
import io.sluice.ops.view.Alert;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Posts alerts as they are raised and cleared, in order and at least once: what the endpoint does not take is posted
 * again at the next flush. It belongs to one event loop.
 */
public final class Webhook {
    private static final int MAX_WAITING = 10_000;
    private static final int MAX_PER_POST = 100;
    private static final long ANSWER_WITHIN_MS = 10_000;

    /** The body of a post. {@code text} is for chat services, which show that field. */
    public record Notice(String text, List<Alert> alerts) {}

    /**
     * @param url null if there is none
     * @param isOurTurn whether this is the one admin node that posts
     */
    public record Target(
            Supplier<@Nullable String> url, Supplier<UrlAllowList> allowed, Supplier<Future<Boolean>> isOurTurn) {}

    private final Set<Alert> waiting = new LinkedHashSet<>();
    private final Vertx vertx;
    private final Target target;
    private final Function<Notice, byte[]> toJson;
    private @Nullable HttpClient client;
    private @Nullable String postingTo;
    private @Nullable String failure;

    public Webhook(Vertx vertx, Target target, Function<Notice, byte[]> toJson) {
        this.vertx = vertx;
        this.target = target;
        this.toJson = toJson;
    }

    void add(List<Alert> news) {
        news.stream()
                .filter(alert -> alert.kind() != Alert.Kind.WEBHOOK_FAILING)
                .forEach(waiting::add);
        waiting.stream()
                .limit(Math.max(0, waiting.size() - MAX_WAITING))
                .toList()
                .forEach(waiting::remove);
    }

    List<Alert> alerts() {
        return failure == null
                ? List.of()
                : List.of(Alert.about(null, null, Alert.Kind.WEBHOOK_FAILING, "Alerts cannot be posted: " + failure));
    }

    /** A node that takes over, or has a new URL, begins with all that are open: it cannot know what has been posted. */
    Future<Void> flush(List<Alert> open) {
        String url = target.url().get();
        return (url == null ? Future.succeededFuture(false) : target.isOurTurn().get()).compose(ours -> {
            String next = ours ? url : null;
            if (next == null || !next.equals(postingTo)) {
                waiting.clear();
                failure = null;
                add(next == null ? List.of() : open);
            }
            postingTo = next;
            return next == null ? Future.succeededFuture() : postWaiting(next);
        });
    }

    private Future<Void> postWaiting(String url) {
        List<Alert> batch = waiting.stream().limit(MAX_PER_POST).toList();
        if (batch.isEmpty()) {
            return Future.succeededFuture();
        }
        return post(url, batch).transform(posted -> {
            failure = posted.failed() ? posted.cause().getMessage() : null;
            if (posted.failed()) {
                return Future.succeededFuture();
            }
            batch.forEach(waiting::remove);
            return postWaiting(url);
        });
    }

    private Future<Void> post(String url, List<Alert> batch) {
        if (!target.allowed().get().allows(url)) {
            return Future.failedFuture("the webhookUrl is not in this node's alertAllowedUrls.");
        }
        if (client == null) {
            client = vertx.createHttpClient(new HttpClientOptions().setKeepAlive(false));
        }
        Buffer body = Buffer.buffer(toJson.apply(new Notice(summary(batch), batch)));
        return client.request(Posts.to(url)).compose(request -> send(request, body));
    }

    /** The answer's body is never read into memory, and Vert.x's own message for a timeout would give the path away. */
    private Future<Void> send(HttpClientRequest request, Buffer body) {
        return request.send(body)
                .timeout(ANSWER_WITHIN_MS, TimeUnit.MILLISECONDS)
                .andThen(done -> request.connection().close())
                .compose(response -> response.statusCode() / 100 == 2
                        ? Future.succeededFuture()
                        : Future.failedFuture("the webhook answered " + response.statusCode() + "."));
    }

    /** It has no names in it: a chat service would take markup in them for its own. */
    private static String summary(List<Alert> batch) {
        return batch.stream()
                .collect(Collectors.groupingBy(
                        alert -> alert.kind().name().toLowerCase(Locale.ROOT).replace('_', '-')
                                + (alert.clearedAt() == null ? " raised" : " cleared"),
                        TreeMap::new,
                        Collectors.counting()))
                .entrySet()
                .stream()
                .map(each -> each.getValue() + " " + each.getKey())
                .collect(Collectors.joining(", ", "Sluice alerts: ", "."));
    }
}
