package io.sluice.broker.calls;

import io.sluice.broker.Session;
import io.sluice.broker.client.Client;
import io.sluice.broker.group.MemberState;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.Credit;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.Receive;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.call.Unsubscribe;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The subscriptions on one connection, and the watch on whether their client is still alive. */
final class Subscribers {
    private static final Logger LOG = LoggerFactory.getLogger(Subscribers.class);
    private static final long TICK_MS = 1000;
    private static final int MAX_FAILING = 4 * Fail.MAX_IN_FLIGHT;

    private final Session session;
    private final Map<Integer, Subscriber> active = new HashMap<>();
    private boolean watching;
    private int failing;

    /** Counted in ticks and not read off a clock, so that the broker's own pauses are not held against the client. */
    private int silentTicks;

    Subscribers(Session session) {
        this.session = session;
    }

    Future<?> subscribe(Subscribe request) {
        Names.checkClientId(request.member());
        Names.checkClientId(request.name());
        if (active.containsKey(request.subscription()) || active.size() >= Subscribe.MAX_PER_CONNECTION) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "A connection has at most %s subscriptions, each with a number of its own."
                            .formatted(Subscribe.MAX_PER_CONNECTION));
        }
        OpenTopic topic = session.topics().get(request.topicId());
        topic.checkReadable();
        Supplier<RequestContext> cause = () -> Session.causedBy(session.connection(), "client " + request.member());
        StartAt start = session.starts().pin(request.start(), request.startedMsAgo());
        Future<Group> ready = session.groups()
                .findOrCreate(request.group(), modeOf(request), cause)
                .compose(group -> {
                    MemberState.of(group, request.member(), session.connection().remoteAddress())
                            .check(group);
                    return session.groups()
                            .subscribe(group, topic, start, cause)
                            .compose(record -> session.starts()
                                    .startMember(group, request.name(), topic, record, start)
                                    .map(group));
                });
        return session.connection().holdUntil(ready).map(group -> join(group, request, start));
    }

    Future<?> credit(Credit credit) {
        Subscriber subscriber = active.get(credit.subscription());
        if (subscriber != null) {
            subscriber.addCredit(credit.bytes());
        }
        return Future.succeededFuture();
    }

    Future<?> commit(Commit commit) {
        return get(commit.subscription()).commit(commit.positions());
    }

    Future<?> fail(Fail fail) {
        Future<?> kept = get(fail.subscription()).fail(fail);
        // A client keeps below this by itself, because its pings would go unread too.
        return ++failing > MAX_FAILING
                ? session.connection().holdUntil(kept).andThen(done -> failing--)
                : kept.andThen(done -> failing--);
    }

    Future<Body> take(Receive take) {
        return get(take.subscription()).take(take);
    }

    Future<?> unsubscribe(Unsubscribe request) {
        Subscriber subscriber = active.get(request.subscription());
        return subscriber == null ? Future.succeededFuture() : subscriber.leave("left");
    }

    void noteSignOfLife() {
        silentTicks = 0;
    }

    void close() {
        List.copyOf(active.values())
                .forEach(subscriber -> subscriber.leave(isSilent() ? "fell silent" : "disconnected"));
    }

    private boolean isSilent() {
        return silentTicks * TICK_MS > Subscribe.MAX_SILENCE_MS;
    }

    private Subscriber get(int number) {
        Subscriber subscriber = active.get(number);
        if (subscriber == null) {
            throw new SluiceException(ErrorCode.NOT_OWNER, "The subscription has ended.");
        }
        return subscriber;
    }

    private Subscriber join(Group group, Subscribe request, StartAt start) {
        Subscriber subscriber = new Subscriber(session, group, request, start, () -> forget(request));
        session.members().join(group, subscriber);
        active.put(request.subscription(), subscriber);
        boolean broadcast = group.mode() == GroupSettings.Mode.BROADCAST;
        session.client().join(request.group(), new Client.Reading(true, broadcast, startOf(request), Map.of()));
        if (!watching) {
            tick();
        }
        return subscriber;
    }

    private void forget(Subscribe request) {
        if (active.remove(request.subscription()) != null) {
            session.client().leave(request.group());
        }
    }

    private static GroupSettings.Mode modeOf(Subscribe request) {
        if (request.broadcast()) {
            return GroupSettings.Mode.BROADCAST;
        }
        return request.shared() ? GroupSettings.Mode.SHARED : GroupSettings.Mode.CLUSTER;
    }

    private static Client.Start startOf(Subscribe request) {
        if (request.start().equals(StartAt.EARLIEST)) {
            return Client.Start.EARLIEST;
        }
        return request.start().equals(StartAt.LATEST) ? Client.Start.LATEST : Client.Start.TIME;
    }

    private void tick() {
        watching = !active.isEmpty();
        if (!watching) {
            return;
        }
        silentTicks += session.connection().isHeld() ? 0 : 1;
        if (isSilent()) {
            LOG.warn(
                    "The consumer at {} has been silent for {} ms. Its queues go to others.",
                    session.connection().remoteAddress(),
                    Subscribe.MAX_SILENCE_MS);
            session.connection().close();
        } else {
            session.context().owner().setTimer(TICK_MS, fired -> tick());
        }
    }
}
