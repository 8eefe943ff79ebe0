package io.sluice.client.internal.consume;

import io.sluice.client.internal.Preconditions;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.call.ReceiveResult;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A delivery in a shared group, which is the member's only until its lease lapses. */
final class Leased extends Attempt {
    final LeaseFetcher source;
    final long loan;
    private final RetryProperties.Place place;
    private final long leaseMs;
    private volatile long lapsesAtMs;
    private boolean renewing;

    private Leased(Inbox inbox, LeaseFetcher source, ReceiveResult.Loan loan, Content content) {
        super(inbox, content, content.attributes().attempts() + 1);
        this.source = source;
        this.loan = loan.id();
        this.place = RetryProperties.shownPlace(loan.queue(), loan.message().firstOffset(), content.attributes());
        this.leaseMs = Math.max(1, loan.leftMs());
        this.lapsesAtMs = MonotonicClock.nowMs() + leaseMs;
    }

    /** Throws {@code DAMAGED} if the message does not match its checksum. */
    static Leased of(Inbox inbox, LeaseFetcher source, ReceiveResult.Loan loan) {
        BatchCursor only =
                ReceivedChunk.checkedCopy(loan.message(), loan.queue()).cursor();
        only.next();
        Attributes attributes = only.attributes();
        Payload payload = loan.bodyError().isEmpty()
                ? new Payload.Stored(only.storedBody(), only.bodyCompression())
                : new Payload.Unreadable(new SluiceException(ErrorCode.DAMAGED, loan.bodyError()));
        return new Leased(
                inbox,
                source,
                loan,
                new Content(attributes, payload, loan.message().storeTimeMs()));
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
    public Uni<Void> extend(Duration lease) {
        long forMs = Preconditions.millis("The lease", lease, 1, Limits.MAX_LEASE_MS);
        return source.onLoop(() -> extend(forMs));
    }

    @Override
    void onAnswer(@Nullable Throwable failure) {
        source.answer(
                this,
                failure == null
                        ? Settlement.Answer.ACK
                        : new Settlement.Answer(
                                Settlement.Kind.FAIL,
                                Retries.describe(failure),
                                inbox.rules().retryAfterMs(attempt)));
        inbox.onAnswered();
    }

    /** On the loop, for a handler that is still at work. */
    void renewIfDue() {
        if (isHalfOver() && !hasLapsed() && !renewing && !isAnswered()) {
            renewing = true;
            extend(leaseMs).onComplete(done -> renewing = false);
        }
    }

    boolean isHalfOver() {
        return lapsesAtMs - MonotonicClock.nowMs() <= leaseMs / 2;
    }

    boolean hasLapsed() {
        return lapsesAtMs <= MonotonicClock.nowMs();
    }

    private Future<Void> extend(long forMs) {
        long askedAtMs = MonotonicClock.nowMs();
        return source.settle(List.of(this), Settlement.Answer.extend(forMs)).compose(result -> {
            boolean kept = result.lapsed().isEmpty();
            lapsesAtMs = kept ? askedAtMs + forMs : askedAtMs;
            return kept
                    ? Future.succeededFuture()
                    : Future.failedFuture(new SluiceException(
                            ErrorCode.NOT_OWNER, "The lease of " + this + " has lapsed, or was settled before."));
        });
    }
}
