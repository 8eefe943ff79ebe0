package io.sluice.client;

import io.sluice.model.Codec;
import java.time.Duration;
import java.util.Optional;

/** A {@link BlockingReceiver} whose bodies are decoded. */
public final class TypedReceiver<T> implements AutoCloseable {
    private final BlockingReceiver bytes;
    private final Codec<T> codec;

    TypedReceiver(BlockingReceiver bytes, Codec<T> codec) {
        this.bytes = bytes;
        this.codec = codec;
    }

    /** As {@link BlockingReceiver#receive}, for the next message that decodes. */
    public Optional<TypedDelivery<T>> receive(Duration timeout) {
        long startNs = System.nanoTime();
        Optional<TypedDelivery<T>> typed;
        Optional<Delivery> next;
        do {
            next = bytes.receive(timeout.minusNanos(System.nanoTime() - startNs));
            typed = next.flatMap(delivery -> TypedView.decode(delivery, codec));
        } while (next.isPresent() && typed.isEmpty());
        return typed;
    }

    /** As {@link BlockingReceiver#close}. */
    @Override
    public void close() {
        bytes.close();
    }
}
