package io.sluice.store.log;

import io.sluice.heap.HeapLimit;
import io.sluice.heap.Machine;
import io.sluice.store.archive.ArchiveOptions;
import io.sluice.thread.BrokerClock;

/**
 * How a commit log behaves.
 *
 * @param syncBeforeAck whether a write completes after the sync, or once the operating system has it
 * @param segmentBytes a segment is closed once its records, not counting its snapshot, reach this size
 * @param indexBytes or once its index takes this much of the heap
 * @param reserveBytes messages are refused when the disk has less free; other records are not
 * @param recentBytes how much of the end of the log is kept in memory for live consumers
 */
public record LogOptions(
        boolean syncBeforeAck,
        int segmentBytes,
        int indexBytes,
        long reserveBytes,
        int recentBytes,
        BrokerClock.Source clocks,
        Replication replication,
        ArchiveOptions archive) {
    public static LogOptions of(
            boolean syncBeforeAck,
            int segmentBytes,
            long reserveBytes,
            BrokerClock.Source clocks,
            Replication replication,
            ArchiveOptions archive) {
        return new LogOptions(
                syncBeforeAck,
                segmentBytes,
                HeapLimit.SEGMENT_INDEX.max(),
                reserveBytes,
                Machine.current().recentBytes() / HeapLimit.brokers(),
                clocks,
                replication,
                archive);
    }
}
