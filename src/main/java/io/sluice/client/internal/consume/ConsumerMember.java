package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Backoff;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.route.RouteWatcher;
import io.sluice.client.internal.route.Routes;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.Text;
import io.sluice.model.TopicRoute;
import io.sluice.thread.LogThrottle;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.call.Subscribe;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One subscriber's membership of its group. It waits for the topic, and follows its route. */
final class ConsumerMember implements RouteWatcher {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerMember.class);

    /** A member that takes longer than this to leave gives up its idle queues first. */
    private static final long DRAIN_AFTER_MS = 250;

    private final Loop loop;
    private final Routes routes;
    private final ConsumerMembers members;
    private final Inbox inbox;
    private final SubscriptionSpec spec;
    private final String id;
    private final BooleanSupplier isBusy;
    private final long joinedAtMs = MonotonicClock.nowMs();
    private final Backoff backoff = new Backoff();
    private final LogThrottle waitNotice = new LogThrottle();
    private final Map<String, BrokerFeed> feeds = new HashMap<>();
    private final Promise<Void> left = Promise.promise();

    private @Nullable TopicRoute route;

    /** Where to start on the brokers that the next route adds. */
    private StartAt start;

    private boolean hasWaited;
    private boolean graceful;
    private boolean cancelled;
    private boolean subscribed;
    private boolean leaving;

    /** A {@code graceful} member, when it leaves, waits until its deliveries are answered and it is not busy. */
    ConsumerMember(
            Loop loop,
            Routes routes,
            ConsumerMembers members,
            Inbox inbox,
            String id,
            boolean graceful,
            BooleanSupplier isBusy) {
        this.loop = loop;
        this.routes = routes;
        this.members = members;
        this.inbox = inbox;
        this.spec = inbox.spec();
        this.id = id;
        this.graceful = graceful;
        this.isBusy = isBusy;
        this.start = spec.settings().startAt();
    }

    void join() {
        if (!leaving && members.admit(this)) {
            routes.of(spec.topic()).watch(this);
            findRoute();
            keepCommitting();
        }
    }

    /** Stops emitting, waits for answers if it is graceful, commits, and leaves the group. */
    Future<Void> leave() {
        if (!leaving) {
            leaving = true;
            inbox.endAndSignal(null);
            Optional.ofNullable(inbox.failure()).ifPresent(cause -> members.onStopped(this, cause));
            routes.of(spec.topic()).unwatch(this);
            leaveWhenAnswered(MonotonicClock.nowMs());
        }
        return left.future();
    }

    /** Leaves, and waits only briefly: an operator that cancels a stream often drops the deliveries that it holds. */
    void cancel() {
        cancelled |= !leaving;
        leave();
    }

    /** Leaves at once, without waiting to hear that its commits were stored. */
    void abort() {
        graceful = false;
        leave();
        feeds.values().forEach(BrokerFeed::leave);
        left.tryComplete();
    }

    /** If it was cancelled, and is only waiting for answers, it waits no more. */
    void endGracePeriod() {
        graceful &= !cancelled;
    }

    void fail(SluiceException cause) {
        inbox.end(cause);
        leave();
    }

    Stream<String> problems() {
        return leaving ? Stream.empty() : feeds.values().stream().flatMap(BrokerFeed::problem);
    }

    boolean competesWith(ConsumerMember other) {
        return spec.group().equals(other.spec.group()) && spec.topic().equals(other.spec.topic());
    }

    /** A route that disappears changes nothing here. The brokers end the subscriptions if the topic is really gone. */
    @Override
    public void onRoute(@Nullable TopicRoute changed) {
        if (changed == null || leaving) {
            return;
        }
        boolean sameTopic = route != null && route.id() == changed.id();
        route = changed;
        List<String> brokers =
                changed.brokers().stream().map(BrokerRoute::broker).toList();
        Map.copyOf(feeds).forEach((broker, feed) -> {
            if (!sameTopic || !brokers.contains(broker)) {
                feeds.remove(broker);
                feed.leave();
            }
        });
        for (BrokerRoute broker : changed.brokers()) {
            if (!leaving) {
                feeds.computeIfAbsent(
                                broker.broker(), name -> new BrokerFeed(loop, this, inbox, name, changed.id(), start))
                        .moveTo(broker.master());
            }
        }
        start = startOnNewQueues();
    }

    void onSubscribed() {
        subscribed = true;
    }

    /** Once one broker has taken the subscription, no other's refusal ends it. */
    boolean hasSubscribed() {
        return subscribed;
    }

    void refreshRoute() {
        routes.of(spec.topic()).refresh();
    }

    SubscriptionSession newSession(BrokerFeed feed, Address master) {
        return new SubscriptionSession(loop, feed, inbox, members.linkTo(master));
    }

    /** After a failed attempt, "latest" means the time when the application subscribed, sent as an elapsed time. */
    Subscribe request(int subscription, long topicId, StartAt from, boolean isLate) {
        int creditBytes = spec.settings().creditBytes();
        String name = spec.settings().broadcastName();
        return new Subscribe(
                subscription,
                spec.group(),
                id,
                name != null ? name : members.clientId(),
                name != null,
                spec.settings().leaseMs() > 0,
                topicId,
                spec.filter(),
                from,
                creditBytes,
                isLate || hasWaited ? MonotonicClock.nowMs() - joinedAtMs : 0,
                spec.rebalanceWaitMs());
    }

    @Override
    public String toString() {
        return spec.toString();
    }

    /** Everything in a queue that appeared after the application subscribed is later than "latest". */
    private StartAt startOnNewQueues() {
        StartAt wanted = spec.settings().startAt();
        return wanted.equals(StartAt.LATEST) ? StartAt.EARLIEST : wanted;
    }

    private void findRoute() {
        if (route == null && !leaving) {
            routes.of(spec.topic()).get().onComplete(this::onRoute, this::onNoRoute);
        }
    }

    private void onNoRoute(Throwable thrown) {
        SluiceException cause = SluiceException.from(thrown);
        boolean missing = cause.code() == ErrorCode.NO_SUCH_TOPIC;
        if (!missing && !cause.code().isTemporary()) {
            fail(cause);
            return;
        }
        if (waitNotice.allows()) {
            LOG.warn("{} is waiting for the topic's route. {}", this, Text.escape(cause.getMessage()));
        }
        start = missing ? startOnNewQueues() : start;
        hasWaited = true;
        loop.after(backoff.nextMs(), this::findRoute);
    }

    private void keepCommitting() {
        loop.after(spec.settings().commitIntervalMs(), () -> {
            if (!left.future().isComplete()) {
                feeds.values().forEach(BrokerFeed::commitInBackground);
                keepCommitting();
            }
        });
    }

    private void leaveWhenAnswered(long sinceMs) {
        long waitedMs = MonotonicClock.nowMs() - sinceMs;
        if (graceful
                && waitedMs < (cancelled ? SubscriptionSpec.SHORT_GRACE_MS : spec.closeTimeoutMs())
                && (isBusy.getAsBoolean() || feeds.values().stream().anyMatch(BrokerFeed::awaitsAnswers))) {
            if (waitedMs >= DRAIN_AFTER_MS) {
                inbox.prefetched().giveBack(unseen -> true);
                feeds.values().forEach(BrokerFeed::drain);
            }
            loop.after(SubscriptionSession.GRACE_POLL_MS, () -> leaveWhenAnswered(sinceMs));
            return;
        }
        List<Future<Void>> departures = new ArrayList<>();
        feeds.values().forEach(feed -> departures.add(feed.leave()));
        Future.join(departures).onComplete(all -> {
            members.remove(this);
            left.tryComplete();
        });
    }
}
