package io.sluice.client;

/** A delivery whose body has been decoded. */
public interface TypedDelivery<T> extends Delivery {
    T value();
}
