package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Callers;
import io.sluice.thread.Threads;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Adapts an application's handlers. Each call has the group, the topic and the first message's id in the MDC. */
public final class Handlers {
    /** Its threads end when they have been idle for a minute. Each runner's concurrency bounds its share. */
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(job -> Threads.daemon("sluice-handler", job));

    private static final ThreadLocal<@Nullable Inbox> CALLING = new ThreadLocal<>();

    /** A handler that may block. */
    public interface Blocking {
        void handle(DeliveryAttempt delivery) throws Exception;
    }

    private Handlers() {}

    /** The inbox whose blocking handler the calling thread is in. A close that waited there would wait for itself. */
    static @Nullable Inbox calling() {
        return CALLING.get();
    }

    /** It runs on {@code context}, or if that is null on the client's loop. */
    public static HandlerRunner.Handler reactive(
            String group, @Nullable Context context, Function<List<DeliveryAttempt>, Uni<Void>> handler) {
        return (deliveries, done) -> {
            CompletableFuture<Boolean> stopped = new CompletableFuture<>();
            Uni<Void> call = Uni.createFrom()
                    .deferred(() -> handler.apply(deliveries))
                    .onTermination()
                    .invoke((item, failure, cancelled) ->
                            done.accept(cancelled ? new CancellationException() : failure));
            Callers.runOn(
                    context,
                    () -> inContext(group, deliveries.get(0), () -> {
                        Cancellable subscription = call.subscribe().with(item -> {}, reported -> {});
                        Future.fromCompletionStage(stopped)
                                .onSuccess(yes -> Callers.runOn(context, subscription::cancel));
                    }));
            return () -> stopped.complete(true);
        };
    }

    /** It is stopped by an interrupt. */
    public static HandlerRunner.Handler blocking(String group, Blocking handler) {
        return (deliveries, done) -> {
            AtomicReference<@Nullable Throwable> failure = new AtomicReference<>(new CancellationException());
            FutureTask<Boolean> call = new FutureTask<>(
                    () -> inContext(group, deliveries.get(0), () -> failure.set(attempt(handler, deliveries.get(0)))),
                    true);
            THREADS.execute(() -> {
                call.run();
                done.accept(failure.get());
            });
            return () -> call.cancel(true);
        };
    }

    private static @Nullable Throwable attempt(Blocking handler, DeliveryAttempt delivery) {
        CALLING.set(delivery.inbox);
        try {
            handler.handle(delivery);
            return null;
        } catch (Exception | Error e) {
            return e;
        } finally {
            CALLING.remove();
        }
    }

    private static void inContext(String group, DeliveryAttempt first, Runnable call) {
        Map<String, String> before = MDC.getCopyOfContextMap();
        MDC.put("group", group);
        MDC.put("topic", first.topic());
        MDC.put("messageId", first.attributes().id());
        try {
            first.within(call);
        } finally {
            MDC.setContextMap(before == null ? Map.of() : before);
        }
    }
}
