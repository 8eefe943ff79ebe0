package io.sluice.ops.message;

import io.sluice.broker.find.Findings;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.MessageView.Encoding;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows a topic on all its brokers, for one event loop. It waits on each without reading, and reads only when its
 * listener asks, so one that is slow holds no more than one round. Brokers keep nothing for it.
 */
public final class TopicTail {
    private static final int ROUND_MESSAGES = 1000;
    private static final long WAIT_MS = 10_000;
    private static final long CHECK_EVERY_MS = 1000;

    /** Between rounds, so that a busy topic is not read message by message. */
    private static final long REST_MS = 20;

    /** {@code cursor} resumes after this message. */
    public record Event(MessageView message, String cursor) {}

    public interface Listener {
        /** Call {@code read} when there is room. The future completes once its messages have been passed on. */
        Future<?> onReadable(Supplier<Future<List<Event>>> read);

        /** The broker does not answer, or with null does again. It is then read from where it was left. */
        void onBroker(String broker, @Nullable String error);

        /** The topic has been deleted. */
        void onEnded(SluiceException reason);
    }

    /** {@code cursor} is null unless it resumes. Without that or a time to search from, it begins now. */
    public record Request(
            String topic, Search search, @Nullable String cursor, Encoding encoding) {}

    /** A wait on one run of a broker. */
    private record Wait(@Nullable LiveBroker run, Promise<Findings> over) {}

    private final Request request;
    private final RouteTable routes;
    private final Brokers brokers;
    private final Context context;
    private final long topicId;
    private final LogCursor logCursor;
    private final Map<String, Wait> followed = new HashMap<>();
    private final Set<String> silent = new HashSet<>();
    private Future<?> lastRound = Future.succeededFuture();
    private boolean closed;

    TopicTail(Request request, RouteTable routes, Brokers brokers, Context context) {
        this.request = request;
        this.routes = routes;
        this.brokers = brokers;
        this.context = context;
        this.topicId = routes.route(request.topic()).id();
        long sinceMs = request.search().fromMs() > 0 ? request.search().fromMs() : System.currentTimeMillis();
        this.logCursor = request.cursor() == null ? LogCursor.since(sinceMs) : LogCursor.parse(request.cursor());
    }

    /** Fixes where "now" is on each broker that answers, so that their clocks do not matter. Never fails. */
    Future<TopicTail> pin() {
        if (request.cursor() != null || request.search().fromMs() > 0) {
            return Future.succeededFuture(this);
        }
        Lookup end = request.search().on(topicId, Lookup.END, 0, 0);
        return Answers.gather(
                        ReadOps.brokersOf(routes.route(request.topic())),
                        name -> brokers.call(name, BrokerCall.FIND, end))
                .map(answers -> {
                    answers.given()
                            .forEach((name, found) -> logCursor.positions().put(name, found.position()));
                    return this;
                });
    }

    /** Resumes after all that has been read. */
    public String cursor() {
        return logCursor.toString();
    }

    /** Follows each broker that has the topic, and looks every so often for others. */
    public void start(Listener listener) {
        if (closed) {
            return;
        }
        List<String> names = placement();
        if (names.isEmpty()) {
            close();
            listener.onEnded(ErrorCode.NO_SUCH_TOPIC.exception("The topic has been deleted."));
            return;
        }
        for (String name : names) {
            Wait wait = followed.get(name);
            if (wait == null) {
                follow(name, listener);
            } else if (!Objects.equals(wait.run(), routes.serving().findBroker(name))) {
                // A run that has ended will never answer.
                wait.over().tryFail(ErrorCode.UNAVAILABLE.exception("The broker " + name + " has stopped."));
            }
        }
        context.owner().setTimer(CHECK_EVERY_MS, tick -> start(listener));
    }

    public void close() {
        closed = true;
    }

    private List<String> placement() {
        try {
            TopicRoute route = routes.route(request.topic());
            return route.id() == topicId ? ReadOps.brokersOf(route) : List.of();
        } catch (SluiceException deleted) {
            return List.of();
        }
    }

    private void follow(String broker, Listener listener) {
        Promise<Findings> over = Promise.promise();
        followed.put(broker, new Wait(routes.serving().findBroker(broker), over));
        brokers.call(broker, BrokerCall.FIND, lookup(broker, 0, silent.contains(broker) ? 0 : WAIT_MS))
                .onComplete(over::tryComplete, over::tryFail);
        over.future()
                .compose(woken -> {
                    lastRound = lastRound.transform(
                            done -> closed ? Future.succeededFuture() : listener.onReadable(() -> read(broker)));
                    return lastRound;
                })
                .onComplete((done, failure) -> afterRound(broker, failure, listener));
    }

    private void afterRound(String broker, @Nullable Throwable failure, Listener listener) {
        if (closed) {
            return;
        }
        if (failure != null) {
            followed.remove(broker); // the next check takes it up again, if it still has the topic
            if (placement().contains(broker) && silent.add(broker)) {
                listener.onBroker(broker, SluiceException.from(failure).getMessage());
            }
            return;
        }
        if (silent.remove(broker)) {
            listener.onBroker(broker, null);
        }
        context.owner().setTimer(REST_MS, rested -> follow(broker, listener));
    }

    private Future<List<Event>> read(String broker) {
        return brokers.call(broker, BrokerCall.FIND, lookup(broker, ROUND_MESSAGES, 0))
                .compose(findings -> context.executeBlocking(() -> views(broker, findings), false)
                        .map(views -> advance(broker, findings, views)));
    }

    private List<MessageView> views(String broker, Findings findings) {
        return findings.messages().stream()
                .map(found ->
                        MessageView.of(request.topic(), broker, found.queue(), found.message(), request.encoding()))
                .toList();
    }

    private List<Event> advance(String broker, Findings findings, List<MessageView> views) {
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < views.size(); i++) {
            logCursor.positions().put(broker, findings.messages().get(i).position() + 1);
            events.add(new Event(views.get(i), cursor()));
        }
        logCursor.positions().put(broker, findings.position());
        return events;
    }

    private Lookup lookup(String broker, int limit, long waitMs) {
        Search search = request.search();
        Long position = logCursor.positions().get(broker);
        return position != null
                ? search.on(topicId, position, limit, waitMs)
                : new Search(search.by(), "", search.tags(), logCursor.sinceMs(), search.toMs())
                        .on(topicId, 0, limit, waitMs);
    }
}
