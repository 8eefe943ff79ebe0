package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Backoff;
import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.Text;
import io.sluice.thread.LogThrottle;
import io.sluice.wire.call.QueueGrant;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a member subscribed on one broker, through lost connections and changes of master. */
final class BrokerFeed {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerFeed.class);

    /** A session this old has had the queues that it is going to get back, and counts as having worked. */
    private static final long SETTLED_AFTER_MS = 20_000;

    private final Loop loop;
    private final ConsumerMember member;
    private final String broker;
    private final long topicId;
    private final StartAt start;
    private final LeaseFetcher leaseFetcher;
    private final Backoff backoff = new Backoff();
    private final LogThrottle warning = new LogThrottle();

    /** The queues of lost sessions, in case they are granted again. */
    private final Map<Integer, OwnedQueue> interrupted = new HashMap<>();

    private volatile Set<Integer> paused = Set.of();
    private boolean hasTried;
    private @Nullable Address master;
    private @Nullable SubscriptionSession session;
    private @Nullable Address subscribedAt;

    private @Nullable SluiceException endedBy;
    private boolean waiting;
    private boolean left;

    BrokerFeed(Loop loop, ConsumerMember member, Inbox inbox, String broker, long topicId, StartAt start) {
        this.loop = loop;
        this.member = member;
        this.broker = broker;
        this.topicId = topicId;
        this.start = start;
        this.leaseFetcher = new LeaseFetcher(loop, this, inbox, broker, topicId);
    }

    /** A session with a broker that the route calls offline is kept: if the broker is gone, the session will notice. */
    void moveTo(@Nullable Address address) {
        master = address;
        if (session != null && address != null && !address.equals(subscribedAt)) {
            session.abandon(ErrorCode.UNAVAILABLE.exception("It has moved to " + address + "."));
        }
        subscribe();
    }

    OwnedQueue own(QueueGrant grant) {
        return new OwnedQueue(this, broker, grant, interrupted.remove(grant.queue()));
    }

    void pause(Set<Integer> queues) {
        paused = queues;
    }

    /** From any thread. */
    boolean isPaused(int queue) {
        return !paused.isEmpty() && paused.contains(queue);
    }

    @Nullable
    SubscriptionSession session() {
        return session;
    }

    LeaseFetcher leaseFetcher() {
        return leaseFetcher;
    }

    void onSubscribed(SubscriptionSession subscribed) {
        endedBy = null;
        member.onSubscribed();
        loop.after(SETTLED_AFTER_MS, () -> {
            if (session == subscribed) {
                backoff.reset();
                forgetInterrupted();
            }
        });
    }

    void onEnded(SluiceException cause, Collection<OwnedQueue> queues) {
        session = null;
        endedBy = cause;
        queues.forEach(queue -> interrupted.put(queue.number, queue));
        if (cause.code() == ErrorCode.NO_SUCH_TOPIC) {
            forgetInterrupted();
        }
        if (member.hasSubscribed() || mayPass(cause.code())) {
            warn("will subscribe again", cause);
            retryLater();
        } else {
            member.fail(cause);
        }
    }

    /** A topic that does not exist is no problem: its first send will create it. */
    Stream<String> problem() {
        return endedBy == null || endedBy.code() == ErrorCode.NO_SUCH_TOPIC
                ? Stream.empty()
                : Stream.of("%s is not subscribed on %s. %s".formatted(member, broker, endedBy.getMessage()));
    }

    void commitInBackground() {
        if (session != null) {
            session.commitInBackground();
        }
    }

    void drain() {
        if (session != null) {
            session.drain();
        }
    }

    boolean awaitsAnswers() {
        return session != null && (session.awaitsAnswers() || leaseFetcher.awaitsAnswers());
    }

    Future<Void> leave() {
        left = true;
        forgetInterrupted();
        Future<?> answers = leaseFetcher.leave();
        SubscriptionSession last = session;
        session = null;
        return last == null ? Future.succeededFuture() : last.leave(answers);
    }

    void warn(String what, Throwable cause) {
        if (warning.allows()) {
            LOG.warn("{} {} on {}. {}", member, what, broker, Text.escape(String.valueOf(cause.getMessage())));
        }
    }

    private void subscribe() {
        if (left || session != null) {
            return;
        }
        boolean isLate = hasTried;
        hasTried = true;
        if (master == null) {
            retryLater();
            return;
        }
        SubscriptionSession next = member.newSession(this, master);
        session = next;
        subscribedAt = master;
        next.start(id -> member.request(id, topicId, start, isLate));
    }

    private void retryLater() {
        if (!waiting) {
            waiting = true;
            loop.after(backoff.nextMs(), () -> {
                waiting = false;
                if (!left && session == null) {
                    member.refreshRoute();
                    subscribe();
                }
            });
        }
    }

    private void forgetInterrupted() {
        interrupted.values().forEach(queue -> queue.progress.stop());
        interrupted.clear();
    }

    private static boolean mayPass(ErrorCode code) {
        return code.isTemporary() || code == ErrorCode.NO_SUCH_TOPIC || code == ErrorCode.NOT_READABLE;
    }
}
