package io.sluice.client.internal;

import io.sluice.client.internal.consume.ConsumerMembers;
import io.sluice.client.internal.health.HealthMonitor;
import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.client.internal.produce.Dispatcher;
import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.client.internal.request.PendingRequests;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.ProducerRegistration;
import io.sluice.client.internal.retry.RetryExecutor;
import io.sluice.client.internal.route.Routes;
import io.sluice.client.internal.route.TopicCreator;
import io.sluice.client.internal.trace.Listeners;
import io.sluice.client.internal.trace.TraceLog;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.client.internal.trace.VertxSpans;
import io.sluice.client.internal.transaction.Checkers;
import io.sluice.client.internal.transaction.TransactionRouter;
import io.sluice.client.spi.ClientListener;
import io.sluice.client.spi.ClientTracer;
import io.sluice.model.ClientHealth;
import io.sluice.model.TopicRoute;
import io.sluice.thread.MonotonicClock;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Closeable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates, holds and closes the parts of one client. Any thread may call its public methods. */
public final class Engine {
    /**
     * How long an unused route is kept. A queue's accumulator is dropped after one or two of these, which is before a
     * broker forgets its producer id.
     */
    private static final long IDLE_MS = 5 * 60_000;

    /** When handlers have used up the time for closing, the last commits and sends still get this long. */
    private static final long LAST_STEPS_MS = 3_000;

    private final Vertx vertx;
    private final boolean ownsVertx;
    private final long closeTimeoutMs;
    private final long idleMs;
    private final Loop loop;
    private final Network network;
    private final Routes routes;
    private final TopicCreator creator;
    private final ConsumerMembers members;
    private final RetryExecutor executor;
    private final Services services;
    private final HealthMonitor health;
    private final Listeners listeners = new Listeners();
    private final @Nullable TraceLog traceLog;
    private final Map<ProducerSettings, Dispatcher> dispatchers = new ConcurrentHashMap<>();
    private final Set<Promise<TopicRoute>> lookups = new HashSet<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final Closeable onVertxClose;

    private boolean closing;
    private boolean refusingSends;
    private boolean aborted;

    private Engine(Vertx vertx, boolean ownsVertx, ClientSettings settings, long idleMs) {
        this.vertx = vertx;
        this.idleMs = idleMs;
        this.ownsVertx = ownsVertx;
        closeTimeoutMs = settings.closeTimeoutMs();
        loop = new Loop(vertx);
        network = new Network(vertx, loop, settings.clientId(), settings.requestTimeoutMs(), settings.security());
        routes = new Routes(loop, network, settings.nameServers(), settings.routeRefreshMs(), idleMs);
        creator = new TopicCreator(network, routes, settings.clientId());
        members = new ConsumerMembers(loop, network, routes, settings.clientId());
        executor = new RetryExecutor(loop);
        traceLog = settings.traces()
                ? new TraceLog(
                        loop,
                        settings.clientId(),
                        (sending, refusing) -> newDispatcher(sending, refusing, messages -> {}))
                : null;
        ClientTracer tracer = settings.tracer() != null ? settings.tracer() : VertxSpans.of(loop);
        Tracing tracing = new Tracing(tracer, listeners, traceLog, settings.namespace()::strip);
        BrokerLinks links = new BrokerLinks(network, routes);
        ProducerRegistration registration = new ProducerRegistration(loop, links);
        health = new HealthMonitor(loop, routes, links, members::problems);
        services = new Services(
                loop,
                executor,
                links,
                new TransactionRouter(routes, creator),
                new Checkers(loop, executor, links, registration, tracing),
                new PendingRequests(loop, links, registration),
                settings.namespace(),
                tracing);
        onVertxClose = done -> loop.execute(() -> {
            abort();
            Future.fromCompletionStage(closed).onComplete(done);
        });
        if (!ownsVertx) {
            loop.addCloseHook(onVertxClose);
        }
    }

    public static Engine on(Vertx vertx, ClientSettings settings) {
        return on(vertx, settings, IDLE_MS);
    }

    public static Engine on(Vertx vertx, ClientSettings settings, long idleMs) {
        return new Engine(vertx, false, settings, idleMs);
    }

