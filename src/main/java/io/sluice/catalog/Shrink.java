package io.sluice.catalog;

/**
 * What a topic is to have on a broker once the rest of its queues there have been closed and read. Both counts are 0 if
 * it is leaving the broker.
 *
 * @param index of the change that set these counts, which tells this shrink from an earlier or later one
 */
public record Shrink(int readQueues, int writeQueues, long index, long sinceMs) {
    /** The queues from this number on are being removed. */
    public int count() {
        return Math.max(readQueues, writeQueues);
    }

    public boolean leavesBroker() {
        return count() == 0;
    }
}
