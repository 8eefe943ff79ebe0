package io.sluice.client;

import io.sluice.client.internal.Engine;
import io.sluice.client.internal.loop.Callers;
import io.sluice.client.spi.ClientListener;
import io.sluice.model.ClientHealth;
import io.sluice.model.Limits;
import io.sluice.model.TopicRoute;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * A client of one Sluice cluster. An application needs only one. It connects when it is first used.
 *
 * <pre>{@code
 * SluiceClient client = SluiceClient.create("127.0.0.1:9876");
 *
 * Uni<Receipt> receipt = client.producer().send(Message.to("orders").key("o-17").tag("paid").body(json));
 *
 * Multi<Delivery> paid = client.consumer("billing").subscribe("orders", "paid || refunded").deliveries();
 * paid.call(delivery -> bill(delivery).chain(delivery::ack)).subscribe().with(delivery -> {});
 * }</pre>
 */
public final class SluiceClient implements AutoCloseable {
    private final Engine engine;
    private final SluiceProducer producer;

    private SluiceClient(Engine engine) {
        this.engine = engine;
        this.producer = producer(ProducerOptions.defaults());
    }

    /**
     * A client with the default options.
     *
     * @param nameServers {@code HOST:PORT}, or several separated by {@code ;} or commas
     */
    public static SluiceClient create(String nameServers) {
        return create(ClientOptions.of(nameServers));
    }

    /** A client with an event loop of its own, which keeps the JVM alive until the client is closed. */
    public static SluiceClient create(ClientOptions options) {
        return new SluiceClient(Engine.onOwnVertx(options.settings()));
    }

    /** A client on one of this Vert.x's event loops. Close it first: closing Vert.x ends it without a flush. */
    public static SluiceClient create(Vertx vertx, ClientOptions options) {
        return new SluiceClient(Engine.on(vertx, options.settings()));
    }

    /** The producer with the default options. */
    @CheckReturnValue
    public SluiceProducer producer() {
        return producer;
    }

    /** A producer with these options. Those with equal options share one buffer, and one order. */
    @CheckReturnValue
    public SluiceProducer producer(ProducerOptions options) {
        return new SluiceProducer(engine, options.settings());
    }

    /** A consumer in this group, with the default options. */
    @CheckReturnValue
    public SluiceConsumer consumer(String group) {
        return consumer(group, ConsumerOptions.defaults());
    }

    @CheckReturnValue
    public SluiceConsumer consumer(String group, ConsumerOptions options) {
        return new SluiceConsumer(engine, engine.namespace().group(group), options.settings());
    }

    /**
     * Where the topic's queues are, from the cache if it has them. It creates nothing, and fails with
     * {@code NO_SUCH_TOPIC}, or with {@code UNAVAILABLE} if no name server answers.
     */
    @CheckReturnValue
    public Uni<TopicRoute> route(String topic) {
        return engine.route(topic);
    }

    /** Creates the topic, even if creation on first send is off. One that exists is left as it is, with its route. */
    @CheckReturnValue
    public Uni<TopicRoute> createTopic(String topic, int queuesPerBroker) {
        Preconditions.range("queuesPerBroker", queuesPerBroker, 1, Limits.MAX_QUEUES_PER_BROKER);
        return engine.createTopic(topic, queuesPerBroker);
    }

    /**
     * Whether the client can reach its cluster, and if not why. The first call connects and waits for the answers. From
     * then on the client checks each second, and this gives the last result at once. It never fails.
     */
    @CheckReturnValue
    public Uni<ClientHealth> health() {
        return engine.health();
    }

    /** The size of all producers' sends that have not finished, counted as {@link ProducerOptions#bufferBytes} is. */
    public long bufferedBytes() {
        return engine.bufferedBytes();
    }

    /** The listener hears of the sends and deliveries that begin from now on, for as long as the client lasts. */
    public void addListener(ClientListener listener) {
        engine.addListener(Objects.requireNonNull(listener, "listener"));
    }

    /**
     * Completes the streams of deliveries, lets handlers finish, commits, lets the sends finish, and disconnects. At
     * {@link ClientOptions#closeTimeout}, handlers are stopped and sends fail with {@code CLOSED}. If handlers have
     * used up that time, commits and sends get up to 3 s more. This itself never fails.
     */
    @CheckReturnValue
    public Uni<Void> closeAsync() {
        return engine.closeOnSubscription();
    }

    /** Does what {@link #closeAsync} does, and waits for it. On an event loop, or in a handler, it does not wait. */
    @Override
    public void close() {
        CompletableFuture<Void> closed = engine.close();
        if (Callers.mayBlock() && !engine.members().isCalling()) {
            closed.join();
        }
    }
}
