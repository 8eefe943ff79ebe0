package io.sluice.catalog.policy;

/** How many topics first sends have created in the minute that began with one of them. */
public record CreationRate(long sinceMs, int count) {
    public static final CreationRate NONE = new CreationRate(0, 0);

    private static final long MINUTE_MS = 60_000;

    /** The times are those of the senders' nodes, so one may lie before the minute. */
    public CreationRate plusOne(long nowMs) {
        return count > 0 && Math.abs(nowMs - sinceMs) < MINUTE_MS
                ? new CreationRate(sinceMs, count + 1)
                : new CreationRate(nowMs, 1);
    }
}
