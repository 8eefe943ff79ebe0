package io.sluice.client.internal.produce;

import io.netty.buffer.ByteBuf;
import io.sluice.client.internal.loop.Backoff;
import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.Bytes;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A producer's connection to one broker. Whenever it has room for a request it fills one, a batch from each ready lane
 * in turn. So an idle producer sends at once, and batches grow only while earlier requests are in flight.
 */
final class Pipeline {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private static final int MAX_REQUESTS_IN_FLIGHT = 4;

    /** A larger batch goes alone. */
    private static final int REQUEST_BYTES = 1 << 20;

    private final Loop loop;
    private final Network network;
    private final Address address;
    private final Deferred pump;
    private final LatencyDetector vitals;
    private final Backoff backoff = new Backoff();
    private final Set<BrokerAccumulators> users = new HashSet<>();
    private final Set<QueueAccumulator> ready = new LinkedHashSet<>();

    private @Nullable Link link;
    private @Nullable SluiceException trouble;
    private int requestsInFlight;
    private boolean connecting;
    private boolean closed;

    Pipeline(Loop loop, Network network, Address address, DoubleSupplier peersUsualMs) {
        this.loop = loop;
        this.network = network;
        this.address = address;
        this.pump = new Deferred(loop, this::pump);
        this.vitals = new LatencyDetector(loop, peersUsualMs, this::onHealthChanged);
    }

    Address address() {
        return address;
    }

    /** Why the broker counts as unreachable, or null if it does not. */
    @Nullable
    SluiceException trouble() {
        return trouble;
    }

    Health health() {
        return trouble != null ? Health.UNREACHABLE : vitals.health();
    }

    double usualMs() {
        return vitals.usualMs();
    }

    boolean isOverdue() {
        return vitals.isOverdue();
    }

    boolean isConnected() {
        return link != null;
    }

    /** The broker has turned a batch down for a reason that another broker may not have. */
    void onRefused() {
        vitals.refused();
    }

    void add(BrokerAccumulators user) {
        users.add(user);
    }

    void remove(BrokerAccumulators user) {
        users.remove(user);
        user.lanes().forEach(ready::remove);
    }

    boolean hasUsers() {
        return !users.isEmpty();
    }

    void offer(QueueAccumulator lane) {
        ready.add(lane);
        pump.request();
    }

    void close() {
        closed = true;
        if (link != null) {
            link.close();
        }
    }

    private void pump() {
        Link open = link;
        if (open == null && !connecting && !ready.isEmpty()) {
            connect();
        }
        while (open != null && open.isOpen() && requestsInFlight < MAX_REQUESTS_IN_FLIGHT && !ready.isEmpty()) {
            List<NumberedBatch> batches = collect(open);
            if (!batches.isEmpty()) {
                send(open, batches);
            }
        }
    }

    private List<NumberedBatch> collect(Link open) {
        List<NumberedBatch> batches = new ArrayList<>();
        long roomBytes = REQUEST_BYTES;
        while (!ready.isEmpty() && batches.size() < Produce.MAX_ITEMS) {
            QueueAccumulator lane = ready.iterator().next();
            if (!batches.isEmpty() && lane.nextBytes() + Produce.ITEM_OVERHEAD_BYTES > roomBytes) {
                break;
            }
            ready.remove(lane);
            NumberedBatch batch = lane.isReady() ? lane.launch(open.allocator()) : null;
            if (batch != null) {
                batches.add(batch);
                roomBytes -= batch.batch.sizeBytes() + Produce.ITEM_OVERHEAD_BYTES;
            }
            if (lane.isReady()) {
                ready.add(lane);
            }
        }
        return batches;
    }

    private void send(Link open, List<NumberedBatch> batches) {
        List<Produce.Item> items = new ArrayList<>(batches.size());
        batches.forEach(batch -> items.add(batch.lane.itemOf(batch)));
        requestsInFlight++;
        long beganMs = vitals.beginWait();
        open.call(Call.PRODUCE, new Produce(items), in -> readResults(in, items.size()))
                .onComplete(answer -> {
                    if (answer.succeeded()) {
                        vitals.answered(beganMs);
                        onAnswer(batches, answer.result());
                    } else {
                        vitals.endWait(beganMs);
                        onAnswer(batches, failedResults(answer.cause(), items.size()));
                    }
                });
    }

    private void onAnswer(List<NumberedBatch> batches, List<Produced.Result> results) {
        requestsInFlight--;
        if (link != null) {
            backoff.reset();
        }
        for (int i = 0; i < batches.size(); i++) {
            batches.get(i).lane.onResult(batches.get(i), results.get(i));
        }
        if (!ready.isEmpty()) {
            pump.request();
        }
    }

    private void connect() {
        connecting = !closed;
        if (connecting) {
            long beganMs = vitals.beginWait();
            network.connect(address, this::onClose)
                    .compose(this::probe)
                    .andThen(done -> vitals.endWait(beganMs))
                    .onComplete(this::onOpen, this::onUnreachable);
        }
    }

    /** A frozen broker still accepts connections, and any batch that is written to one ends up in doubt. */
    private Future<Link> probe(Link opened) {
        return trouble == null
                ? Future.succeededFuture(opened)
                : opened.call(Call.PING, Body.EMPTY)
                        .onFailure(failure -> opened.close())
                        .map(opened);
    }

    private void onOpen(Link opened) {
        connecting = false;
        link = opened;
        if (closed) {
            opened.close();
        } else if (trouble != null) {
            LOG.info("The broker at {} can be reached again.", address);
            trouble = null;
            onHealthChanged();
        }
        pump.request();
    }

    private void onClose(SluiceException why) {
        if (link != null && !link.isOpen()) {
            link = null;
            List.copyOf(users).forEach(BrokerAccumulators::onDisconnected);
            if (requestsInFlight > 0 || !ready.isEmpty()) {
                onUnreachable(why);
            }
        }
    }

    private void onUnreachable(Throwable failure) {
        if (closed) {
            return;
        }
        if (trouble == null) {
            LOG.warn("{} Sends to that broker will be retried until their deadlines.", failure.getMessage());
        }
        trouble = SluiceException.from(failure);
        connecting = true;
        loop.after(backoff.nextMs(), this::connect);
        onHealthChanged();
    }

    private void onHealthChanged() {
        users.forEach(user -> user.listener().onHealthChanged());
    }

    private static List<Produced.Result> readResults(ByteBuf in, int count) {
        List<Produced.Result> results = Produced.read(in).results();
        if (results.size() != count) {
            throw Bytes.malformed(count + " batches were answered with " + results.size() + " results");
        }
        return results;
    }

    /** Only a broker that could not read a request is sure to have stored none of it. */
    private static List<Produced.Result> failedResults(Throwable thrown, int count) {
        SluiceException cause = SluiceException.from(thrown);
        boolean unread = cause.code() == ErrorCode.UNSUPPORTED || cause.code() == ErrorCode.INVALID_REQUEST;
        SendFailure failure =
                unread ? SendFailure.notStored(cause) : SendFailure.unknown(cause.code(), cause.getMessage());
        return Collections.nCopies(count, Produced.Result.failed(failure));
    }
}
