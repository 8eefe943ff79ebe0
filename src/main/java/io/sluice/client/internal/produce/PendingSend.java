package io.sluice.client.internal.produce;

import io.netty.buffer.ByteBufUtil;
import io.sluice.client.internal.loop.Callers;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.wire.call.Produce;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import io.vertx.core.Context;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One message on its way. It is also its own subscription and its own task, to save two objects a message. */
final class PendingSend implements UniSubscription, Runnable {
    /** About what a send takes on the heap, and more than its id and numbers take in a batch. */
    private static final int OVERHEAD_BYTES = 200;

    private static final int PROPERTY_OVERHEAD_BYTES = 8;

    final Message message;
    final long sizeBytes;
    final @Nullable Context context;

    String id = "";
    long serial;
    long bornTimeMs;
    long deadlineMs;

    /** Its neighbours in the {@link Backlog}. */
    @Nullable
    PendingSend older;

    @Nullable
    PendingSend newer;

    /** Null until it fits in the buffer. */
    @Nullable
    SendHolder holder;

    @Nullable
    ProducerBatch batch;

    /** How it fails unless its topic's route turns out to have changed. */
    @Nullable
    SendFailure refusal;

    /** Set once a batch with it was refused for something that may have been another message's fault. */
    boolean alone;

    boolean wasSent;

    /** A finished send may linger in a queue, and is skipped there. */
    boolean finished;

    private final Dispatcher dispatcher;
    private final UniSubscriber<? super Receipt> subscriber;
    private volatile boolean cancelled;

    PendingSend(
            Dispatcher dispatcher,
            Message message,
            UniSubscriber<? super Receipt> subscriber,
            @Nullable Context context) {
        this.dispatcher = dispatcher;
        this.message = message;
        this.subscriber = subscriber;
        this.context = context;
        this.sizeBytes = sizeOf(message);
    }

    @Override
    public void run() {
        dispatcher.onArrival(this);
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    /** Whether any broker will do. */
    boolean isFree() {
        return WritableQueues.keyOf(message) == null && message.queue() == Message.ANY_QUEUE;
    }

    /** As in {@link Produce.Item}. */
    long dueMs() {
        return Produce.Item.dueMsOf(message);
    }

    boolean mayBeStored() {
        return batch != null && batch.mayBeStored();
    }

    void signal(Receipt receipt) {
        try {
            if (!cancelled) {
                subscriber.onItem(receipt);
            }
        } catch (RuntimeException | Error e) {
            Callers.report(e);
        }
    }

    void signal(SendFailure failure) {
        Callers.runOn(context, () -> {
            if (!cancelled) {
                subscriber.onFailure(failure);
            }
        });
    }

    static long sizeOf(Message message) {
        long bytes = (long) OVERHEAD_BYTES + message.body().length + sizeOf(message.key()) + sizeOf(message.tag());
        if (!message.properties().isEmpty()) {
            for (Map.Entry<String, String> property : message.properties().entrySet()) {
                bytes += PROPERTY_OVERHEAD_BYTES + sizeOf(property.getKey()) + sizeOf(property.getValue());
            }
        }
        return bytes;
    }

    private static long sizeOf(@Nullable String text) {
        return text == null ? 0 : ByteBufUtil.utf8Bytes(text);
    }
}
