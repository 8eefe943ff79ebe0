package io.sluice.client;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import io.sluice.model.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.producer.DefaultMQProducer;

/** All that the manual's Java takes for granted. Each listing becomes the {@link #run} of a subclass. */
public abstract class Application implements AutoCloseable {
    /** What a shop stores. */
    public record Purchase(String id) {}

    /** Where it does so. */
    public final class Database {
        public Uni<Boolean> exists(String id) {
            return Uni.createFrom().item(true);
        }

        public Uni<Void> insert(Object row) {
            return bill(row);
        }
    }

    protected final String json = "{}";
    protected final String hostName = "host-3";
    protected final Purchase order = new Purchase("o-17");
    protected final Database database = new Database();
    protected final Database orders = database;
    protected final Executor executor = ForkJoinPool.commonPool();
    protected final DefaultMQProducer producer = new DefaultMQProducer("shop");
    protected final OpenTelemetry openTelemetry = OpenTelemetry.noop();
    protected final ObjectMapper mapper = new ObjectMapper();
    protected final MeterRegistry registry = new SimpleMeterRegistry();
    protected SluiceClient client;
    protected TopicSubscription paid;
    protected Multi<Delivery> deliveries;

    private final List<SluiceClient> opened = new ArrayList<>();
    private final List<Vertx> received = new ArrayList<>();
    private final AtomicInteger handled = new AtomicInteger();

    protected abstract void run() throws Exception;

    void connect(String namesrv) {
        client = open(namesrv);
        paid = client.consumer("billing").subscribe("orders", "paid");
        deliveries = paid.deliveries();
    }

    /** Sends until a message has reached the listing's own handler. */
    void awaitHandled(String topic) {
        await().until(() -> {
            client.producer().sendAndAwait(Message.to(topic).tag("paid").body(json));
            return handled.get() > 0;
        });
    }

    protected SluiceClient open(String namesrv) {
        return open(ClientOptions.of(namesrv));
    }

    protected SluiceClient open(ClientOptions options) {
        return keep(SluiceClient.create(options));
    }

    protected SluiceClient open(Vertx vertx, ClientOptions options) {
        received.add(vertx);
        return keep(SluiceClient.create(vertx, options));
    }

    protected Uni<Void> bill(Object what) {
        handled.incrementAndGet();
        return Uni.createFrom().voidItem();
    }

    protected void resize(byte[] photo) {
        handled.incrementAndGet();
    }

    protected byte[] price(Delivery request) {
        return request.body();
    }

    protected void log(Object event) {}

    protected static void complete(Uni<?> result) {
        result.await().atMost(Duration.ofSeconds(30));
    }

    @Override
    public void close() {
        opened.forEach(SluiceClient::close);
        received.forEach(vertx -> vertx.close().await());
    }

    private SluiceClient keep(SluiceClient created) {
        opened.add(created);
        return created;
    }
}
