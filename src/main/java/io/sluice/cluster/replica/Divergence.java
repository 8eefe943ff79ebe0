package io.sluice.cluster.replica;

import io.sluice.store.log.LogEnd;
import java.io.IOException;

/**
 * Finds the position up to which a replica's log equals its master's. It does no I/O itself, so it can be simulated.
 */
final class Divergence {
    /** The epochs of a log. */
    interface History {
        /** The end of its last record with this epoch or a lower one. */
        LogEnd endOf(int epoch) throws IOException;
    }

    private Divergence() {}

    /** Each round steps back to an epoch that the other side has, until both have it. NONE if they share nothing. */
    static LogEnd lastShared(History own, History master) throws IOException {
        LogEnd ours = own.endOf(Integer.MAX_VALUE);
        while (!ours.equals(LogEnd.NONE)) {
            LogEnd theirs = master.endOf(ours.epoch());
            if (theirs.epoch() == ours.epoch()) {
                return theirs.position() < ours.position() ? theirs : ours;
            }
            ours = theirs.equals(LogEnd.NONE) ? theirs : own.endOf(theirs.epoch());
        }
        return LogEnd.NONE;
    }
}
