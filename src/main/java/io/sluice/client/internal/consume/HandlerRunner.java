package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Text;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls a handler with an inbox's messages, within the subscription's config. Its state belongs to the client's loop.
 */
public final class HandlerRunner {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerRunner.class);
    private static final long CHECK_TIMEOUTS_EVERY_MS = 25;

    /** After this long it lets its event loop serve sockets and timers, heartbeats among them. */
    private static final long SLICE_MS = 50;

    /** One way of calling an application. */
    public interface Handler {
        /**
         * Begins a call, and returns what stops it. {@code done} must be told once, on any thread, with null or the
         * failure, when the call is over; also after it has been stopped.
         */
        Runnable begin(List<DeliveryAttempt> deliveries, Consumer<@Nullable Throwable> done);
    }

    private static final class Call {
        final List<DeliveryAttempt> deliveries = new ArrayList<>();
        final long beganAtMs = MonotonicClock.nowMs();
        Runnable stop = () -> {};
        boolean timedOut;
    }

    private final Loop loop;
    private final Inbox inbox;
    private final ConsumerMember member;
    private final Handler handler;
    private final boolean takesBatches;
    private final Set<Call> running = new LinkedHashSet<>();
    private final AtomicBoolean signalled = new AtomicBoolean();
    private final Promise<Void> ended = Promise.promise();
    private long busySinceMs = -1;
    private boolean resting;
    private boolean watching;
    private boolean leaving;

    public HandlerRunner(ConsumerMembers members, SubscriptionSpec spec, Handler handler, boolean takesBatches) {
        this.loop = members.loop();
        this.handler = handler;
        this.takesBatches = takesBatches;
        this.inbox = new Inbox(loop, spec, this::signal);
        this.member = members.newMember(inbox, true, this::isBusy);
        loop.execute(member::join);
    }

    /** From any thread. */
    public void stop() {
        inbox.endAndSignal(null);
    }

    /** Whether the calling thread is in one of its calls. */
    public boolean isCalling() {
        return inbox.equals(Handlers.calling());
    }

    /** Completes once it has left its group, or fails if a server refused it. */
    public Future<Void> ended() {
        return ended.future();
    }

    /** A call counts although it has answered its messages, or their connection is gone. */
    private boolean isBusy() {
        return running.stream().anyMatch(call -> !call.timedOut);
    }

    private void signal() {
        if (!signalled.getAndSet(true)) {
            loop.execute(this::pump);
        }
    }

    private void pump() {
        signalled.set(false);
        boolean more = true;
        while (more && !resting && running.size() < inbox.config().concurrency()) {
            more = beginCall();
            busySinceMs = !more ? -1 : busySinceMs < 0 ? MonotonicClock.nowMs() : busySinceMs;
            if (more && MonotonicClock.nowMs() - busySinceMs > SLICE_MS) {
                rest();
            }
        }
        if (inbox.hasEnded() && !leaving) {
            leave();
        }
    }

    private boolean beginCall() {
        Call call = new Call();
        int limit = takesBatches ? inbox.config().consumeBatch() : 1;
        for (DeliveryAttempt next; call.deliveries.size() < limit && (next = inbox.poll(call)) != null; ) {
            call.deliveries.add(next);
        }
        if (call.deliveries.isEmpty()) {
            inbox.want((inbox.config().concurrency() - running.size()) * limit);
            return false;
        }
        running.add(call);
        call.stop = handler.begin(call.deliveries, failure -> loop.execute(() -> finish(call, failure)));
        if (!watching) {
            watchTimeouts();
        }
        return true;
    }

    /** What the handler has answered by itself stays as it is. */
    private void finish(Call call, @Nullable Throwable failure) {
        answer(call, failure);
        running.remove(call);
        signal();
    }

    private static void answer(Call call, @Nullable Throwable failure) {
        call.deliveries.forEach(delivery -> delivery.answer(failure));
    }

    /** A call that does not stop keeps its place among those running, so that threads cannot pile up. */
    private void watchTimeouts() {
        long timeoutMs = inbox.config().timeoutMs();
        for (Call call : timeoutMs == 0 ? List.<Call>of() : List.copyOf(running)) {
            if (!call.timedOut && MonotonicClock.nowMs() - call.beganAtMs >= timeoutMs) {
                call.timedOut = true;
                answer(call, new TimeoutException("The handler took over " + timeoutMs + " ms."));
                call.stop.run();
            }
        }
        if (inbox.config().shared()) {
            running.forEach(HandlerRunner::renewLeases);
        }
        watching = !running.isEmpty();
        if (watching) {
            loop.after(CHECK_TIMEOUTS_EVERY_MS, this::watchTimeouts);
        }
    }

    private static void renewLeases(Call call) {
        for (DeliveryAttempt delivery : call.deliveries) {
            if (delivery instanceof LeasedDelivery leased) {
                leased.renewIfDue();
            }
        }
    }

    /** Pauses with a timer, because an event loop runs its queued tasks before it reads its sockets. */
    private void rest() {
        resting = true;
        loop.after(1, () -> {
            resting = false;
            busySinceMs = -1;
            signal();
        });
    }

    private void leave() {
        leaving = true;
        Throwable failure = inbox.failure();
        if (failure != null) {
            LOG.error("{} has stopped. {}", inbox.spec(), Text.escape(String.valueOf(failure.getMessage())));
        }
        member.leave().onComplete(left -> {
            running.forEach(call -> call.stop.run());
            ended.complete(null, failure);
        });
    }
}
