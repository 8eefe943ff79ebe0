package io.sluice.store.log;

import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Scanned;
import io.sluice.store.index.Extent;
import io.sluice.store.index.Segment;
import io.sluice.store.state.TransactionMutation;
import io.sluice.store.state.Undecided;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies undecided transactions forward, out of a segment that is to be deleted. */
final class Keeper {
    private static final int ROUND_BYTES = 2 << 20;

    private final Recovered log;
    private final BlockingWriter writer;
    private List<Write> round = new ArrayList<>();
    private long roundBytes;

    Keeper(Recovered log, BlockingWriter writer) {
        this.log = log;
        this.writer = writer;
    }

    void carryForward(Segment segment) throws IOException {

        List<Undecided> undecided = log.state()
                .transactions()
                .all()
                .filter(each -> each.position() < segment.end())
                .toList();
        try (RecordFiles files = new RecordFiles(log)) {

            for (Undecided each : undecided) {
                LogRecord record = read(files, each);
                add(
                        record == null
                                ? new Write.Update(new TransactionMutation.RollBack(each.id()))
                                : Write.Prepare.copyOf(record),
                        each.length());
            }
        }
        writer.write(round);
    }

    static @Nullable LogRecord read(RecordFiles files, Undecided transaction) throws IOException {
        return files.read(new Extent(transaction.position(), transaction.length()), Scanned.UNDECIDED);
    }

    private void add(Write write, int bytes) throws IOException {
        round.add(write);
        roundBytes += bytes;
        if (roundBytes >= ROUND_BYTES) {
            writer.write(round);
            round = new ArrayList<>();
            roundBytes = 0;
        }
    }
}
