package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Backoff;
import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.route.RouteWatcher;
import io.sluice.client.internal.route.Routes;
import io.sluice.client.internal.route.TopicCreator;
import io.sluice.model.ErrorCode;
import io.sluice.model.MessageType;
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
 * that is left is then placed again in its original order. A broker that is not answering holds up only the sends
 * whose keys were on it: see {@link FormerTables}.
 */
final class TopicSender implements SendHolder, AccumulatorListener, RouteWatcher {
    private static final long OFFLINE_POLL_MS = 1_000;

    /** How long a refusal holds the topic's sends, unless a new route comes sooner. */
    private static final long REFUSAL_PAUSE_MS = 100;

    private final ProducerServices parts;
    private final Routes routes;
    private final TopicCreator creator;
    private final String topic;
    private final Runnable onClosed;
    private final Deferred advance;
    private final Deferred offlinePoll;
    private final Backoff backoff = new Backoff();
    private final FormerTables former = new FormerTables();
    private final StaleRouteTimer staleRoute = new StaleRouteTimer();
    private final SendQueue held = new SendQueue(this);

    /** Sends for a queue that the route does not have. They fail unless a fresh one does. */
    private final SendQueue unroutable = new SendQueue(this);

    private @Nullable TopicRoute route;
    private @Nullable TopicRoute refusedRoute;
    private @Nullable ProducerQueues table;
    private @Nullable SluiceException blockedBy;
    private int verifications;
    private boolean replacing;
    private boolean verifying;
    private boolean resolving;
    private boolean creating;
    private boolean closed;

    TopicSender(ProducerServices parts, Routes routes, TopicCreator creator, String topic, Runnable onClosed) {
        this.parts = parts;
        this.routes = routes;
        this.creator = creator;
        this.topic = topic;
        this.onClosed = onClosed;
        this.advance = new Deferred(parts.loop(), this::advance);
        this.offlinePoll = new Deferred(parts.loop(), OFFLINE_POLL_MS, this::poll);
    }

    void add(PendingSend send) {
        if (table == null || replacing || former.holdsBack(send)) {
            held.add(send);
            if (table == null) {
                advance.request();
            }
            return;
        }
        QueueAccumulator accumulator = table.choose(send);
        if (accumulator != null) {
            accumulator.add(send);
            return;
        }
        boolean first = unroutable.isEmpty();
        unroutable.add(send);
        if (first) {
            routes.of(topic).refresh().onComplete(answer -> failUnroutable());
        }
    }

    @Override
    public void onRoute(@Nullable TopicRoute changed) {
        route = changed;
        verifying &= Objects.equals(changed, refusedRoute);
        if (changed != null) {
            former.follow(changed);
        }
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
            staleRoute.noteRefusal(route);
            verify(++verifications);
        }
        advance.request();
    }

    @Override
    public void onAccumulatorStopped() {
        advance.request();
    }

    @Override
    public void onHealthChanged() {
        parts.loop().defer(this::refreshIfWaiting);
        advance.request();
    }

    @Override
    public @Nullable SluiceException blockedBy() {
        return blockedBy == null && creating
                ? ErrorCode.TIMED_OUT.exception("Its topic was still waiting to be created. Send again.")
                : blockedBy;
    }

    @Override
    public void onAbandoned(PendingSend send) {
        held.dropFinished();
        unroutable.dropFinished();
    }

    void closeIfIdle() {
        if (table != null) {
            table.dropIdleAccumulators();
            if (!table.hasAccumulators() && former.isEmpty() && held.isEmpty() && unroutable.isEmpty()) {
                close();
            }
        }
    }

    void close() {
        closed = true;
        routes.of(topic).unwatch(this);
        former.close();
        if (table != null) {
            table.close();
        }
        onClosed.run();
    }

    private void verify(int round) {
        parts.loop().defer(() -> routes.of(topic).refreshAfterRefusal());
        parts.loop().after(REFUSAL_PAUSE_MS, () -> {
            verifying &= round != verifications;
            advance.request();
        });
    }

    private void advance() {
        if (closed) {
            return;
        }
        List<PendingSend> freed = new ArrayList<>();
        if (former.collect(freed)) {
            freed.addAll(held.takeAll());
            place(freed, false);
        }
        if (table != null && replacing) {
            table.accumulators().forEach(QueueAccumulator::retire);
            if (!verifying && table.mayGiveWayTo(route)) {
                replaceTable();
            }
        } else if (table != null) {
            place(table.takeFromAvoidedBrokers(), false);
        } else if (route != null) {
            replaceTable();
        }
        pollWhileOffline();
        if (table == null && !resolving && !held.isEmpty()) {
            resolve();
        } else if (table == null && !resolving && former.isEmpty()) {
            close();
        }
    }

    private void replaceTable() {
        ProducerQueues old = table;
        List<PendingSend> sends = new ArrayList<>(unroutable.takeAll());
        sends.addAll(held.takeAll());
        table = route == null ? null : new ProducerQueues(parts, this, route);
        if (old != null) {
            if (table != null) {
                table.inherit(old);
            }
            sends.addAll(old.takeAll());
            former.add(old);
        }
        boolean refusalsStand = route != null && route.equals(refusedRoute) && staleRoute.hasLasted();
        refusedRoute = null;
        replacing = false;
        blockedBy = null;
        place(sends, refusalsStand);
    }

    private void place(List<PendingSend> sends, boolean refusalsStand) {
        boolean elsewhere = refusalsStand && table != null && table.hasWillingBroker();
        sends.sort(Comparator.comparingLong(send -> send.serial));
        for (PendingSend send : sends) {
            if (send.refusal != null && refusalsStand && !(elsewhere && send.isFree())) {
                parts.backlog().fail(send, send.refusal);
            } else {
                send.refusal = null;
                add(send);
            }
        }
    }

    private void resolve() {
        resolving = true;
        routes.of(topic).get().recover(this::createIfMissing).onComplete(this::onResolved, this::onUnresolved);
    }

    private Future<TopicRoute> createIfMissing(Throwable failure) {
        PendingSend first = held.peek();
        if (SluiceException.from(failure).code() != ErrorCode.NO_SUCH_TOPIC || first == null) {
            return Future.failedFuture(failure);
        }
        creating = true;
        return creator.createForSend(
                        topic, parts.settings().queuesOnCreation(), MessageType.neededBy(first.message.properties()))
                .andThen(done -> creating = false);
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
            blockedBy = cause;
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

    private void failUnroutable() {
        ProducerQueues current = table;
        if (current != null && !replacing) {
            unroutable.takeAll().forEach(send -> parts.backlog().fail(send, current.noQueueFor(send)));
        }
    }

    /** A name server that is cut off will never say that the broker is back, so the others have to be asked. */
    private void pollWhileOffline() {
        if (!former.isEmpty() || (table != null && table.hasOfflineBroker())) {
            offlinePoll.request();
        }
    }

    private void poll() {
        refreshIfWaiting();
        advance.request();
    }

    private void refreshIfWaiting() {
        if (!closed && (former.awaitsBroker() || (table != null && table.awaitsBroker()))) {
            routes.of(topic).refresh();
        }
    }
}
