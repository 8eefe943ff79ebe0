package io.sluice.client;

import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message, as one member of a group received it. Answer each with {@link #ack}, {@link #nack} or
 * {@link #reject}, from any thread and
 * in any order. The first answer counts, and any other is ignored.
 *
 * <p>A delivery keeps the batch that it came in on the heap. Later versions may add methods to this interface.
 */
public interface Delivery {
    /** The id that the producer gave it, as in its receipt. */
    String id();

    String topic();

    String broker();

    /** The queue's number on its broker. A retry has the queue and offset of its first delivery. */
    int queue();

    long offset();

    @Nullable
    String key();

    @Nullable
    String tag();

    /** Its {@link io.sluice.model.Message#group(String) message group}, and not the group that consumes it. */
    @Nullable
    String group();

    @Nullable
    Integer priority();

    /** The map cannot be changed. */
    Map<String, String> properties();

    /** When it was sent, by the producer's clock. */
    Instant bornTime();

    /** When it was stored, by the broker's clock. */
    Instant storeTime();

    /**
     * The body as it was sent, in a new array at each call.
     *
     * @throws io.sluice.model.SluiceException {@code DAMAGED}, if its producer's compressed data cannot be expanded
     */
    byte[] body();

    /** The {@link #body} without a copy, unless it was compressed. Its bytes are shared, so do not change them. */
    ByteBuffer bodyBuffer();

    /** The {@link #body}, read as UTF-8. */
    String bodyText();

    /** 1 at first, and one more after each {@link #nack}. Retries in place are forgotten if the queue changes hands. */
    int attempt();

    /**
     * Says that the group is done with the message. It completes at once, on the subscribing thread. The commit follows
     * in the background, when all earlier messages of the queue have been acknowledged too. In a shared group it does
     * not wait for those.
     */
    @CheckReturnValue
    Uni<Void> ack();

    /**
     * Says that the message could not be handled. It comes again after the subscription's back-off, and after its last
     * retry becomes a dead letter. It completes at once, on the subscribing thread.
     *
     * @param cause for the log and the dead letter
     */
    @CheckReturnValue
    Uni<Void> nack(Throwable cause);

    /**
     * Says that the message can never be handled. It becomes a dead letter without any retry. It completes at once, on
     * the subscribing thread.
     *
     * @param cause for the log and the dead letter
     */
    @CheckReturnValue
    Uni<Void> reject(Throwable cause);

    /**
     * In a shared group, makes the lease end this long from now: up to 12 h. It completes once the broker has stored
     * that, and fails with {@code NOT_OWNER} if the lease has lapsed. In any other group it completes at once.
     */
    @CheckReturnValue
    Uni<Void> extend(Duration lease);
}
