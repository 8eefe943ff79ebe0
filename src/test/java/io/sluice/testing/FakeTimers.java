package io.sluice.testing;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import java.util.Map;
import java.util.TreeMap;

/** The timers of a Vert.x whose time a test moves. They are all set at time 0. */
public final class FakeTimers {
    private final Map<Long, Runnable> due = new TreeMap<>();

    @SuppressWarnings("unchecked") // it is setTimer's own parameter
    public Vertx vertx() {
        return Stub.of(
                Vertx.class,
                Map.of(
                        "setTimer",
                        arguments -> {
                            due.put((Long) arguments[0], () -> ((Handler<Long>) arguments[1]).handle(0L));
                            return 0L;
                        },
                        "cancelTimer",
                        id -> false,
                        "createSharedWorkerExecutor",
                        name -> null));
    }

    public void advanceTo(long timeMs) {
        due.entrySet().stream()
                .filter(timer -> timer.getKey() <= timeMs)
                .forEach(timer -> timer.getValue().run());
        due.keySet().removeIf(atMs -> atMs <= timeMs);
    }
}
