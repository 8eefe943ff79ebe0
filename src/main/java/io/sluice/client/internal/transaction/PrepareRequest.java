package io.sluice.client.internal.transaction;

import io.sluice.client.internal.loop.CompressionPool;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Link;
import io.sluice.client.internal.net.Network;
import io.sluice.client.internal.produce.PreparedMessage;
import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.client.internal.produce.RouteRefusals;
import io.sluice.client.internal.produce.WritableQueues.Place;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.RetryableRequest;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Prepare;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/**
 * Stores a transaction's half message. After an unanswered attempt it stays with that broker, which recognises the
 * transaction's id. A second copy on another broker would be committed too, by a check.
 */
public final class PrepareRequest implements RetryableRequest<PreparedMessage> {
    /** A broker may refuse a queue this long before the route shows why. */
    private static final long ROUTE_LAG_MS = 5_000;

    private record Content(long id, String messageId, Batch batch) {}

    private final Loop loop;
    private final BrokerLinks links;
    private final TransactionRouter router;
    private final ProducerSettings settings;
    private final String group;
    private final Message message;
    private final long bornTimeMs = System.currentTimeMillis();
    private final long beganMs = MonotonicClock.nowMs();
    private @Nullable Future<Content> content;
    private @Nullable Place inDoubt;
    private boolean ended;

    public PrepareRequest(
            Loop loop,
            BrokerLinks links,
            TransactionRouter router,
            ProducerSettings settings,
            String group,
            Message message) {
        this.loop = loop;
        this.links = links;
        this.router = router;
        this.settings = settings;
        this.group = group;
        this.message = message;
    }

    @Override
    public Future<PreparedMessage> attempt() {
        boolean isRepeat = content != null;
        content = content != null ? content : make();
        return content.compose(made -> attempt(made, isRepeat));
    }

    private Future<PreparedMessage> attempt(Content made, boolean isRepeat) {
        Future<Place> placed = inDoubt != null
                ? Future.succeededFuture(inDoubt)
                : router.place(message, settings.queuesOnCreation(), isRepeat);
        return placed.compose(place -> links.to(place.broker().broker()).compose(link -> send(link, place, made)));
    }

    @Override
    public boolean mayRepeatAfter(SluiceException failure) {
        boolean routeMayLag = failure instanceof SendFailure && RouteRefusals.include(failure.code());
        return failure.code().isTemporary() || (routeMayLag && MonotonicClock.nowMs() - beganMs < ROUTE_LAG_MS);
    }

    @Override
    public SluiceException explain(SluiceException reason) {
        String text = reason instanceof SendFailure refusal ? refusal.reason() : reason.getMessage();
        return inDoubt == null || reason.code() == ErrorCode.TOO_LATE
                ? SendFailure.notStored(reason.code(), text)
                : SendFailure.unknown(reason.code(), text);
    }

    @Override
    public long sizeBytes() {
        return Math.min(message.body().length, Limits.MAX_BODY_BYTES); // a larger one is refused by its own limit
    }

    @Override
    public void onEnd() {
        ended = true;
    }

    private Future<Content> make() {
        Batch.checkBodySize(message.body().length, Limits.MAX_BODY_BYTES);
        String messageId = router.newMessageId();
        Batch batch = new BatchBuilder()
                .add(Attributes.of(message, messageId, bornTimeMs), message.body())
                .buildOnHeap(Compression.NONE);
        long id = router.newTransactionId();
        Future<Batch> ready = settings.compression() == Compression.NONE
                ? Future.succeededFuture(batch)
                : CompressionPool.run(loop, () -> batch.compressed(settings.compression()));
        return ready.map(stored -> new Content(id, messageId, stored));
    }

    private Future<PreparedMessage> send(Link link, Place place, Content made) {
        if (ended) {
            return Future.failedFuture(Network.clientClosed());
        }
        Place before = inDoubt;
        inDoubt = place;
        Prepare request =
                new Prepare(made.id, group, place.topicId(), place.queue(), Produce.Item.dueMsOf(message), made.batch);
        return link.call(
                        Call.PREPARE, request, in -> Produced.read(in).results().get(0))
                .map(result -> {
                    SendFailure failure = result.failure();
                    if (failure != null) {
                        inDoubt = failure.outcome() == SendFailure.Outcome.NOT_STORED ? before : place;
                        throw failure;
                    }
                    return new PreparedMessage(
                            made.id, group, place.broker().broker(), message.topic(), made.messageId, message.key());
                });
    }
}
