package io.sluice.cluster;

import java.util.List;

/** All of a broker's entries in the route maps. */
public record Published(LiveBroker broker, List<OpenQueues> queues) {}
