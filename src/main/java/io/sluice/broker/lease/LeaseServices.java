package io.sluice.broker.lease;

import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Turns;

/**
 * What the lease managers of one event loop share.
 *
 * @param failing for keeping failed messages, each of which is on the heap meanwhile
 */
record LeaseServices(ConsumerServices consumer, InFlightTable inFlight, Turns failing) {}
