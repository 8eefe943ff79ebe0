package io.sluice.client;

import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.produce.Dispatcher;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;
import java.util.Objects;
import java.util.concurrent.ExecutionException;

/**
 * Sends messages, to any topic. It retries by itself, without storing a message twice. Sends that one thread subscribes
 * to are stored in that order within each queue, so there is no need to wait for one before the next.
 *
 * <pre>{@code
 * Multi<Receipt> receipts = messages.onItem().transformToUni(producer::send).merge(1_000);
 * }</pre>
 */
public final class SluiceProducer {
    private final Dispatcher dispatcher;

    SluiceProducer(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    /**
     * Sends the message once for each subscription, creating its topic if need be and if the brokers allow it. It fails
     * only with a {@link SendFailure}, which says whether the message may have been stored. Cancelling does not call
     * the message back.
     */
    @CheckReturnValue
    public Uni<Receipt> send(Message message) {
        return dispatcher.send(Objects.requireNonNull(message, "message"), true);
    }

    /**
     * Sends the message and blocks until it is stored, for scripts and tests.
     *
     * @throws SendFailure also if the thread is interrupted, with the outcome unknown and the interrupt still set
     * @throws IllegalStateException on an event loop
     */
    public Receipt sendAndAwait(Message message) {
        Callers.checkMayBlock("sendAndAwait()", "send()");
        try {
            return dispatcher
                    .send(Objects.requireNonNull(message, "message"), false)
                    .subscribeAsCompletionStage()
                    .get();
        } catch (ExecutionException e) {
            throw SluiceException.from(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SendFailure.unknown(ErrorCode.TIMED_OUT, "The thread was interrupted while it waited for the send.");
        }
    }
}
