package io.sluice.protocol.grpc;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Passes one client's sends on in the order in which they finish arriving, and none while the client is held. Large
 * ones are read a few at a time: a client interleaves its streams, so all that it has begun would be in memory at once.
 */
final class SendGate {
    private static final int MAX_LARGE_ARRIVING = 2;

    private final Queue<Runnable> arrived = new ArrayDeque<>();
    private final Queue<Supplier<Future<?>>> large = new ArrayDeque<>();
    private int largeArriving;
    private int holds;
    private boolean draining;

    void addArrived(Runnable passOn) {
        arrived.add(passOn);
        drain();
    }

    /** {@code read} goes on reading a send, and completes when that has been passed on or dropped. */
    void addLarge(Supplier<Future<?>> read) {
        large.add(read);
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
            while (holds == 0) {
                if (!arrived.isEmpty()) {
                    arrived.remove().run();
                } else if (largeArriving < MAX_LARGE_ARRIVING && !large.isEmpty()) {
                    largeArriving++;
                    large.remove().get().onComplete(done -> {
                        largeArriving--;
                        drain();
                    });
                } else {
                    return;
                }
            }
        } finally {
            draining = false;
        }
    }
}
