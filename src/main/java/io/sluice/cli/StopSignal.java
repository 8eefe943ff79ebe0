package io.sluice.cli;

import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;

/**
 * Turns SIGTERM and SIGINT into a request to stop, so that a command finishes its work and chooses its own exit code.
 *
 * <p>The JVM exits with 128 plus the signal once its shutdown hooks return, so the hook halts it before that.
 */
final class StopSignal {
    private final CompletableFuture<Void> received = new CompletableFuture<>();

    private StopSignal() {}

    /** Returns the exit code of {@code work}. After a signal, the process ends with that code. */
    static int during(ToIntFunction<StopSignal> work) {
        StopSignal signal = new StopSignal();
        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        Thread hook = new Thread(
                () -> {
                    signal.received.complete(null);
                    Runtime.getRuntime().halt(exitCode.join());
                },
                "sluice-stop");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            exitCode.complete(work.applyAsInt(signal));
            return exitCode.join();
        } finally {
            exitCode.complete(Exit.FAILED);
        }
    }

    boolean isReceived() {
        return received.isDone();
    }

    void await() {
        received.join();
    }
}
