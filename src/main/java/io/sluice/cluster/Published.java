package io.sluice.cluster;

import java.util.List;

/** All that a broker has for the route maps. */
public record Published(LiveBroker broker, List<OpenQueues> queues) {}
