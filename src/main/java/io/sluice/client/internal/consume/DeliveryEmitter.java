package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.smallrye.mutiny.helpers.Subscriptions;
import io.vertx.core.Context;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Emits an inbox's messages to a reactive subscriber, within its demand and on its context. */
public final class DeliveryEmitter<T> implements Flow.Subscription {
    /** After this long it lets its event loop serve sockets and timers, heartbeats among them. */
    private static final long SLICE_NS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final int MAX_LEASED_AHEAD = 32;

    private final Loop loop;
    private final @Nullable Context context;
    private final Flow.Subscriber<? super T> subscriber;
    private final Function<DeliveryAttempt, T> view;
    private final Inbox inbox;
    private final ConsumerMember member;
    private final AtomicLong demand = new AtomicLong();

    /** Whoever raises this from 0 starts a drain, which runs until it has seen them all. */
    private final AtomicInteger signals = new AtomicInteger();

    private volatile boolean resting;
    private volatile boolean done;

    public DeliveryEmitter(
            ConsumerMembers members,
            SubscriptionSpec spec,
            Function<DeliveryAttempt, T> view,
            Flow.Subscriber<? super T> subscriber) {
        this.loop = members.loop();
        this.view = view;
        this.context = loop.callerContext();
        this.subscriber = subscriber;
        this.inbox = new Inbox(loop, spec, this::signal);
        this.member = members.newMember(inbox, true, () -> false);
    }

    public void start() {
        subscriber.onSubscribe(this);
        loop.execute(member::join);
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            Subscriptions.add(demand, count);
        } else {
            inbox.end(Subscriptions.getInvalidRequestException());
        }
        signal();
    }

    @Override
    public void cancel() {
        if (!done) {
            done = true;
            inbox.end(null);
            loop.execute(member::cancel);
        }
    }

    private void signal() {
        if (signals.getAndIncrement() == 0) {
            loop.executeOn(context, this::drain);
        }
    }

    private void drain() {
        long restAtNs = System.nanoTime() + SLICE_NS;
        try {
            for (int seen = signals.get(); seen != 0; seen = signals.addAndGet(-seen)) {
                emit(restAtNs);
                if (inbox.hasEnded() && !done) {
                    terminate();
                }
            }
        } catch (RuntimeException | Error e) {
            cancel();
            throw e;
        }
    }

    private void emit(long restAtNs) {
        while (!resting && demand.get() > 0) {
            DeliveryAttempt delivery = inbox.poll();
            if (delivery == null) {
                inbox.want((int) Math.min(demand.get(), MAX_LEASED_AHEAD));
                return;
            }
            Subscriptions.produced(demand, 1);
            delivery.within(() -> subscriber.onNext(view.apply(delivery)));
            if (System.nanoTime() - restAtNs > 0) {
                rest();
            }
        }
    }

    /** Pauses with a timer, because an event loop runs its queued tasks before it reads its sockets. */
    private void rest() {
        resting = true;
        loop.execute(() -> loop.after(1, () -> {
            resting = false;
            signal();
        }));
    }

    private void terminate() {
        done = true;
        loop.execute(member::leave);
        Throwable failure = inbox.failure();
        if (failure == null) {
            subscriber.onComplete();
        } else {
            subscriber.onError(failure);
        }
    }
}
