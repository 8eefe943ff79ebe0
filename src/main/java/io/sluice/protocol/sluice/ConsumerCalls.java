package io.sluice.protocol.sluice;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.api.StreamService;
import io.sluice.broker.api.StreamSubscription;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.StoredBatch;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.Credit;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.ReceiveCall;
import io.sluice.wire.call.ReceiveResult;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.call.Unsubscribe;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The subscriptions on one connection, and the watch on whether their client is still alive. */
final class ConsumerCalls {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerCalls.class);
    private static final long TICK_MS = 1000;
    private static final int MAX_FAILING = 4 * Fail.MAX_IN_FLIGHT;

    private final Connection connection;
    private final Context context;
    private final InstantSource clock;
    private final StreamService streams;

    private final Map<Integer, StreamSubscription> active = new HashMap<>();
    private boolean watching;
    private int failing;

    /** Counted in ticks and not read off a clock, so that the broker's own pauses are not held against the client. */
    private int silentTicks;

    ConsumerCalls(Connection connection, Context context, InstantSource clock, StreamService streams) {
        this.clock = clock;
        this.connection = connection;
        this.context = context;
        this.streams = streams;
    }

    Future<?> subscribe(Subscribe request) {
        int number = request.subscription();
        if (active.containsKey(number) || active.size() >= Subscribe.MAX_PER_CONNECTION) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "A connection has at most %s subscriptions, each with a number of its own."
                            .formatted(Subscribe.MAX_PER_CONNECTION));
        }
        StreamService.Request joining = new StreamService.Request(
                request.group(),
                modeOf(request),
                request.member(),
                request.name(),
                request.topicId(),
                request.filter(),
                request.start(),
                request.startedMsAgo(),
                request.creditBytes(),
                request.handlerWaitMs());
        return streams.subscribe(joining, new Pushes(connection, number, () -> active.remove(number)))
                .onSuccess(subscription -> {
                    active.put(number, subscription);
                    if (!connection.isOpen()) {
                        close();
                    } else if (!watching) {
                        tick();
                    }
                });
    }

    Future<?> credit(Credit credit) {
        StreamSubscription subscription = active.get(credit.subscription());
        if (subscription != null) {
            subscription.addCredit(credit.bytes());
        }
        return Future.succeededFuture();
    }

    Future<?> commit(Commit commit) {
        return get(commit.subscription()).commit(commit.positions());
    }

    Future<?> fail(Fail fail) {
        Future<?> kept = get(fail.subscription())
                .fail(fail.queue(), fail.token(), fail.offset(), fail.failures(), fail.retryAfterMs(), fail.error());
        // A client keeps below this by itself, because its pings would go unread too.
        return (++failing > MAX_FAILING ? connection.holdUntil(kept) : kept).andThen(done -> failing--);
    }

    Future<ReceiveResult> receive(ReceiveCall request) {
        return get(request.subscription())
                .receive(request.limit(), request.waitMs(), request.leaseMs())
                .map(got -> new ReceiveResult(
                        got.leases().stream().map(this::encode).toList()));
    }

    Future<?> drain(Unsubscribe request) {
        get(request.subscription()).drain();
        return Future.succeededFuture();
    }

    Future<?> unsubscribe(Unsubscribe request) {
        StreamSubscription subscription = active.get(request.subscription());
        return subscription == null ? Future.succeededFuture() : subscription.leave("left");
    }

    void noteSignOfLife() {
        silentTicks = 0;
    }

    void close() {
        List.copyOf(active.values())
                .forEach(subscription -> subscription.leave(isSilent() ? "fell silent" : "disconnected"));
    }

    private boolean isSilent() {
        return silentTicks * TICK_MS > Subscribe.MAX_SILENCE_MS;
    }

    private StreamSubscription get(int number) {
        StreamSubscription subscription = active.get(number);
        if (subscription == null) {
            throw ErrorCode.NOT_OWNER.exception("The subscription has ended.");
        }
        return subscription;
    }

    private static GroupSettings.Mode modeOf(Subscribe request) {
        if (request.broadcast()) {
            return GroupSettings.Mode.BROADCAST;
        }
        return request.shared() ? GroupSettings.Mode.SHARED : GroupSettings.Mode.CLUSTER;
    }

    private ReceiveResult.Lease encode(MessageLeases.Leased lease) {
        StoredMessage message = lease.message();
        Batch batch = new BatchBuilder()
                .add(lease.attributes(), message.body(), message.compression())
                .buildOnHeap(Compression.NONE);
        return new ReceiveResult.Lease(
                lease.id(),
                lease.queue(),
                lease.expiresAtMs() - clock.millis(),
                "",
                new StoredBatch(message.offset(), message.storeTimeMs(), batch));
    }

    private void tick() {
        watching = !active.isEmpty();
        if (!watching) {
            return;
        }
        silentTicks += connection.isHeld() ? 0 : 1;
        if (isSilent()) {
            LOG.warn(
                    "The consumer at {} has been silent for {} ms. Its queues go to others.",
                    connection.remoteAddress(),
                    Subscribe.MAX_SILENCE_MS);
            connection.close();
        } else {
            context.owner().setTimer(TICK_MS, fired -> tick());
        }
    }
}
