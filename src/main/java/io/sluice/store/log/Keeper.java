package io.sluice.store.log;

import io.sluice.store.format.LogRecord;
import io.sluice.store.index.Extent;
import io.sluice.store.index.Segment;
import io.sluice.store.state.HeldTable;
import io.sluice.store.state.Mutation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies held messages forward, out of a segment that is to be deleted. */
record Keeper(Recovered log) {
    private static final int ROUND_BYTES = 2 << 20;

    void carryForward(Segment segment, Writer writer) throws IOException {
        List<HeldTable.Held> due = log.state()
                .held()
                .all()
                .filter(held -> held.position() < segment.end())
                .toList();
        List<Write> round = new ArrayList<>();
        long bytes = 0;
        try (RecordFiles files = new RecordFiles(log)) {
            for (HeldTable.Held held : due) {
                LogRecord record = read(files, held);
                round.add(
                        record == null
                                ? new Write.Update(new Mutation.Release(held.queue(), List.of(held.offset())))
                                : new Write.Keep(held, record));
                bytes += held.length();
                if (bytes >= ROUND_BYTES) {
                    writer.write(round);
                    round = new ArrayList<>();
                    bytes = 0;
                }
            }
        }
        writer.write(round);
    }

    static @Nullable LogRecord read(RecordFiles files, HeldTable.Held held) throws IOException {
        return files.read(
                new Extent(held.position(), held.length()), "the dead letter " + held.offset() + " in " + held.queue());
    }
}
