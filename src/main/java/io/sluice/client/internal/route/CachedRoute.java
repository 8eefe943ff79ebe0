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
public final class CachedRoute {
    /** Errors ask for lookups, and can come by the thousand. */
    private static final long ERROR_GAP_MS = 100;

    private static final long NOTICE_GAP_MS = 5;
    private static final long SECOND_OPINION_GAP_MS = 500;

    private final Loop loop;
    private final NameServers nameServers;
    private final String topic;
    private final Set<RouteWatcher> watchers = new LinkedHashSet<>();
    private final KnownRoute known = new KnownRoute();

    private @Nullable Address source;
    private @Nullable Promise<TopicRoute> current;
    private @Nullable Promise<TopicRoute> next;
    private long nextGapMs;
    private boolean superseded;
    private boolean refreshRequested;

    /** No name server watches the route for this client, or the source may be behind. */
    private boolean mayBeStale;

    private long lookedUpAtMs = MonotonicClock.nowMs() - ERROR_GAP_MS;
    private long askedOthersAtMs = MonotonicClock.nowMs() - SECOND_OPINION_GAP_MS;
    private long usedAtMs = MonotonicClock.nowMs();

    CachedRoute(Loop loop, NameServers nameServers, String topic) {
        this.loop = loop;
        this.nameServers = nameServers;
        this.topic = topic;
    }

    /** The cached route, or else the answer to one lookup for all callers that are waiting. */
    public Future<TopicRoute> get() {
        usedAtMs = MonotonicClock.nowMs();
        TopicRoute route = known.route();
        if (route != null) {
            return Future.succeededFuture(route);
        }
        return current != null ? current.future() : lookUp(ERROR_GAP_MS);
    }

    /**
     * Asks again, for a caller whom the route has not helped. If no name server answers, the result is the route that
     * was known. A better answer from another name server may follow, and goes to the watchers.
     */
    public Future<TopicRoute> refresh() {
        refreshRequested = true;
        return lookUp(ERROR_GAP_MS);
    }

    /** As {@link #refresh}, when a broker has refused what the route allows. */
    public Future<TopicRoute> refreshAfterRefusal() {
        known.noteRefusal();
        return refresh();
    }

    void onNotice() {
        lookUp(NOTICE_GAP_MS);
    }

    void onLost(Address server) {
        known.noteLost(server);
        if (server.equals(source)) {
            source = null;
            if (current == null) {
                lookUp(ERROR_GAP_MS);
            }
        }
    }

    /** Takes a route that a broker gave, which is newer than the answer to any lookup under way. */
    void put(TopicRoute created) {
        superseded = true;
        usedAtMs = MonotonicClock.nowMs();
        change(() -> known.hearFromBroker(created));
        lookUp(NOTICE_GAP_MS); // so that a name server watches it, and says when the other brokers have opened it
    }

    public void watch(RouteWatcher watcher) {
        watchers.add(watcher);
    }

    public void unwatch(RouteWatcher watcher) {
        watchers.remove(watcher);
    }

    boolean isInUse() {
        return !watchers.isEmpty() || current != null || next != null;
    }

    boolean isWorthKeeping(long usedSinceMs) {
        return isInUse() || (known.route() != null && usedAtMs >= usedSinceMs);
    }

    void refreshIfDoubtedOrOlderThan(long timeMs) {
        if ((mayBeStale || lookedUpAtMs <= timeMs) && current == null) {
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
        superseded = false;
        lookedUpAtMs = MonotonicClock.nowMs();
        nameServers.find(topic, source).onComplete(result -> onResult(promise, result));
    }

    private void onResult(Promise<TopicRoute> promise, AsyncResult<NameServers.Answer> result) {
        mayBeStale = result.failed();
        if (result.succeeded() && !superseded) {
            follow(result.result());
            askOthersIfNeeded(result.result().server());
        }
        mayBeStale |= known.isContradicted();
        TopicRoute route = known.route();
        current = null;
        if (next != null) {
            startIfNext(next);
        }
        if (route != null) {
            promise.complete(route);
        } else {
            promise.fail(result.failed() ? result.cause() : whyMissing(result.result()));
        }
    }

    private void askOthersIfNeeded(Address answered) {
        boolean needed =
                refreshRequested || known.route() == null || known.isContradicted() || known.hasOfflineBroker();
        refreshRequested = false;
        if (needed && MonotonicClock.nowMs() - askedOthersAtMs >= SECOND_OPINION_GAP_MS) {
            askedOthersAtMs = MonotonicClock.nowMs();
            nameServers.askOthers(topic, answered, this::onSecondOpinion);
        } else if (known.hasOfflineBroker()) {
            mayBeStale = true; // too soon to ask them, and a source that is cut off will give no other reason to
        }
    }

    private void onSecondOpinion(NameServers.Answer answer) {
        TopicRoute said = answer.route();
        if (said != null && known.isImprovedBy(said)) {
            superseded = true;
            nameServers.prefer(answer.server());
            follow(answer);
        }
    }

    private void follow(NameServers.Answer answer) {
        source = answer.server();
        change(() -> known.hear(answer.server(), answer.route()));
    }

    private void change(Runnable news) {
        TopicRoute before = known.route();
        news.run();
        TopicRoute after = known.route();
        if (!Objects.equals(before, after)) {
            List.copyOf(watchers).forEach(watcher -> watcher.onRoute(after));
        }
    }

    private SluiceException whyMissing(NameServers.Answer answer) {
        SluiceException missing = answer.missing();
        return missing != null
                ? missing
                : ErrorCode.NO_SUCH_TOPIC.exception(
                        "The topic %s was deleted, which the name server at %s has yet to learn."
                                .formatted(topic, answer.server()));
    }
}
