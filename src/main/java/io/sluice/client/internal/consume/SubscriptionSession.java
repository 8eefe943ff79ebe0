package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Link;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.Settlement;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.ConfigPush;
import io.sluice.wire.call.Credit;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.ReceiveCall;
import io.sluice.wire.call.ReceiveResult;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.call.Unsubscribe;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One subscription on one connection: the queues that it was granted, their commits, and its credit. */
final class SubscriptionSession {

    static final long GRACE_POLL_MS = 10;

    /** How long leaving waits to hear that its commits are stored. A frozen broker would never say. */
    private static final long LEAVE_WITHIN_MS = 3_000;

    private static final Logger LOG = LoggerFactory.getLogger(SubscriptionSession.class);

    private final Loop loop;
    private final BrokerFeed feed;
    private final Inbox inbox;
    private final ConsumerLink connection;
    private final Map<Integer, OwnedQueue> owned = new HashMap<>();
    private final Set<OwnedQueue> revoked = new HashSet<>();
    private final Set<Future<?>> handBacks = new HashSet<>();
    private final AtomicInteger consumedBytes = new AtomicInteger();

    /** Set while the broker knows of this subscription. */
    private @Nullable Link link;

    private Filter filter;
    private int id;
    private boolean committing;
    private boolean accepted;
    private boolean draining;
    private boolean leaving;
    private boolean ended;

    SubscriptionSession(Loop loop, BrokerFeed feed, Inbox inbox, ConsumerLink connection) {
        this.loop = loop;
        this.feed = feed;
        this.inbox = inbox;
        this.connection = connection;
        this.filter = inbox.spec().filter();
    }

    void start(IntFunction<Subscribe> request) {
        id = connection.add(this);
        connection.link().onComplete(open -> subscribe(open, request.apply(id)), this::end);
    }

    void onConfig(ConfigPush push) {
        String tags = push.settings().tags();
        filter = tags == null ? inbox.spec().filter() : Filter.parse(tags);
        feed.pause(Set.copyOf(push.pausedQueues()));
        inbox.onConfig(push);
        feed.leaseFetcher().onConfig(push);
    }

    /** Completes with whether the broker has taken the message, under the grant that the progress has now. */
    Future<Boolean> handBack(QueueProgress progress, long offset, int failures, long retryAfterMs, String error) {
        OwnedQueue queue = queues().filter(each -> each.progress.equals(progress))
                .findAny()
                .orElse(null);
        if (link == null || queue == null) {
            return Future.succeededFuture(false);
        }
        Fail fail = new Fail(id, queue.number, queue.token, offset, failures, retryAfterMs, error);
        Future<Boolean> taken = connection
                .whenAllowed(() -> onLink(to -> to.call(Call.FAIL, fail)))
                .onFailure(cause -> feed.warn("could not hand a failed message back", cause))
                .transform(answer -> Future.succeededFuture(answer.succeeded()));
        handBacks.add(taken);
        return taken.onComplete(done -> handBacks.remove(taken));
    }

    /** As {@link ReceiveCall}. {@code open} must copy what it keeps. */
    <T> Future<List<T>> receive(int limit, long waitMs, long leaseMs, Function<ReceiveResult.Lease, T> open) {
        return onLink(to -> to.call(
                Call.RECEIVE,
                new ReceiveCall(id, limit, Math.min(waitMs, to.timeoutMs() / 2), leaseMs),
                in -> ReceiveResult.read(in).leases().stream().map(open).toList()));
    }

    Future<Settlement.Result> settle(Settlement settlement) {
        return onLink(to -> to.call(Call.SETTLE, settlement, Settlement.Result::read));
    }

    void onGrant(QueueGrant grant) {
        // The broker has stopped waiting for the earlier grant, so there is nothing left to release.
        revoked.removeIf(earlier -> earlier.number == grant.queue());
        OwnedQueue replaced = owned.put(grant.queue(), feed.own(grant));
        if (replaced != null) {
            replaced.progress.stop();
        }
        inbox.recheck();
    }

    void onDeliver(Deliver deliver) {
        OwnedQueue queue = owned.get(deliver.queue());
        if (queue != null && queue.token == deliver.token()) {
            inbox.add(new ReceivedChunk(
                    this, queue, deliver, queue.number == Consumption.RETRY_QUEUE ? Filter.ALL : filter));
        } else {
            returnCredit(deliver.costBytes());
        }
    }

    void onEnded(Ended push) {
        end(new SluiceException(push.code(), push.reason()));
    }

    void onRevoke(Revoke revoke) {
        OwnedQueue queue = owned.get(revoke.queue());
        if (queue != null && queue.token == revoke.token()) {
            queue.progress.stop();
            owned.remove(queue.number);
            revoked.add(queue);
            inbox.recheck();
            releaseWhenAnswered(queue, MonotonicClock.nowMs() + inbox.spec().rebalanceWaitMs());
        }
    }

