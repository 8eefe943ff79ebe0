package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.Settlement;
import io.sluice.wire.call.ConfigPush;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A member's leases on one broker, through lost connections: it takes messages, and answers for them. */
final class LeaseFetcher {
    private static final long WAIT_MS = 5000;
    private static final long AFTER_A_FAULT_MS = 250;

    final String broker;
    private final Loop loop;
    private final BrokerFeed feed;
    private final Inbox inbox;
    private final long topicId;
    private final AtomicInteger inHand = new AtomicInteger();
    private final Map<Settlement.Answer, List<Leased>> unsent = new HashMap<>();
    private final Set<Future<?>> inFlight = new HashSet<>();
    private boolean shared;
    private boolean keepsOrder;
    private boolean left;

    /** Whether it is waiting for messages, waiting for its turn, or taking. */
    private boolean running;

    LeaseFetcher(Loop loop, BrokerFeed feed, Inbox inbox, String broker, long topicId) {
        this.loop = loop;
        this.feed = feed;
        this.inbox = inbox;
        this.broker = broker;
        this.topicId = topicId;
    }

    void onConfig(ConfigPush steer) {
        shared = steer.shared();
        keepsOrder = steer.settings().order() != null;
        if (!running) {
            running = true;
            await();
        }
    }

    /** For the {@link PrefetchBuffer}, once this has offered itself. */
    Future<?> take(int count) {
        long leaseMs = inbox.interest().settings().leaseMs();
        SubscriptionSession session = session();
        if (session == null) {
            return Future.succeededFuture();
        }
        return session.take(count, 0, leaseMs, loan -> Leased.of(inbox, this, loan))
                .andThen((lent, failure) -> {
                    if (failure != null) {
                        rest(failure);
                    } else if (lent.isEmpty()) {
                        await();
                    } else {
                        inbox.shelf().add(lent);
                        inbox.shelf().offer(this);
                    }
                });
    }

    /** From any thread. */
    void onEmitted() {
        inHand.incrementAndGet();
    }

    /** From any thread, for a message that was emitted. */
    void answer(Leased message, Settlement.Answer answer) {
        loop.execute(() -> {
            inHand.decrementAndGet();
            sendSoon(message, answer);
        });
    }

    void giveBack(Leased message) {
        sendSoon(message, Settlement.Answer.GIVE_BACK);
    }

    boolean awaitsAnswers() {
        return inHand.get() > 0;
    }

    Future<Settlement.Result> settle(List<Leased> messages, Settlement.Answer answer) {
        SubscriptionSession session = feed.session();
        List<Long> loans = messages.stream().map(message -> message.loan).toList();
        return session == null
                ? Future.failedFuture(
                        new SluiceException(ErrorCode.UNAVAILABLE, "There is no connection to " + broker + "."))
                : session.settle(new Settlement(inbox.interest().group(), topicId, loans, answer));
    }

    /** Gives back what nobody has seen. Completes once the broker has answered all that it was told. */
    Future<?> leave() {
        shared = false;
        left = true;
        inbox.shelf().giveBack(message -> message.source == this);
        send();
        return Future.join(List.copyOf(inFlight));
    }

    /** From any thread. The result comes on the subscriber's context. */
    Uni<Void> onLoop(Supplier<Future<Void>> step) {
        return loop.call(step);
    }

    private void await() {
        SubscriptionSession session = session();
        if (session != null) {
            session.take(0, WAIT_MS, 0, loan -> loan)
                    .onComplete(ready -> inbox.shelf().offer(this), this::rest);
        }
    }

    /** Null if it is to take nothing until it is steered again. */
    private @Nullable SubscriptionSession session() {
        boolean losesOrder = shared && inbox.rules().isOrdered() && !keepsOrder;
        if (losesOrder) {
            feed.warn(
                    "takes no messages",
                    new IllegalStateException(
                            "It asks for order, which a shared group keeps only under the setting 'order'."));
        }
        SubscriptionSession session = shared && !losesOrder && !inbox.hasEnded() ? feed.session() : null;
        running = session != null;
        return session;
    }

    private void rest(Throwable failure) {
        if (shared) {
            feed.warn("could not take messages", failure);
        }
        loop.after(AFTER_A_FAULT_MS, this::await);
    }

    /** Answers that come in one turn go in one request. */
    private void sendSoon(Leased message, Settlement.Answer answer) {
        if (unsent.isEmpty()) {
            loop.defer(this::send);
        }
        unsent.computeIfAbsent(answer, first -> new ArrayList<>()).add(message);
    }

    private void send() {
        Map<Settlement.Answer, List<Leased>> due = Map.copyOf(unsent);
        unsent.clear();
        due.forEach((answer, messages) -> {
            Future<?> settled = settle(messages, answer)
                    .onComplete(
                            result -> warnOfLapses(result, answer),
                            failure -> loop.after(AFTER_A_FAULT_MS, () -> sendAgain(messages, answer)));
            inFlight.add(settled);
            settled.onComplete(done -> inFlight.remove(settled));
        });
    }

    private void sendAgain(List<Leased> messages, Settlement.Answer answer) {
        messages.stream()
                .filter(message -> !left && !message.hasLapsed())
                .forEach(message -> sendSoon(message, answer));
    }

    private void warnOfLapses(Settlement.Result result, Settlement.Answer answer) {
        if (!result.lapsed().isEmpty() && answer.kind() == Settlement.Kind.ACK) {
            feed.warn(
                    "acknowledged too late",
                    new TimeoutException("A lease had lapsed, so its message may come again."));
        }
    }
}
