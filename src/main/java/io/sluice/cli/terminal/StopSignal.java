package io.sluice.cli.terminal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Turns SIGTERM and SIGINT into a request to stop, so that a command finishes its work and chooses its own exit code.
 *
 * <p>The JVM exits with 128 plus the signal once its shutdown hooks return, so the hook halts it before that.
 */
public final class StopSignal {
    public static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);

    /** Returns an exit code. */
    public interface Work {
        int run(StopSignal stop) throws Exception;
    }

    private final CompletableFuture<Void> received = new CompletableFuture<>();

    private StopSignal() {}

    /** Returns the work's exit code. After a signal the process ends with it, or fails once its patience is over. */
    public static int during(Duration patience, Work work) {
        StopSignal signal = new StopSignal();
        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        Thread hook = new Thread(
                () -> {
                    signal.received.complete(null);
                    Runtime.getRuntime()
                            .halt(exitCode.completeOnTimeout(Exit.FAILED, patience.toMillis(), TimeUnit.MILLISECONDS)
                                    .join());
                },
                "sluice-stop");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            exitCode.complete(work.run(signal));
        } catch (Exception e) {
            exitCode.complete(FailureReporter.report(e));
        } finally {
            exitCode.complete(Exit.FAILED);
        }
        try {
            Runtime.getRuntime().removeShutdownHook(hook); // the process may go on, and end with another code
        } catch (IllegalStateException signalled) {
            // The hook is running, and ends the process with this code.
        }
        return exitCode.join();
    }

    public boolean isReceived() {
        return received.isDone();
    }

    public void awaitOr(CompletableFuture<?> other) {
        CompletableFuture.anyOf(received, other).join();
    }
}
