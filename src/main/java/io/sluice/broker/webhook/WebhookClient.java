package io.sluice.broker.webhook;

import io.sluice.config.UrlAllowList;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.PoolOptions;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a broker's HTTP requests, for one event loop. Nothing else in a broker calls a URL. */
final class WebhookClient {
    /** Each may hold a request and an answer of 1 MiB. */
    static final int MAX_IN_FLIGHT = (int) Math.max(1, Math.min(64, HeapLimit.heapBytes() / (10 << 20)));

    private static final Logger LOG = LoggerFactory.getLogger(WebhookClient.class);
    private static final int MAX_ANSWER_BYTES = 1 << 20;

    private final Vertx vertx;
    private final Supplier<UrlAllowList> allowed;
    private @Nullable HttpClient client;

    WebhookClient(Vertx vertx, Supplier<UrlAllowList> allowed) {
        this.vertx = vertx;
        this.allowed = allowed;
    }

    /** It never fails: the reply says what went wrong. */
    Future<PostResult> post(String url, WebhookBatch parcel, long timeoutMs) {
        if (!allowed.get().allows(url)) {
            return Future.succeededFuture(new PostResult.Unavailable("it is not in this broker's proxyAllowedUrls"));
        }
        return client().request(Posts.to(url))
                .compose(
                        request -> exchange(request, parcel, timeoutMs),
                        failure -> Future.succeededFuture(
                                new PostResult.Unavailable("it cannot be reached: " + withoutHost(failure))));
    }

    private Future<PostResult> exchange(HttpClientRequest request, WebhookBatch parcel, long timeoutMs) {
        Promise<PostResult> reply = Promise.promise();
        Consumer<String> giveUp = error -> {
            if (reply.tryComplete(new PostResult.Failed(error))) {
                request.reset();
            }
        };
        Handler<Throwable> broken = failure -> giveUp.accept("the connection broke: " + withoutHost(failure));
        long timer = vertx.setTimer(timeoutMs, late -> giveUp.accept("it did not answer within " + timeoutMs + " ms"));
        request.exceptionHandler(broken).send(parcel.json()).onFailure(broken).onSuccess(response -> {
            Buffer body = Buffer.buffer();
            response.exceptionHandler(broken);
            response.handler(chunk -> {
                if (body.length() + chunk.length() > MAX_ANSWER_BYTES) {
                    giveUp.accept("its answer is over " + Text.bytes(MAX_ANSWER_BYTES));
                } else {
                    body.appendBuffer(chunk);
                }
            });
            response.endHandler(end -> reply.tryComplete(PostResult.of(response.statusCode(), body, parcel)));
        });
        return reply.future().andThen(done -> vertx.cancelTimer(timer));
    }

    /** Every user sees the alert, and a failure's message may name the URL's host. */
    private static String withoutHost(Throwable failure) {
        LOG.debug("A post failed", failure);
        if (failure instanceof ConnectException) {
            return "the connection was refused or timed out";
        }
        if (failure instanceof UnknownHostException) {
            return "its host is unknown";
        }
        return failure instanceof SSLException
                ? "TLS failed"
                : "it was closed (" + failure.getClass().getSimpleName() + ")";
    }

    /** Made on first use, because most brokers have none. It closes with its verticle. */
    private HttpClient client() {
        if (client == null) {
            // Below most servers' own, so that a request is seldom sent on a connection that they are closing.
            HttpClientOptions options = new HttpClientOptions().setKeepAliveTimeout(4);
            client = vertx.createHttpClient(options, new PoolOptions().setHttp1MaxSize(MAX_IN_FLIGHT));
        }
        return client;
    }
}
