package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The leased messages that one subscriber has not polled yet. A lease runs while its message waits here, so brokers are
 * asked one at a time, and only for the subscriber's current demand.
 */
final class PrefetchBuffer {
    /** After this long, a broker that has not answered no longer keeps the others from being asked. */
    private static final long TURN_MS = 500;

    private static final long SWEEP_EVERY_MS = 100;

    private final Loop loop;
    private final Runnable onChange;
    private final Queue<LeasedDelivery> messages = new ConcurrentLinkedQueue<>();
    private final AtomicInteger demand = new AtomicInteger();

    /** The brokers that may have messages. This and the rest belong to the loop. */
    private final Queue<LeaseFetcher> ready = new ArrayDeque<>();

    private final Deferred nextSweep;
    private boolean asking;

    PrefetchBuffer(Loop loop, Runnable onChange) {
        this.loop = loop;
        this.onChange = onChange;
        this.nextSweep = new Deferred(loop, SWEEP_EVERY_MS, this::sweep);
    }

    /** For the poller, which found nothing and has demand for this many. */
    void want(int count) {
        demand.set(count);
        loop.execute(this::ask);
    }

    /** For the poller. It takes a message and lowers the demand in one step, as {@link #unmetDemand} needs. */
    synchronized @Nullable LeasedDelivery poll() {
        LeasedDelivery next = messages.poll();
        while (next != null && next.hasLapsed()) {
            next = messages.poll();
        }
        if (next != null) {
            demand.decrementAndGet();
            next.source.onEmitted();
        }
        return next;
    }

    void offer(LeaseFetcher broker) {
        ready.add(broker);
        ask();
    }

    void add(List<LeasedDelivery> leased) {
        messages.addAll(leased);
        onChange.run();
        sweepLater();
    }

    /** Releases these leases, so that other members can receive the messages. */
    void giveBack(Predicate<LeasedDelivery> unwanted) {
        for (LeasedDelivery message : List.copyOf(messages)) {
            if (unwanted.test(message) && messages.remove(message)) {
                demand.set(0);
                message.source.giveBack(message);
                onChange.run();
            }
        }
    }

    /** Between the poller's two steps this would be one too high, and lease a message that nobody has asked for. */
    private synchronized int unmetDemand() {
        return demand.get() - messages.size();
    }

    private void ask() {
        int count = unmetDemand();
        if (asking || count <= 0 || ready.isEmpty()) {
            return;
        }
        asking = true;
        Promise<Void> turn = Promise.promise();
        turn.future().onComplete(over -> {
            asking = false;
            ask();
        });
        loop.after(TURN_MS, turn::tryComplete);
        ready.remove().receive(count).onComplete(done -> turn.tryComplete());
    }

    /** A subscriber that has stopped polling must not cost its messages an attempt. */
    private void sweep() {
        giveBack(LeasedDelivery::isHalfOver);
        sweepLater();
    }

    private void sweepLater() {
        if (!messages.isEmpty()) {
            nextSweep.request();
        }
    }
}
