package io.sluice.client.internal.consume;

import io.sluice.wire.RetryProperties;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A delivery from a queue that the member owns. */
final class StreamedDelivery extends DeliveryAttempt {
    /** About what a message takes on the heap besides its body and properties. */
    private static final int OVERHEAD_BYTES = 400;

    private final OwnedQueue queue;
    private final QueueProgress.Mark mark;

    private volatile @Nullable Object occupied;

    StreamedDelivery(Inbox inbox, OwnedQueue queue, QueueProgress.Mark mark, Content content, int attempt) {
        super(inbox, content, attempt);
        this.queue = queue;
        this.mark = mark;
    }

    @Override
    public String broker() {
        return queue.broker;
    }

    @Override
    public int queue() {
        return shownPlace().queue();
    }

    @Override
    public long offset() {
        return shownPlace().offset();
    }

    /** Its queue is this member's, so there is no lease to lapse. */
    @Override
    public Uni<Void> extend(long leaseMs) {
        return Uni.createFrom().voidItem();
    }

    @Override
    void onAcknowledged() {
        queue.progress.ack(mark);
        settle();
    }

    @Override
    void onFailed(Throwable cause, long retryAfterMs) {
        inbox.onFailed(this, cause, retryAfterMs);
    }

    /** It has been acknowledged, handed back or put aside. */
    void settle() {
        inbox.onSettled(this, occupied);
    }

    /** Marks it as answered, and returns its next attempt, which does not keep the rest of its batch in memory. */
    StreamedDelivery putAside(int failures) {
        queue.progress.nack(mark);
        return new StreamedDelivery(inbox, queue, mark, content.detached(), attempt + failures);
    }

    /** On the loop. Completes with whether the broker has taken it. */
    Future<Boolean> handBack(long retryAfterMs, String error) {
        SubscriptionSession session = queue.feed.session();
        return session == null
                ? Future.succeededFuture(false)
                : session.handBack(queue.progress, mark.offset(), attempt, retryAfterMs, error);
    }

    void occupy(Object key) {
        occupied = key;
    }

    QueueProgress progress() {
        return queue.progress;
    }

    QueueProgress.Mark mark() {
        return mark;
    }

    boolean isPaused() {
        return queue.feed.isPaused(queue.number);
    }

    boolean isWanted() {
        return queue.progress.isWanted(mark);
    }

    /** Marks a message that was put aside as delivered again, if it is still wanted. */
    boolean redeliver() {
        return queue.progress.redeliver(mark);
    }

    long heapBytes() {
        long bytes = (long) OVERHEAD_BYTES + content.payload().bytes().readableBytes();
        for (Map.Entry<String, String> property : attributes().properties().entrySet()) {
            bytes += property.getKey().length() + property.getValue().length();
        }
        return bytes
                + Objects.toString(attributes().key(), "").length()
                + Objects.toString(attributes().tag(), "").length();
    }

    private RetryProperties.Place shownPlace() {
        return RetryProperties.shownPlace(queue.number, mark.offset(), content.attributes());
    }
}
