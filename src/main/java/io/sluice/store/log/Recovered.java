package io.sluice.store.log;

import io.sluice.store.format.LogDirectory;
import io.sluice.store.index.Segments;
import io.sluice.store.state.LogState;
import io.sluice.thread.BrokerClock;

/**
 * A log that is ready to be written to: its last segment is synced and ends at a record.
 *
 * @param lastEpoch the highest in the log
 * @param needsSnapshot whether damage was found, so that the state should be saved before anything is built on it
 * @param downtimeMs since its last record, if the system clock is right; 0 if that cannot be told
 */
record Recovered(
        LogDirectory directory,
        Segments segments,
        LogState state,
        int lastEpoch,
        boolean needsSnapshot,
        BrokerClock clock,
        long downtimeMs) {}
