package io.sluice.broker.lease;

import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Turns;
import io.vertx.core.Context;

/**
 * What the lease managers of one event loop share.
 *
 * @param failing for keeping failed messages, each of which is on the heap meanwhile
 */
record LeaseServices(Context context, ConsumerServices consumer, InFlightTable inFlight, Turns failing) {}
