package io.sluice.client;

import io.sluice.model.Codec;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * A {@link TopicSubscription} whose bodies are decoded, on the thread that the application is then called on. A body
 * that does not decode becomes a dead letter at once, with the reason, and the application never sees it.
 */
public final class TypedSubscription<T> {
    /** As {@link BlockingHandler}. */
    @FunctionalInterface
    public interface Blocking<T> {
        void handle(TypedDelivery<T> delivery) throws Exception;
    }

    private final TopicSubscription bytes;
    private final Codec<T> codec;

    TypedSubscription(TopicSubscription bytes, Codec<T> codec) {
        this.bytes = bytes;
        this.codec = codec;
    }

    /** As {@link TopicSubscription#deliveries}. */
    @CheckReturnValue
    public Multi<TypedDelivery<T>> deliveries() {
        return bytes.deliveries().map(this::decode).filter(Optional::isPresent).map(Optional::orElseThrow);
    }

    /** As {@link TopicSubscription#handle}. */
    public RunningHandler handle(Function<TypedDelivery<T>, Uni<Void>> handler) {
        Objects.requireNonNull(handler, "handler");
        return bytes.handle(delivery -> {
            Optional<TypedDelivery<T>> typed = decode(delivery);
            return typed.isEmpty() ? Uni.createFrom().voidItem() : handler.apply(typed.get());
        });
    }

    /** As {@link TopicSubscription#handleBatches}. A batch is never empty. */
    public RunningHandler handleBatches(Function<List<TypedDelivery<T>>, Uni<Void>> handler) {
        Objects.requireNonNull(handler, "handler");
        return bytes.handleBatches(batch -> {
            List<TypedDelivery<T>> typed =
                    batch.stream().map(this::decode).flatMap(Optional::stream).toList();
            return typed.isEmpty() ? Uni.createFrom().voidItem() : handler.apply(typed);
        });
    }

    /** As {@link TopicSubscription#handleBlocking}. */
    public RunningHandler handleBlocking(Blocking<T> handler) {
        Objects.requireNonNull(handler, "handler");
        return bytes.handleBlocking(delivery -> {
            Optional<TypedDelivery<T>> typed = decode(delivery);
            if (typed.isPresent()) {
                handler.handle(typed.get());
            }
        });
    }

    /** As {@link TopicSubscription#openReceiver}. */
    @CheckReturnValue
    public TypedReceiver<T> openReceiver() {
        return new TypedReceiver<>(bytes.openReceiver(), codec);
    }

    private Optional<TypedDelivery<T>> decode(Delivery delivery) {
        return TypedView.decode(delivery, codec);
    }
}
