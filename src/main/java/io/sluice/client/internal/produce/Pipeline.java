package io.sluice.client.internal.produce;

import io.netty.buffer.ByteBuf;
import io.sluice.client.internal.loop.Backoff;
import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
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
 * A producer's connection to one broker. Whenever it may send a request, it fills one with a batch from each ready
 * accumulator in turn. So an idle producer sends at once, and batches grow only while earlier requests are in flight.
 */
final class Pipeline {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private static final int MAX_REQUESTS_IN_FLIGHT = 4;

    /** While full requests wait. A broker's pipeline has more stages than four requests can fill. */
    private static final int MAX_FULL_REQUESTS_IN_FLIGHT = 8;

    /** A larger batch goes alone. */
    private static final int REQUEST_BYTES = 1 << 20;

    private final Loop loop;
    private final Network network;
    private final Address address;
    private final RequestCompressor compressor;
    private final Deferred pump;
    private final LatencyDetector latency;
    private final Backoff backoff = new Backoff();
    private final Set<BrokerAccumulators> users = new HashSet<>();
    private final Set<QueueAccumulator> ready = new LinkedHashSet<>();

    private @Nullable Link link;
    private @Nullable SluiceException blockedBy;
    private int requestsInFlight;

    /** Whether the last request had no room for all that was ready. */
    private boolean wasFull;

    private boolean connecting;
    private boolean closed;

    Pipeline(Loop loop, Network network, Address address, Compression compression, DoubleSupplier peersUsualMs) {
        this.loop = loop;
        this.network = network;
        this.address = address;
        this.compressor = new RequestCompressor(loop, compression);
        this.pump = new Deferred(loop, this::pump);
        this.latency = new LatencyDetector(loop, peersUsualMs, this::onHealthChanged);
    }

    Address address() {
        return address;
    }

    /** Why the broker counts as unreachable, or null if it does not. */
    @Nullable
    SluiceException blockedBy() {
        return blockedBy;
    }

    Health health() {
        return blockedBy != null ? Health.UNREACHABLE : latency.health();
    }

    LatencyDetector latency() {
        return latency;
    }

    boolean isConnected() {
        return link != null;
    }

    void add(BrokerAccumulators user) {
        users.add(user);
    }

    void remove(BrokerAccumulators user) {
        users.remove(user);
        user.accumulators().forEach(ready::remove);
    }

    boolean hasUsers() {
        return !users.isEmpty();
    }

    void offer(QueueAccumulator accumulator) {
        ready.add(accumulator);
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
        while (open != null && open.isOpen() && requestsInFlight < maxInFlight() && !ready.isEmpty()) {
            List<ProducerBatch> batches = collect(open);
            wasFull = !ready.isEmpty();
            if (!batches.isEmpty()) {
                requestsInFlight++;
                compressor.whenReady(batches, () -> send(open, batches), failure -> withhold(batches, failure));
            }
        }
    }

    private int maxInFlight() {
        return wasFull ? MAX_FULL_REQUESTS_IN_FLIGHT : MAX_REQUESTS_IN_FLIGHT;
    }

    private List<ProducerBatch> collect(Link open) {
        List<ProducerBatch> batches = new ArrayList<>();
        long freeBytes = REQUEST_BYTES;
        while (!ready.isEmpty() && batches.size() < Produce.MAX_ITEMS) {
            QueueAccumulator accumulator = ready.iterator().next();
            if (!batches.isEmpty() && accumulator.nextBytes() + Produce.ITEM_OVERHEAD_BYTES > freeBytes) {
                break;
            }
            ready.remove(accumulator);
            ProducerBatch batch = accumulator.isReady() ? accumulator.nextBatch(open.allocator()) : null;
            if (batch != null) {
                batches.add(batch);
                freeBytes -= batch.batch.sizeBytes() + Produce.ITEM_OVERHEAD_BYTES;
            }
            if (accumulator.isReady()) {
                ready.add(accumulator);
            }
        }
        return batches;
    }

    /** For a request that has not been written. */
    private void withhold(List<ProducerBatch> batches, Throwable cause) {
        Produced.Result notStored = Produced.Result.failed(SendFailure.notStored(SluiceException.from(cause)));
        onAnswer(batches, Collections.nCopies(batches.size(), notStored));
    }

    private void send(Link open, List<ProducerBatch> batches) {
        if (!open.isOpen()) {
            withhold(batches, ErrorCode.UNAVAILABLE.exception("The connection to " + address + " was lost."));
            return;
        }
        List<Produce.Item> items = new ArrayList<>(batches.size());
        batches.forEach(batch -> items.add(batch.accumulator.itemOf(batch)));
        long beganMs = latency.beginWait();
        open.call(Call.PRODUCE, new Produce(items), in -> readResults(in, items.size()))
                .onComplete(answer -> {
                    if (answer.succeeded()) {
                        latency.answered(beganMs);
                        onAnswer(batches, answer.result());
                    } else {
                        latency.endWait(beganMs);
                        onAnswer(batches, failedResults(answer.cause(), items.size()));
                    }
                });
    }

    private void onAnswer(List<ProducerBatch> batches, List<Produced.Result> results) {
        requestsInFlight--;
        if (link != null) {
            backoff.reset();
        }
        for (int i = 0; i < batches.size(); i++) {
            batches.get(i).accumulator.onResult(batches.get(i), results.get(i));
        }
        if (!ready.isEmpty()) {
            pump.request();
        }
    }

    private void connect() {
        connecting = !closed;
        if (connecting) {
            long beganMs = latency.beginWait();
            network.connect(address, this::onClose)
                    .compose(this::probe)
                    .andThen(done -> latency.endWait(beganMs))
                    .onComplete(this::onOpen, this::onUnreachable);
        }
    }

    /** A frozen broker still accepts connections, and any batch that is written to one ends up in doubt. */
    private Future<Link> probe(Link opened) {
        return blockedBy == null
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
        } else if (blockedBy != null) {
            LOG.info("The broker at {} can be reached again.", address);
            blockedBy = null;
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
        if (blockedBy == null) {
            LOG.warn("{} Sends to that broker will be retried until their deadlines.", failure.getMessage());
        }
        blockedBy = SluiceException.from(failure);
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
