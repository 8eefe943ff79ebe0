package io.sluice.wire;

import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;

/** The numbers that brokers and consumers agree on. */
public final class Consumption {
    /** Stands for the group's retries in a topic. It is above any queue that a route can show. */
    public static final int RETRY_QUEUE = Limits.MAX_QUEUES_PER_BROKER;

    /** In place of a wait before a retry: the message becomes a dead letter. */
    public static final long GIVE_UP = -1;

    /** A member that has not released a revoked queue after this long loses it, unless it has asked for longer. */
    public static final long MAX_REVOKE_MS = 8_000;

    /** The longest that a member may ask to wait for its handlers, before it releases a revoked queue. */
    public static final long MAX_HANDLER_WAIT_MS = 3_600_000;

    /** The most messages that one request leases. A larger limit counts as this. */
    public static final int MAX_RECEIVED = 1000;

    private Consumption() {}

    /** Throws {@code INVALID_REQUEST} unless it is from {@code minMs} to the limit. */
    public static long checkLease(long leaseMs, long minMs) {
        if (leaseMs < minMs || leaseMs > Limits.MAX_LEASE_MS) {
            throw ErrorCode.INVALID_REQUEST.exception("A lease of %s ms is out of range. It must be from 1 to %s ms."
                    .formatted(leaseMs, Limits.MAX_LEASE_MS));
        }
        return leaseMs;
    }
}
