package io.sluice.churn;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.protocol.remoting.RemotingClients;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Sends a steady trickle of {@link Note}s to every queue. */
final class Feeder implements AutoCloseable {
    private final SluiceClient client;
    private final int queues;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
    private final AtomicInteger rounds = new AtomicInteger();

    Feeder(String namesrv, int queues) {
        this.client = SluiceClient.create(namesrv);
        this.queues = queues;
        clock.scheduleWithFixedDelay(this::sendRound, 0, 80, TimeUnit.MILLISECONDS);
    }

    /** Each queue has been sent the numbers below this, or is about to be. */
    int rounds() {
        return rounds.get();
    }

    List<Note> notes(int fromRound, int toRound) {
        return IntStream.range(fromRound * queues, toRound * queues)
                .mapToObj(index -> new Note(index % queues, index / queues))
                .toList();
    }

    void awaitRounds(int more) {
        int target = rounds() + more;
        RemotingClients.soon().until(() -> rounds() >= target);
    }

    /** Throws if a send has failed. */
    void finish() throws InterruptedException {
        clock.shutdown();
        assertThat(clock.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        receipts.forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        clock.shutdownNow();
        client.close();
    }

    private void sendRound() {
        int round = rounds.getAndIncrement();
        for (Note note : notes(round, round + 1)) {
            Message message = Message.to(Application.TOPIC).queue(note.queue()).body(note.toString());
            receipts.add(client.producer().send(message).subscribeAsCompletionStage());
        }
    }
}
