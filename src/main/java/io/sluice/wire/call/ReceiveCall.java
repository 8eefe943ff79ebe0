package io.sluice.wire.call;

import io.sluice.wire.Consumption;

/**
 * Receives messages under leases, for a share consumer.
 *
 * @param limit 0 receives none, and waits up to {@code waitMs} until there may be some. Any other does not wait.
 * @param leaseMs 0 leaves it to the subscription
 */
public record ReceiveCall(int subscription, @Varint int limit, long waitMs, long leaseMs) implements RecordBody {

    public ReceiveCall {
        Consumption.checkLease(leaseMs, 0);
    }
}
