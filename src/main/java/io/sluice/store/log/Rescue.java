package io.sluice.store.log;

import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Scanned;
import io.sluice.store.index.Extent;
import io.sluice.store.index.Segment;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.TransactionMutation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Copies timers, held messages and half messages out of a segment that is to be deleted. For one thread. */
record Rescue(
        Recovered log,
        Timers timers,
        Timers.Destinations destinations,
        HeldMessages held,
        LogWriter writer,
        BlockingWriter writes) {
    private static final int ROUND_BYTES = 2 << 20;

    /** The segment must be the oldest, and sealed. */
    void from(Segment segment) throws IOException {
        timers.carryForward(segment, destinations, writes);
        held.carryForward(segment, writes);
        copyTransactions(segment);
        sync();
    }

    void sync() throws IOException {
        writer.sync();
        if (writer.stoppedBy() != null) {
            throw new IOException("The log has stopped, so what was copied forward may not be on the disk");
        }
    }

    /** One whose record is damaged is rolled back. */
    private void copyTransactions(Segment segment) throws IOException {
        List<HalfMessage> pending = log.state()
                .transactions()
                .all()
                .filter(each -> each.position() < segment.end())
                .toList();
        List<Write> round = new ArrayList<>();
        long bytes = 0;
        try (RecordFiles files = new RecordFiles(log)) {
            for (HalfMessage each : pending) {
                LogRecord record = files.read(new Extent(each.position(), each.length()), Scanned.HALF_MESSAGE);
                round.add(
                        record == null
                                ? new Write.Update(new TransactionMutation.RollBack(each.id()))
                                : Write.Prepare.copyOf(record));
                bytes += each.length();
                if (bytes >= ROUND_BYTES) {
                    writes.write(round);
                    round = new ArrayList<>();
                    bytes = 0;
                }
            }
        }
        writes.write(round);
    }
}
