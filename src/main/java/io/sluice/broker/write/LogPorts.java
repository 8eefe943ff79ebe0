package io.sluice.broker.write;

import io.sluice.store.Store;
import io.vertx.core.Context;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Every event loop's {@link LogPort}. Thread-safe. */
public final class LogPorts {
    private final Store store;
    private final List<LogPort> ports = new CopyOnWriteArrayList<>();

    public LogPorts(Store store) {
        this.store = store;
    }

    /** The port lasts as long as the broker. */
    public LogPort open(Context context) {
        LogPort port = new LogPort(store, context);
        ports.add(port);
        return port;
    }

    /**
     * Completes when every write that any loop had accepted has had its outcome. A loop checks a send and adds it to
     * its port in one turn, so nothing lands later in a queue that was closed before this call.
     */
    public CompletableFuture<Void> barrier() {
        return CompletableFuture.allOf(ports.stream().map(LogPort::barrier).toArray(CompletableFuture<?>[]::new));
    }
}
