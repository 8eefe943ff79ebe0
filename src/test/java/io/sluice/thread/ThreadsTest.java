package io.sluice.thread;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    private final AtomicBoolean finished = new AtomicBoolean();

    @Test
    void aJobThatEndsInTimeIsNotInterrupted() {
        Runnable job = () -> finished.set(!Thread.currentThread().isInterrupted());

        assertThat(Threads.runWithin("job", job, 60_000)).isTrue();
        assertThat(finished).isTrue();
    }

    @Test
    void aJobThatHangsIsInterruptedAndGetsToFinish() {
        Runnable job = () -> {
            Threads.join(Thread.currentThread());
            finished.set(true);
        };

        assertThat(Threads.runWithin("job", job, 2000)).isFalse();
        assertThat(finished).isTrue();
    }

    @Test
    void aJobThatIgnoresTheInterruptIsLeftBehind() {
        CompletableFuture<Void> never = new CompletableFuture<>();

        assertThat(Threads.runWithin("job", never::join, 20)).isFalse();

        never.complete(null);
    }
}
