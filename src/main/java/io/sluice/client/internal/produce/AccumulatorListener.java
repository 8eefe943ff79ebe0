package io.sluice.client.internal.produce;

/** Receives the events of a topic's accumulators. They call it in the middle of their work, so it must act later. */
interface AccumulatorListener {
    /** A broker refused a batch in a way that a newer route might explain. */
    void onRouteRefused();

    /** An accumulator that has failed or retired has nothing in flight, and may have sends to give up. */
    void onAccumulatorStopped();

    /** A broker's {@link Health} has changed. */
    void onHealthChanged();
}
