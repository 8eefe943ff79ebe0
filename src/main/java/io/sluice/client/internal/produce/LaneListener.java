package io.sluice.client.internal.produce;

/** What a topic's lanes tell it. They call in the middle of their own work, so it must act later. */
interface LaneListener {
    /** A broker refused a batch in a way that a newer route might explain. */
    void onRouteRefused();

    /** A retired lane has no batch left. */
    void onLaneSettled();

    /** A broker has stopped answering, or has started again. */
    void onReachabilityChanged();
}
