package io.sluice.client.internal.route;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one topic. At most one lookup is under way, and at most one more is waiting to start. */
final class CachedRoute {
    /** Errors ask for lookups, and can come by the thousand. */
    private static final long MIN_LOOKUP_GAP_MS = 100;

    private final Loop loop;
    private final NameServers nameServers;
    private final String topic;
    private final Set<RouteWatcher> watchers = new LinkedHashSet<>();

    private @Nullable TopicRoute route;
    private @Nullable Promise<TopicRoute> current;
    private @Nullable Promise<TopicRoute> next;
    private boolean overtaken;
    private boolean doubted;
    private long lookedUpAtMs = Loop.nowMs() - MIN_LOOKUP_GAP_MS;
    private long usedAtMs = Loop.nowMs();

    CachedRoute(Loop loop, NameServers nameServers, String topic) {
        this.loop = loop;
        this.nameServers = nameServers;
        this.topic = topic;
    }

    Future<TopicRoute> get() {
        usedAtMs = Loop.nowMs();
        if (route != null) {
            return Future.succeededFuture(route);
        }
        return current != null ? current.future() : refresh();
    }

    /** Never joins a lookup that is under way, whose answer may be older than the caller's reason to ask. */
    Future<TopicRoute> refresh() {
        if (next != null) {
            return next.future();
        }
        Promise<TopicRoute> promise = Promise.promise();
        next = promise;
        if (current == null) {
            startNext(promise);
        }
        return promise.future();
    }

    /** Takes a route that a broker gave, which is newer than the answer to any lookup under way. */
    void put(TopicRoute created) {
        overtaken = true;
        usedAtMs = Loop.nowMs();
        change(created);
        if (current == null) {
            doubt(); // no name server may have been asked for it
        }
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
        return isInUse() || (route != null && usedAtMs >= usedSinceMs);
    }

    /** Nobody will say if the route changes, until a name server has answered again. */
    void doubt() {
        doubted = true;
    }

    void refreshIfDoubtedOrOlderThan(long timeMs) {
        if ((doubted || lookedUpAtMs <= timeMs) && current == null) {
            refresh();
        }
    }

    private void startNext(Promise<TopicRoute> promise) {
        long earlyMs = lookedUpAtMs + MIN_LOOKUP_GAP_MS - Loop.nowMs();
        if (earlyMs > 0) {
            loop.after(earlyMs, () -> startNext(promise));
            return;
        }
        current = promise;
        next = null;
        overtaken = false;
        lookedUpAtMs = Loop.nowMs();
        nameServers.find(topic).onComplete(answer -> onAnswer(promise, answer));
    }

    private void onAnswer(Promise<TopicRoute> promise, AsyncResult<TopicRoute> answer) {
        boolean missing =
                answer.failed() && SluiceException.from(answer.cause()).code() == ErrorCode.NO_SUCH_TOPIC;
        if (!overtaken && (answer.succeeded() || missing)) {
            change(missing ? null : answer.result());
        }
        doubted = answer.failed() && !missing;
        TopicRoute known = route;
        current = null;
        if (next != null) {
            startNext(next);
        }
        if (known != null) {
            promise.complete(known);
        } else {
            promise.fail(answer.cause());
        }
    }

    private void change(@Nullable TopicRoute changed) {
        if (!Objects.equals(route, changed)) {
            route = changed;
            List.copyOf(watchers).forEach(watcher -> watcher.onRoute(changed));
        }
    }
}
