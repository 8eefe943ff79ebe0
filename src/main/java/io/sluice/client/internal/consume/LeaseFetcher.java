package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.ErrorCode;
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

/** Receives and settles a share consumer's message leases on one broker, through lost connections. */
final class LeaseFetcher {
    private static final long WAIT_MS = 5000;
    private static final long RETRY_AFTER_MS = 250;

    final String broker;
    private final Loop loop;
    private final BrokerFeed feed;
    private final Inbox inbox;
    private final long topicId;
    private final AtomicInteger unanswered = new AtomicInteger();
    private final Map<Settlement.Answer, List<LeasedDelivery>> unsent = new HashMap<>();
    private final Set<Future<?>> inFlight = new HashSet<>();
    private boolean shared;
    private boolean keepsOrder;
    private boolean left;

    /** Whether it is waiting for messages, waiting for its turn, or receiving. */
    private boolean running;

    LeaseFetcher(Loop loop, BrokerFeed feed, Inbox inbox, String broker, long topicId) {
        this.loop = loop;
        this.feed = feed;
        this.inbox = inbox;
        this.broker = broker;
        this.topicId = topicId;
    }

    void onConfig(ConfigPush push) {
        shared = push.shared();
        keepsOrder = push.settings().order() != null;
        if (!running) {
            running = true;
            await();
        }
    }

    /** For the {@link PrefetchBuffer}, once this has offered itself. */
    Future<?> receive(int count) {
        long leaseMs = inbox.spec().settings().leaseMs();
        SubscriptionSession session = session();
        if (session == null) {
            return Future.succeededFuture();
        }
        return session.receive(count, 0, leaseMs, lease -> LeasedDelivery.of(inbox, this, lease))
                .andThen((leased, failure) -> {
                    if (failure != null) {
                        retryLater(failure);
                    } else if (leased.isEmpty()) {
                        await();
                    } else {
                        inbox.prefetched().add(leased);
                        inbox.prefetched().offer(this);
                    }
                });
    }

    /** From any thread. */
    void onEmitted() {
        unanswered.incrementAndGet();
    }

    /** From any thread, for a message that was emitted. */
    void answer(LeasedDelivery message, Settlement.Answer answer) {
        loop.execute(() -> {
            unanswered.decrementAndGet();
            sendSoon(message, answer);
        });
    }

    void giveBack(LeasedDelivery message) {
        sendSoon(message, Settlement.Answer.GIVE_BACK);
    }

    boolean awaitsAnswers() {
        return unanswered.get() > 0;
    }

    Future<Settlement.Result> settle(List<LeasedDelivery> messages, Settlement.Answer answer) {
        SubscriptionSession session = feed.session();
        List<Long> leaseIds = messages.stream().map(message -> message.leaseId).toList();
        return session == null
                ? Future.failedFuture(ErrorCode.UNAVAILABLE.exception("There is no connection to " + broker + "."))
                : session.settle(new Settlement(inbox.spec().group(), topicId, leaseIds, answer));
    }

    /**
     * Releases the messages that the application has not seen. Completes once the broker has answered every request.
     */
    Future<?> leave() {
        shared = false;
        left = true;
        inbox.prefetched().giveBack(message -> message.source == this);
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
            session.receive(0, WAIT_MS, 0, lease -> lease)
                    .onComplete(ready -> inbox.prefetched().offer(this), this::retryLater);
        }
    }

    /** Null if it should receive nothing until the next config push. */
    private @Nullable SubscriptionSession session() {
        boolean losesOrder = shared && inbox.config().isOrdered() && !keepsOrder;
        if (losesOrder) {
            feed.warn(
                    "receives no messages",
                    new IllegalStateException(
                            "It asks for order, which a shared group keeps only under the setting 'order'."));
        }
        SubscriptionSession session = shared && !losesOrder && !inbox.hasEnded() ? feed.session() : null;
        running = session != null;
        return session;
    }

    private void retryLater(Throwable failure) {
        if (shared) {
            feed.warn("could not receive messages", failure);
        }
        loop.after(RETRY_AFTER_MS, this::await);
    }

    /** Answers that come in one turn go in one request. */
    private void sendSoon(LeasedDelivery message, Settlement.Answer answer) {
        if (unsent.isEmpty()) {
            loop.defer(this::send);
        }
        unsent.computeIfAbsent(answer, first -> new ArrayList<>()).add(message);
    }

    private void send() {
        Map<Settlement.Answer, List<LeasedDelivery>> due = Map.copyOf(unsent);
        unsent.clear();
        due.forEach((answer, messages) -> {
            Future<?> settled = settle(messages, answer)
                    .onComplete(
                            result -> warnOfLapses(result, answer),
                            failure -> loop.after(RETRY_AFTER_MS, () -> sendAgain(messages, answer)));
            inFlight.add(settled);
            settled.onComplete(done -> inFlight.remove(settled));
        });
    }

    private void sendAgain(List<LeasedDelivery> messages, Settlement.Answer answer) {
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
