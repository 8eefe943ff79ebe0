package io.sluice.store.log;

import io.sluice.store.index.Segment;
import java.io.IOException;

/** Takes what must outlive a segment out of it: timers, held messages and undecided transactions. For one thread. */
record Rescue(
        Recovered log,
        Timers timers,
        Timers.Destinations destinations,
        HeldMessages held,
        LogWriter writer,
        BlockingWriter writes) {
    /** The segment must be the oldest, and sealed. */
    void from(Segment segment) throws IOException {
        timers.carryForward(segment, destinations, writes);
        held.carryForward(segment, writes);
        new Keeper(log, writes).carryForward(segment);
        sync();
    }

    void sync() throws IOException {
        writer.sync();
        if (writer.stoppedBy() != null) {
            throw new IOException("The log has stopped, so what was copied forward may not be on the disk");
        }
    }
}
