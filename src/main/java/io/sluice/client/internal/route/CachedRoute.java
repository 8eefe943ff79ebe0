package io.sluice.client.internal.route;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one topic's route up to date. At most one lookup is under way, and at most one more is waiting to start.
 *
 * <p>Lookups go to the topic's <em>source</em>, the name server that watches it for this client. When that one's answer
 * does not help, the others are asked too, and one that knows more becomes the source.
 */
final class CachedRoute {
    /** Errors ask for lookups, and can come by the thousand. */
    private static final long ERROR_GAP_MS = 100;

    private static final long NOTICE_GAP_MS = 5;
    private static final long SECOND_OPINION_GAP_MS = 500;

    private final Loop loop;
    private final NameServers nameServers;
    private final String topic;
    private final Set<RouteWatcher> watchers = new LinkedHashSet<>();
    private final KnownRoute belief = new KnownRoute();

    private @Nullable Address source;
    private @Nullable Promise<TopicRoute> current;
    private @Nullable Promise<TopicRoute> next;
    private long nextGapMs;
    private boolean overtaken;
    private boolean troubled;

    /** Nobody will say if the route changes, or the source may be behind. */
    private boolean doubted;

    private long lookedUpAtMs = MonotonicClock.nowMs() - ERROR_GAP_MS;
    private long askedOthersAtMs = MonotonicClock.nowMs() - SECOND_OPINION_GAP_MS;
    private long usedAtMs = MonotonicClock.nowMs();

    CachedRoute(Loop loop, NameServers nameServers, String topic) {
        this.loop = loop;
        this.nameServers = nameServers;
        this.topic = topic;
    }

    Future<TopicRoute> get() {
        usedAtMs = MonotonicClock.nowMs();
        TopicRoute route = belief.route();
        if (route != null) {
            return Future.succeededFuture(route);
        }
        return current != null ? current.future() : lookUp(ERROR_GAP_MS);
    }

    /** For a caller whom the route has not helped. */
    Future<TopicRoute> refresh() {
        troubled = true;
        return lookUp(ERROR_GAP_MS);
    }

    Future<TopicRoute> refreshAfterRefusal() {
        belief.noteRefusal();
        return refresh();
    }

    void onNotice() {
        lookUp(NOTICE_GAP_MS);
    }

    void onLost(Address server) {
        belief.noteLost(server);
        if (server.equals(source)) {
            source = null;
            if (current == null) {
                lookUp(ERROR_GAP_MS);
            }
        }
    }

    /** Takes a route that a broker gave, which is newer than the answer to any lookup under way. */
    void put(TopicRoute created) {
        overtaken = true;
        usedAtMs = MonotonicClock.nowMs();
        change(() -> belief.hearFromBroker(created));
        lookUp(NOTICE_GAP_MS); // so that a name server watches it, and says when the other brokers have opened it
    }

    void watch(RouteWatcher watcher) {
        watchers.add(watcher);
    }

    void unwatch(RouteWatcher watcher) {
        watchers.remove(watcher);
    }

    boolean isInUse() {
        return !watchers.isEmpty() || current != null || next != null;
    }

    boolean isWorthKeeping(long usedSinceMs) {
        return isInUse() || (belief.route() != null && usedAtMs >= usedSinceMs);
    }

    void refreshIfDoubtedOrOlderThan(long timeMs) {
        if ((doubted || lookedUpAtMs <= timeMs) && current == null) {
            lookUp(ERROR_GAP_MS);
        }
    }

    /** Never joins a lookup that is under way, whose answer may be older than the caller's reason to ask. */
    private Future<TopicRoute> lookUp(long gapMs) {
        Promise<TopicRoute> promise = next != null ? next : Promise.promise();
        if (next == null || gapMs < nextGapMs) {
            next = promise;
            nextGapMs = gapMs;
            startIfNext(promise);
        }
        return promise.future();
    }

    private void startIfNext(Promise<TopicRoute> promise) {
        if (next != promise || current != null) {
            return;
        }
        long earlyMs = lookedUpAtMs + nextGapMs - MonotonicClock.nowMs();
        if (earlyMs > 0) {
            loop.after(earlyMs, () -> startIfNext(promise));
            return;
        }
        current = promise;
        next = null;
        overtaken = false;
        lookedUpAtMs = MonotonicClock.nowMs();
        nameServers.find(topic, source).onComplete(result -> onResult(promise, result));
    }

    private void onResult(Promise<TopicRoute> promise, AsyncResult<NameServers.Answer> result) {
        doubted = result.failed();
        if (result.succeeded() && !overtaken) {
            follow(result.result());
            askOthersIfWanting(result.result().server());
        }
        doubted |= belief.isContradicted();
        TopicRoute known = belief.route();
        current = null;
        if (next != null) {
            startIfNext(next);
        }
        if (known != null) {
            promise.complete(known);
        } else {
            promise.fail(result.failed() ? result.cause() : whyMissing(result.result()));
        }
    }

    private void askOthersIfWanting(Address answered) {
        boolean wanting = troubled || belief.route() == null || belief.isContradicted() || belief.hasOfflineBroker();
        troubled = false;
        if (wanting && MonotonicClock.nowMs() - askedOthersAtMs >= SECOND_OPINION_GAP_MS) {
            askedOthersAtMs = MonotonicClock.nowMs();
            nameServers.askOthers(topic, answered, this::onSecondOpinion);
        } else if (belief.hasOfflineBroker()) {
            doubted = true; // too soon to ask them, and a source that is cut off will give no other reason to
        }
    }

    private void onSecondOpinion(NameServers.Answer answer) {
        TopicRoute said = answer.route();
        if (said != null && belief.isImprovedBy(said)) {
            overtaken = true;
            nameServers.prefer(answer.server());
            follow(answer);
        }
    }

    private void follow(NameServers.Answer answer) {
        source = answer.server();
        change(() -> belief.hear(answer.server(), answer.route()));
    }

    private void change(Runnable news) {
        TopicRoute before = belief.route();
        news.run();
        TopicRoute after = belief.route();
        if (!Objects.equals(before, after)) {
            List.copyOf(watchers).forEach(watcher -> watcher.onRoute(after));
        }
    }

    private SluiceException whyMissing(NameServers.Answer answer) {
        SluiceException missing = answer.missing();
        return missing != null
                ? missing
                : new SluiceException(
                        ErrorCode.NO_SUCH_TOPIC,
                        "The topic %s was deleted, which the name server at %s has yet to learn."
                                .formatted(topic, answer.server()));
    }
}
