package io.sluice.cluster;

/**
 * The maps of live brokers and of their open queues. Each broker writes its own entries only, and never from an event
 * loop. Nothing in them is durable: brokers publish it all again.
 */
public interface RouteMaps extends RouteChanges {
    /** Tells the listener of everything that is there, and then of each change. */
    void listen(RouteChanges listener);
}
