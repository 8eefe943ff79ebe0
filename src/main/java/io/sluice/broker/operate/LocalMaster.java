package io.sluice.broker.operate;

import io.sluice.broker.BrokerState;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** One term of this process as a broker's master. Thread-safe. */
public final class LocalMaster {
    private record Key(Context context, Class<?> type) {}

    private final StorageProbe storage;
    private final Map<Key, Object> services = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    LocalMaster(StorageProbe storage) {
        this.storage = storage;
    }

    public StorageProbe storage() {
        return storage;
    }

    public BrokerState broker() {
        return storage.broker();
    }

    /**
     * The event loop's one service of that type, made at its first use. It is kept here so that it goes with the term.
     */
    public <T> T serviceOn(Context context, Class<T> type, Supplier<T> maker) {
        return type.cast(services.computeIfAbsent(new Key(context, type), first -> maker.get()));
    }

    /** Runs the step on that event loop when the term ends. */
    public void onEnd(Context context, Runnable step) {
        Future.fromCompletionStage(ended, context).onComplete(done -> step.run());
    }

    void end() {
        ended.complete(null);
    }
}
