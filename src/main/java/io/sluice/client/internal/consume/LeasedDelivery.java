package io.sluice.client.internal.consume;

import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.call.ReceiveResult;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.util.List;

/** A delivery in a shared group, which is the member's only until its lease lapses. */
final class LeasedDelivery extends DeliveryAttempt {
    final LeaseFetcher source;
    final long leaseId;
    private final RetryProperties.Place place;
    private final long leaseMs;
    private volatile long lapsesAtMs;
    private boolean renewing;

    private LeasedDelivery(Inbox inbox, LeaseFetcher source, ReceiveResult.Lease lease, Content content) {
        super(inbox, content, content.attributes().attempts() + 1);
        this.source = source;
        this.leaseId = lease.id();
        this.place = RetryProperties.shownPlace(lease.queue(), lease.message().firstOffset(), content.attributes());
        this.leaseMs = Math.max(1, lease.leftMs());
        this.lapsesAtMs = MonotonicClock.nowMs() + leaseMs;
    }

    /** Throws {@code DAMAGED} if the message does not match its checksum. */
    static LeasedDelivery of(Inbox inbox, LeaseFetcher source, ReceiveResult.Lease lease) {
        BatchCursor only =
                ReceivedChunk.checkedCopy(lease.message(), lease.queue()).cursor();
        only.next();
        Attributes attributes = only.attributes();
        Payload payload = lease.bodyError().isEmpty()
                ? Payload.at(only)
                : Payload.unreadable(ErrorCode.DAMAGED.exception(lease.bodyError()));
        return new LeasedDelivery(
                inbox,
                source,
                lease,
                new Content(() -> attributes, payload, lease.message().storeTimeMs()));
    }

    @Override
    public String broker() {
        return source.broker;
    }

    @Override
    public int queue() {
        return place.queue();
    }

    @Override
    public long offset() {
        return place.offset();
    }

    @Override
    public Uni<Void> extend(long forMs) {
        return source.onLoop(() -> renew(forMs));
    }

    @Override
    void onAcknowledged() {
        source.answer(this, Settlement.Answer.ACK);
        inbox.onAnswered();
    }

    @Override
    void onFailed(Throwable cause, long retryAfterMs) {
        source.answer(this, new Settlement.Answer(Settlement.Kind.FAIL, Retries.describe(cause), retryAfterMs));
        inbox.onAnswered();
    }

    /** On the loop, for a handler that is still at work. */
    void renewIfDue() {
        if (isHalfOver() && !hasLapsed() && !renewing && !isAnswered()) {
            renewing = true;
            renew(leaseMs).onComplete(done -> renewing = false);
        }
    }

    boolean isHalfOver() {
        return lapsesAtMs - MonotonicClock.nowMs() <= leaseMs / 2;
    }

    boolean hasLapsed() {
        return lapsesAtMs <= MonotonicClock.nowMs();
    }

    private Future<Void> renew(long forMs) {
        long askedAtMs = MonotonicClock.nowMs();
        return source.settle(List.of(this), Settlement.Answer.extend(forMs)).compose(result -> {
            boolean kept = result.lapsed().isEmpty();
            lapsesAtMs = kept ? askedAtMs + forMs : askedAtMs;
            return kept
                    ? Future.succeededFuture()
                    : Future.failedFuture(ErrorCode.NOT_OWNER.exception(
                            "The lease of " + this + " has lapsed, or was settled before."));
        });
    }
}
