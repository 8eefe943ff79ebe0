package io.sluice.broker.fetch;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Lets one connection's reads run a few at a time, and only while its client takes what it is sent. However many queues
 * wake for a client that has stopped reading, it holds a few responses and no more.
 */
public final class ReadTurns {
    private static final int MAX_RUNNING = 4;

    private final BooleanSupplier clientKeepsUp;
    private final Queue<Supplier<Future<?>>> waiting = new ArrayDeque<>();
    private int running;
    private boolean starting;

    public ReadTurns(BooleanSupplier clientKeepsUp) {
        this.clientKeepsUp = clientKeepsUp;
    }

    /** {@code read} must not throw, and its future must complete after what it read was given to the connection. */
    public void add(Supplier<Future<?>> read) {
        waiting.add(read);
        start();
    }

    /** Starts what can be started. Call it when the client has caught up. */
    public void start() {
        if (starting) {
            return;
        }
        starting = true;
        try {
            while (running < MAX_RUNNING && !waiting.isEmpty() && clientKeepsUp.getAsBoolean()) {
                running++;
                waiting.remove().get().onComplete(done -> {
                    running--;
                    start();
                });
            }
        } finally {
            starting = false;
        }
    }
}
