package io.sluice.protocol.grpc;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Reads one client's sends a few at a time, in order, and none while it is held. A client interleaves its streams, so
 * without this every large send that it has begun would be in memory at once.
 */
final class SendGate {
    private static final int MAX_ARRIVING = 2;

    private final Queue<Supplier<Future<?>>> waiting = new ArrayDeque<>();
    private int arriving;
    private int holds;
    private boolean draining;

    /** {@code read} begins to read one, and completes when all of it has come. */
    void add(Supplier<Future<?>> read) {
        waiting.add(read);
        drain();
    }

    void hold() {
        holds++;
    }

    void resume() {
        holds--;
        drain();
    }

    private void drain() {
        if (draining) {
            return;
        }
        draining = true;
        try {
            while (holds == 0 && arriving < MAX_ARRIVING && !waiting.isEmpty()) {
                arriving++;
                waiting.remove().get().onComplete(done -> {
                    arriving--;
                    drain();
                });
            }
        } finally {
            draining = false;
        }
    }
}
