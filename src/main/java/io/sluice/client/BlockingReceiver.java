package io.sluice.client;

import io.sluice.client.internal.consume.InboxPoller;
import io.sluice.client.internal.loop.Callers;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A member of a group for scripts and tests, which blocks until a message comes.
 *
 * <pre>{@code
 * try (BlockingReceiver orders = client.consumer("billing").subscribe("orders").openReceiver()) {
 *     Delivery delivery = orders.receive(Duration.ofSeconds(5)).orElseThrow();
 *     System.out.println(delivery.bodyText());
 *     delivery.ack().await().indefinitely();
 * }
 * }</pre>
 */
public final class BlockingReceiver implements AutoCloseable {
    private final InboxPoller poller;

    BlockingReceiver(InboxPoller poller) {
        this.poller = poller;
    }

    /**
     * The next message, or nothing if none comes in time. An interrupt ends the wait too, and stays set.
     *
     * @throws io.sluice.model.SluiceException if this or its client has been closed, or a server refused the
     *     subscription
     * @throws IllegalStateException on an event loop
     */
    public Optional<Delivery> receive(Duration timeout) {
        Callers.checkMayBlock("receive()", "deliveries()");
        try {
            return Optional.ofNullable(poller.receive(Math.max(0, TimeUnit.NANOSECONDS.convert(timeout))))
                    .map(DeliveryView::new);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    /**
     * Commits what has been acknowledged, and leaves the group. It waits up to 3 s for the brokers to confirm that, and
     * on an event loop not at all.
     */
    @Override
    public void close() {
        Future<Void> left = poller.close();
        if (Callers.mayBlock()) {
            left.toCompletionStage().toCompletableFuture().join();
        }
    }
}
