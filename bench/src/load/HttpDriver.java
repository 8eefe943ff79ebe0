package load;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.PoolOptions;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Sluice's HTTP API, with a request for each message on 64 connections. {@code --set} takes httpPort. */
public final class HttpDriver implements Driver {
    private static final int CONNECTIONS = 64;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Context context = vertx.getOrCreateContext();
    private final HttpClient http;

    /** Creates the topics, and reads them back. */
    private final SluiceDriver sluice;

    public HttpDriver(Settings settings) {
        sluice = new SluiceDriver(new Settings(settings.server(), 0, settings.busyQueues(), Map.of()));
        http = vertx.createHttpClient(
                new HttpClientOptions()
                        .setDefaultHost("127.0.0.1")
                        .setDefaultPort(Integer.parseInt(settings.extra().getOrDefault("httpPort", "8080"))),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS));
    }

    @Override
    public void createTopics(List<String> topics, int queues) {
        sluice.createTopics(topics, queues);
    }

    @Override
    public void send(String topic, int queue, byte[] body, Consumer<Throwable> done) {
        Buffer json = Buffer.buffer(2 * body.length)
                .appendString("{\"bodyBase64\":\"")
                .appendBytes(Base64.getEncoder().encode(body))
                .appendString(queue == ANY_QUEUE ? "\"}" : "\",\"queue\":" + queue + "}");
        context.runOnContext(turn -> post("/api/v1/topics/" + topic + "/messages", json)
                .onComplete((receipt, failure) -> done.accept(failure)));
    }

    private Future<Buffer> post(String path, Buffer json) {
        return http.request(HttpMethod.POST, path)
                .compose(request -> request.putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                        .send(json)
                        .expecting(HttpResponseExpectation.SC_OK)
                        .compose(HttpClientResponse::body));
    }

    @Override
    public AutoCloseable subscribe(List<String> topics, String group, Consumer<ByteBuffer> listener) {
        return sluice.subscribe(topics, group, listener);
    }

    @Override
    public void close() {
        sluice.close();
        vertx.close().await();
    }
}