    /** From any thread. Credit goes back a quarter at a time, so the broker has the rest to go on with. */
    void returnCredit(int bytes) {
        if (consumedBytes.addAndGet(bytes) >= inbox.spec().settings().creditBytes() / 4) {
            int due = consumedBytes.getAndSet(0);
            loop.execute(() -> {
                if (link != null && due > 0) {
                    link.tell(Call.CREDIT, new Credit(id, due));
                }
            });
        }
    }

    void commitInBackground() {
        if (link == null || committing || leaving) {
            return;
        }
        owned.values().stream().filter(OwnedQueue::checkStuck).forEach(this::warnOfStuck);
        List<OwnedQueue> moved =
                owned.values().stream().filter(OwnedQueue::hasUncommitted).toList();
        committing = true;
        commit(link, moved, false).onComplete(answer -> committing = false);
    }

    /** Has its queues revoked, so that each passes on once it is answered. A broker that refuses keeps them here. */
    void drain() {
        if (link != null && accepted && !draining) {
            draining = true;
            link.call(Call.DRAIN, new Unsubscribe(id));
        }
    }

    boolean awaitsAnswers() {
        return queues().anyMatch(queue -> queue.progress.awaitsAnswers());
    }

    /** Commits, unsubscribes, and waits for {@code answers}. It never fails: at worst messages are delivered again. */
    Future<Void> leave(Future<?> answers) {
        leaving = true;
        queues().forEach(queue -> queue.progress.stop());
        Promise<Void> over = Promise.promise();
        if (link != null && !handBacks.isEmpty()) {
            commit(link, List.copyOf(owned.values()), false); // in case the broker does not take them in time
        }
        // A message that is handed back and not committed would be delivered twice.
        Future.join(List.copyOf(handBacks))
                .transform(done -> Future.join(answers, unsubscribe()))
                .onComplete(all -> over.tryComplete());
        loop.after(LEAVE_WITHIN_MS, over::tryComplete);
        return over.future().andThen(done -> close());
    }

    /** Ends as if the connection had been lost, so that the next session goes on from what the subscriber has had. */
    void abandon(SluiceException why) {
        unsubscribe();
        end(why);
    }

    /** The broker refused or ended the subscription, or the connection is gone. */
    void end(Throwable cause) {
        if (!ended) {
            close();
            owned.values().forEach(queue -> inbox.interrupt(queue.progress));
            if (!leaving) {
                feed.onEnded(SluiceException.from(cause), owned.values());
            }
        }
    }

    private <T> Future<T> onLink(Function<Link, Future<T>> call) {
        return link == null
                ? Future.failedFuture(ErrorCode.UNAVAILABLE.exception("It is not connected."))
                : call.apply(link);
    }

    private void subscribe(Link open, Subscribe request) {
        if (!ended) {
            link = open;
            open.call(Call.SUBSCRIBE, request)
                    .onComplete(
                            answer -> {
                                accepted = true;
                                feed.onSubscribed(this);
                            },
                            this::end);
        }
    }

    private Future<?> unsubscribe() {
        if (link == null) {
            return Future.succeededFuture();
        }
        Future<Void> committed = commit(link, List.copyOf(owned.values()), false);
        Future<Void> released = commit(link, List.copyOf(revoked), true);
        return Future.join(committed, released, link.call(Call.UNSUBSCRIBE, new Unsubscribe(id)));
    }

    private void close() {
        if (!ended) {
            ended = true;
            link = null;
            inbox.discard(this);
            connection.remove(id);
        }
    }

    private void releaseWhenAnswered(OwnedQueue queue, long deadlineMs) {
        if (link == null || leaving || !revoked.contains(queue)) {
            return;
        }
        if (queue.progress.awaitsAnswers() && MonotonicClock.nowMs() < deadlineMs) {
            loop.after(GRACE_POLL_MS, () -> releaseWhenAnswered(queue, deadlineMs));
        } else {
            revoked.remove(queue);
            commit(link, List.of(queue), true);
        }
    }

    private Future<Void> commit(Link open, Collection<OwnedQueue> queues, boolean release) {
        if (queues.isEmpty()) {
            return Future.succeededFuture();
        }
        Map<OwnedQueue, QueueCommit> positions = new HashMap<>();
        queues.forEach(queue -> positions.put(queue, queue.position(release)));
        return open.call(Call.COMMIT, new Commit(id, List.copyOf(positions.values())))
                .andThen(answer -> {
                    // NOT_OWNER means that the positions which can still be stored were.
                    if (answer.succeeded()
                            || SluiceException.from(answer.cause()).code() == ErrorCode.NOT_OWNER) {
                        positions.forEach((queue, position) -> queue.onCommitted(position.offset()));
                    } else {
                        feed.warn("could not commit", answer.cause());
                    }
                });
    }

    private Stream<OwnedQueue> queues() {
        return Stream.concat(owned.values().stream(), revoked.stream());
    }

    private void warnOfStuck(OwnedQueue queue) {
        LOG.warn(
                "{} has not acknowledged offset {} of queue {} on {} for a minute. Nothing after it can be committed,"
                        + " so all of that will be delivered again if the queue changes hands.",
                inbox.spec(),
                queue.progress.position(),
                queue.number,
                queue.broker);
    }
}