    public static Engine onOwnVertx(ClientSettings settings) {
        // Otherwise Vert.x makes a cache directory, and a shutdown hook to delete it.
        FileSystemOptions noFiles =
                new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false);
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(noFiles));
        return new Engine(vertx, true, settings, IDLE_MS);
    }

    public Uni<TopicRoute> route(String topic) {
        String name = namespace().topic(topic);
        return lookUp(() -> routes.of(name).get()).map(namespace()::strip);
    }

    public Uni<TopicRoute> createTopic(String topic, int queues) {
        String name = namespace().topic(topic);
        return lookUp(() -> creator.create(name, queues)).map(namespace()::strip);
    }

    public Dispatcher dispatcher(ProducerSettings settings) {
        return dispatchers.computeIfAbsent(
                settings,
                key -> newDispatcher(
                        key, () -> refusingSends, messages -> listeners.tell(listener -> listener.onResent(messages))));
    }

    public Uni<ClientHealth> health() {
        return loop.call(health::get);
    }

    public void addListener(ClientListener listener) {
        listeners.add(listener);
    }

    public long bufferedBytes() {
        return dispatchers.values().stream()
                .mapToLong(Dispatcher::bufferedBytes)
                .sum();
    }

    public Services services() {
        return services;
    }

    public Namespace namespace() {
        return services.namespace();
    }

    public long closeTimeoutMs() {
        return closeTimeoutMs;
    }

    public ConsumerMembers members() {
        return members;
    }

    /** Starts closing, unless that has begun. The result never fails. */
    public CompletableFuture<Void> close() {
        loop.execute(this::beginClosing);
        return closed;
    }

    public Uni<Void> closeOnSubscription() {
        return Uni.createFrom().emitter(emitter -> {
            Context context = loop.callerContext();
            Future.fromCompletionStage(close())
                    .onComplete(done -> Callers.runOn(context, () -> emitter.complete(null)));
        });
    }

    private Dispatcher newDispatcher(ProducerSettings settings, BooleanSupplier refusing, IntConsumer onResent) {
        return new Dispatcher(loop, network, routes, creator, settings, idleMs, refusing, onResent);
    }

    private Uni<TopicRoute> lookUp(Supplier<Future<TopicRoute>> request) {
        return loop.call(
                () -> closing ? Future.<TopicRoute>failedFuture(Network.clientClosed()) : untilAborted(request.get()));
    }

    private Future<TopicRoute> untilAborted(Future<TopicRoute> lookup) {
        Promise<TopicRoute> answer = Promise.promise();
        lookups.add(answer);
        lookup.andThen(result -> lookups.remove(answer)).onComplete(answer::tryComplete, answer::tryFail);
        return answer.future();
    }

    /** Consumers go first, because finishing a delivery may take a send. */
    private void beginClosing() {
        if (!closing) {
            closing = true;
            health.close();
            long deadlineMs = MonotonicClock.nowMs() + closeTimeoutMs;
            long lastStepsMs = Math.min(closeTimeoutMs, LAST_STEPS_MS);
            loop.after(closeTimeoutMs + lastStepsMs, this::abort);
            members.close()
                    .andThen(
                            left -> loop.after(Math.max(deadlineMs - MonotonicClock.nowMs(), lastStepsMs), this::abort))
                    .transform(left -> executor.flush())
                    .transform(done -> flushSends())
                    .transform(sent -> traceLog == null ? Future.succeededFuture() : traceLog.flush())
                    .onComplete(flushed -> loop.defer(this::abort));
        }
    }

    private Future<?> flushSends() {
        refusingSends = true;
        return Future.join(dispatchers.values().stream().map(Dispatcher::flush).toList());
    }

    private void abort() {
        if (aborted) {
            return;
        }
        aborted = true;
        closing = true;
        refusingSends = true;
        health.close();
        members.abort();
        executor.abort();
        dispatchers.values().forEach(Dispatcher::abort);
        if (traceLog != null) {
            traceLog.abort();
        }
        List.copyOf(lookups).forEach(answer -> answer.tryFail(Network.clientClosed()));
        network.close().onComplete(disconnected -> stop());
    }

    private void stop() {
        loop.stop();
        if (ownsVertx) {
            vertx.close().onComplete(stopped -> closed.complete(null));
        } else {
            loop.removeCloseHook(onVertxClose);
            closed.complete(null);
        }
    }
}
