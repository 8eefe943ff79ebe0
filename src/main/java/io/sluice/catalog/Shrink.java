package io.sluice.catalog;

/**
 * The queue counts that a topic will have on a broker, once its other queues there are closed and fully read. Both
 * counts are 0 if the topic is leaving the broker.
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
