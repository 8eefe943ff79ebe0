package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.Subscriptions;
import io.smallrye.mutiny.helpers.queues.Queues;
import io.smallrye.mutiny.subscription.ContextSupport;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import io.vertx.core.Context;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends a stream of messages, and emits their receipts in the same order. It takes messages only while those whose
 * receipts have not been emitted fit in the producer's buffer. It works on its subscriber's context.
 */
public final class SendStream implements MultiSubscriber<Message>, ContextSupport, Flow.Subscription {
    /** Their sizes are not known before they come, so this many may exceed the buffer. */
    private static final int MAX_REQUESTED = 256;

    /** More would not make larger batches, and would only wait. */
    private static final int MAX_IN_FLIGHT = 1 << 16;

    private record Arrival(long sizeBytes, Uni<Receipt> sending) {}

    private final class Send implements UniSubscriber<Receipt> {
        final long sizeBytes;

        @Nullable
        Receipt receipt;

        @Nullable
        Throwable failure;

        Send(long sizeBytes) {
            this.sizeBytes = sizeBytes;
        }

        @Override
        public io.smallrye.mutiny.Context context() {
            return subscriberContext;
        }

        @Override
        public void onSubscribe(UniSubscription subscription) {
            // A send cannot be withdrawn.
        }

        @Override
        public void onItem(Receipt stored) {
            receipt = stored;
            signal();
        }

        @Override
        public void onFailure(Throwable cause) {
            failure = cause;
            signal();
        }
    }

    private final Loop loop;
    private final @Nullable Context context;
    private final long bufferBytes;
    private final Function<Message, Uni<Receipt>> send;
    private final MultiSubscriber<? super Receipt> subscriber;
    private final io.smallrye.mutiny.Context subscriberContext;
    private final Queue<Arrival> arrived = Queues.createMpscQueue();
    private final Queue<Send> sends = new ArrayDeque<>();
    private final AtomicLong demand = new AtomicLong();

    /** Whoever raises this from 0 starts a drain, which runs until it has seen them all. */
    private final AtomicInteger signals = new AtomicInteger();

    private volatile Flow.Subscription source = Subscriptions.empty();
    private volatile @Nullable Throwable sourceFailure;
    private volatile boolean sourceEnded;
    private volatile boolean done;
    private int requested;
    private long sizeBytes;

    public SendStream(
            Loop loop,
            long bufferBytes,
            Function<Message, Uni<Receipt>> send,
            MultiSubscriber<? super Receipt> subscriber) {
        this.loop = loop;
        this.context = loop.callerContext();
        this.bufferBytes = bufferBytes;
        this.send = send;
        this.subscriber = subscriber;
        this.subscriberContext =
                subscriber instanceof ContextSupport own ? own.context() : io.smallrye.mutiny.Context.empty();
    }

    @Override
    public io.smallrye.mutiny.Context context() {
        return subscriberContext;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        source = subscription;
        subscriber.onSubscribe(this);
    }

    /** The send is made here, where the message's trace is current. It is subscribed to when there is room. */
    @Override
    public void onItem(Message message) {
        Uni<Receipt> sending;
        try {
            sending = send.apply(message);
        } catch (RuntimeException refused) {
            sending = Uni.createFrom().failure(refused);
        }
        arrived.add(new Arrival(PendingSend.sizeOf(message), sending));
        signal();
    }

    @Override
    public void onFailure(Throwable failure) {
        sourceFailure = failure;
        onCompletion();
    }

    @Override
    public void onCompletion() {
        sourceEnded = true;
        signal();
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            Subscriptions.add(demand, count);
            signal();
        } else {
            source.cancel();
            onFailure(Subscriptions.getInvalidRequestException());
        }
    }

    @Override
    public void cancel() {
        done = true;
        source.cancel();
    }

    private void signal() {
        if (signals.getAndIncrement() == 0) {
            loop.executeOn(context, this::drain);
        }
    }

    private void drain() {
        for (int seen = signals.get(); seen != 0; seen = signals.addAndGet(-seen)) {
            try {
                emit();
                take();
            } catch (RuntimeException e) {
                fail(e);
            }
        }
    }

    private void emit() {
        for (Send first = sends.peek(); first != null && !done; first = sends.peek()) {
            if (first.failure != null) {
                fail(first.failure);
            } else if (first.receipt == null || demand.get() == 0) {
                return;
            } else {
                sizeBytes -= sends.remove().sizeBytes;
                Subscriptions.produced(demand, 1);
                subscriber.onItem(first.receipt);
            }
        }
    }

    private void take() {
        boolean hasEnded = sourceEnded; // first, so that no message can come after the queue is found empty
        for (Arrival next = arrived.peek(); next != null && !done; next = arrived.peek()) {
            long bytes = next.sizeBytes();
            if (!sends.isEmpty() && (sizeBytes + bytes > bufferBytes || sends.size() >= MAX_IN_FLIGHT)) {
                return;
            }
            Uni<Receipt> sending = arrived.remove().sending();
            Send one = new Send(bytes);
            requested--;
            sizeBytes += bytes;
            sends.add(one);
            sending.subscribe().withSubscriber(one);
        }
        if (done) {
            return;
        }
        if (hasEnded && sends.isEmpty()) {
            end();
        } else if (!hasEnded && requested <= MAX_REQUESTED / 2) {
            int more = MAX_REQUESTED - requested;
            requested = MAX_REQUESTED;
            source.request(more);
        }
    }

    private void end() {
        done = true;
        Throwable failure = sourceFailure;
        if (failure == null) {
            subscriber.onCompletion();
        } else {
            subscriber.onFailure(failure);
        }
    }

    private void fail(Throwable failure) {
        if (done) {
            Callers.report(failure);
        } else {
            cancel();
            subscriber.onFailure(failure);
        }
    }
}
