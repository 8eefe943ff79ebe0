package io.sluice.client.internal.produce;

/** What a topic's lanes tell it. They call in the middle of their own work, so it must act later. */
interface AccumulatorListener {
    /** A broker refused a batch in a way that a newer route might explain. */
    void onRouteRefused();

    /** A lane that has failed or retired has nothing in flight, and may have sends to give up. */
    void onAccumulatorStopped();

    /** A broker has become more fit for messages, or less. */
    void onHealthChanged();
}
