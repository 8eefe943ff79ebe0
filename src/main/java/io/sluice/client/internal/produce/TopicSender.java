package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Backoff;
import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.route.RouteWatcher;
import io.sluice.client.internal.route.Routes;
import io.sluice.client.internal.route.TopicCreator;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A producer's sends to one topic. It finds or creates the topic, and keeps its queue table in step with the route.
 *
 * <p>When the queues change, a key may move. So new sends are held until the old table's batches have settled, and all
 * that is left is then placed again in its original order.
 */
final class TopicSender implements Holder, LaneListener, RouteWatcher {
    private static final long OFFLINE_POLL_MS = 1_000;

    private final Parts parts;
    private final Routes routes;
    private final TopicCreator creator;
    private final String topic;
    private final Runnable onClosed;
    private final Deferred advance;
    private final Backoff backoff = new Backoff();
    private final SendQueue held = new SendQueue(this);

    /** Sends for a queue that the route does not have. They fail unless a fresh one does. */
    private final SendQueue misfits = new SendQueue(this);

    private @Nullable TopicRoute route;
    private @Nullable TopicRoute refusedRoute;
    private @Nullable QueueTable table;
    private @Nullable SluiceException trouble;
    private boolean replacing;
    private boolean verifying;
    private boolean resolving;
    private boolean polling;
    private boolean closed;

    TopicSender(Parts parts, Routes routes, TopicCreator creator, String topic, Runnable onClosed) {
        this.parts = parts;
        this.routes = routes;
        this.creator = creator;
        this.topic = topic;
        this.onClosed = onClosed;
        this.advance = new Deferred(parts.loop(), this::advance);
    }

    void add(Send send) {
        if (table == null || replacing) {
            held.add(send);
            if (table == null) {
                advance.request();
            }
            return;
        }
        Lane lane = table.choose(send);
        if (lane != null) {
            lane.add(send);
            return;
        }
        boolean first = misfits.isEmpty();
        misfits.add(send);
        if (first) {
            routes.refresh(topic).onComplete(answer -> failMisfits());
        }
    }

    @Override
    public void onRoute(@Nullable TopicRoute changed) {
        route = changed;
        if (table != null) {
            replacing |= changed == null || !table.fits(changed);
            if (changed != null) {
                table.follow(changed);
            }
        }
        advance.request();
    }

    @Override
    public void onRouteRefused() {
        replacing = true;
        if (refusedRoute == null && table != null && route != null && table.fits(route)) {
            refusedRoute = route;
            verifying = true;
            parts.loop()
                    .defer(() -> routes.refresh(topic).onComplete(answer -> {
                        verifying = false;
                        advance.request();
                    }));
        }
        advance.request();
    }

    @Override
    public void onLaneSettled() {
        advance.request();
    }

    @Override
    public void onReachabilityChanged() {
        parts.loop().defer(this::refreshIfWaiting);
        advance.request();
    }

    @Override
    public @Nullable SluiceException trouble() {
        return trouble;
    }

    @Override
    public void onAbandoned(Send send) {
        held.dropFinished();
        misfits.dropFinished();
    }

    void closeIfIdle() {
        if (table != null) {
            table.dropIdleLanes();
            if (table.lanes().findAny().isEmpty() && held.isEmpty() && misfits.isEmpty()) {
                close();
            }
        }
    }

    void close() {
        closed = true;
        routes.unwatch(topic, this);
        if (table != null) {
            table.close();
        }
        onClosed.run();
    }

    private void advance() {
        if (closed) {
            return;
        }
        if (table != null && replacing) {
            table.lanes().forEach(Lane::retire);
            if (!verifying && table.lanes().allMatch(Lane::isSettled)) {
                replaceTable();
            }
        } else if (table != null) {
            table.takeStranded().forEach(this::add);
        } else if (route != null) {
            replaceTable();
        }
        if (table != null) {
            pollWhileOffline();
        } else if (!resolving && held.isEmpty()) {
            close();
        } else if (!resolving) {
            resolve();
        }
    }

    private void replaceTable() {
        QueueTable old = table;
        List<Send> sends = new ArrayList<>(misfits.takeAll());
        sends.addAll(held.takeAll());
        table = route == null ? null : new QueueTable(parts, this, route);
        if (old != null) {
            old.lanes().forEach(lane -> sends.addAll(lane.take(send -> true)));
            old.close();
        }
        boolean refusalsStand = route != null && Objects.equals(route, refusedRoute);
        refusedRoute = null;
        replacing = false;
        trouble = null;
        sends.sort(Comparator.comparingLong(send -> send.serial));
        for (Send send : sends) {
            if (send.refusal != null && refusalsStand) {
                parts.backlog().fail(send, send.refusal);
            } else {
                send.refusal = null;
                add(send);
            }
        }
    }

    private void resolve() {
        resolving = true;
        routes.get(topic).recover(this::createIfMissing).onComplete(this::onResolved, this::onUnresolved);
    }

    private Future<TopicRoute> createIfMissing(Throwable failure) {
        return SluiceException.from(failure).code() == ErrorCode.NO_SUCH_TOPIC && !held.isEmpty()
                ? creator.createForSend(topic, parts.settings().queuesOnCreation())
                : Future.failedFuture(failure);
    }

    private void onResolved(TopicRoute found) {
        resolving = false;
        backoff.reset();
        if (!closed) {
            onRoute(found);
        }
    }

    private void onUnresolved(Throwable thrown) {
        SluiceException cause = SluiceException.from(thrown);
        if (cause.code().isTemporary()) {
            trouble = cause;
            parts.loop().after(backoff.nextMs(), this::endResolving);
            return;
        }
        if (route == null) {
            SendFailure failure = SendFailure.notStored(cause);
            held.takeAll().forEach(send -> parts.backlog().fail(send, failure));
        }
        endResolving();
    }

    private void endResolving() {
        resolving = false;
        advance.request();
    }

    private void failMisfits() {
        QueueTable current = table;
        if (current != null && !replacing) {
            misfits.takeAll().forEach(send -> parts.backlog().fail(send, current.noQueueFor(send)));
        }
    }

    /** No connection fails for a broker that is offline, so nothing else would notice its return. */
    private void pollWhileOffline() {
        if (!polling && table != null && table.hasOfflineBroker()) {
            polling = true;
            parts.loop().after(OFFLINE_POLL_MS, () -> {
                polling = false;
                refreshIfWaiting();
                advance.request();
            });
        }
    }

    private void refreshIfWaiting() {
        if (!closed && table != null && table.awaitsBroker()) {
            routes.refresh(topic);
        }
    }
}
