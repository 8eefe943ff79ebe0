package io.sluice.client;

import io.sluice.client.internal.consume.ConsumerMembers;
import io.sluice.client.internal.consume.DeliveryAttempt;
import io.sluice.client.internal.consume.DeliveryEmitter;
import io.sluice.client.internal.consume.HandlerRunner;
import io.sluice.client.internal.consume.Handlers;
import io.sluice.client.internal.consume.InboxPoller;
import io.sluice.client.internal.consume.SubscriptionSpec;
import io.sluice.model.Codec;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** A group, a topic and tags. It holds nothing open: the streams and receivers that it makes do. */
public final class TopicSubscription {
    private final ConsumerMembers members;
    private final SubscriptionSpec spec;

    TopicSubscription(ConsumerMembers members, SubscriptionSpec spec) {
        this.members = members;
        this.spec = spec;
    }

    /** The same subscription, with its bodies decoded. One that does not decode becomes a dead letter. */
    @CheckReturnValue
    public <T> TypedSubscription<T> as(Codec<T> codec) {
        return new TypedSubscription<>(this, Objects.requireNonNull(codec, "codec"));
    }

    /**
     * The messages, each queue's in order, as fast as they are requested. Each subscriber is one member of the group
     * until it cancels. The stream waits for a topic that does not exist yet, and outlasts brokers' restarts. It
     * completes when the client is closed, and fails only if a server refuses it outright.
     *
     * <p>Deliveries that have been emitted can still be acknowledged for 5 s after a cancellation.
     */
    @CheckReturnValue
    public Multi<Delivery> deliveries() {
        return Multi.createFrom()
                .safePublisher(subscriber ->
                        new DeliveryEmitter<Delivery>(members, spec, DeliveryView::new, subscriber).start());
    }

    /**
     * Joins the group now, and calls the handler for each message, as the subscription's settings allow. A result
     * acknowledges the message, and a failure or an exception has it retried. The handler runs on the caller's Vert.x
     * context, or else on the client's event loop, and must not block.
     */
    public RunningHandler handle(Function<Delivery, Uni<Void>> handler) {
        Objects.requireNonNull(handler, "handler");
        return run(batch -> handler.apply(new DeliveryView(batch.get(0))), false);
    }

    /** The same for as many messages as have arrived, up to {@code consumeBatch}. To fail only some, nack those. */
    public RunningHandler handleBatches(Function<List<Delivery>, Uni<Void>> handler) {
        Objects.requireNonNull(handler, "handler");
        return run(
                batch -> handler.apply(
                        batch.stream().<Delivery>map(DeliveryView::new).toList()),
                true);
    }

    /** As {@link #handle}, with a thread for each call in progress. */
    public RunningHandler handleBlocking(BlockingHandler handler) {
        Objects.requireNonNull(handler, "handler");
        HandlerRunner.Handler blocking =
                Handlers.blocking(spec.group(), message -> handler.handle(new DeliveryView(message)));
        return new RunningHandler(new HandlerRunner(members, spec, blocking, false));
    }

    /** Joins the group now, as a member that is read by blocking calls. */
    @CheckReturnValue
    public BlockingReceiver openReceiver() {
        return new BlockingReceiver(new InboxPoller(members, spec));
    }

    private RunningHandler run(Function<List<DeliveryAttempt>, Uni<Void>> handler, boolean takesBatches) {
        HandlerRunner.Handler reactive =
                Handlers.reactive(spec.group(), members.loop().callerContext(), handler);
        return new RunningHandler(new HandlerRunner(members, spec, reactive, takesBatches));
    }
}
