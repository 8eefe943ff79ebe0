package io.sluice.store;

import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.index.SealedIndexes;
import io.sluice.store.index.Segment;
import java.io.IOException;
import java.util.List;

/** Reads the whole commit log of a stopped node, and changes nothing. Damage goes to the directory's listener. */
public final class Inspection {
    /** Is shown each intact record, which is valid only during the call. */
    public interface Visitor {
        void visit(LogRecord record) throws IOException;
    }

    private Inspection() {}

    /** Returns the number of segments. */
    public static int walk(LogDirectory directory, Visitor visitor) throws IOException {
        List<Long> bases = directory.bases();
        for (int i = 0; i < bases.size(); i++) {
            if (i == bases.size() - 1) {
                walk(directory, bases.get(i), SegmentScanner.FILE_END, visitor);
            } else {
                walk(directory, bases.get(i), bases.get(i + 1), visitor);
                SealedIndexes.verify(directory, Segment.sealed(bases.get(i), bases.get(i + 1), true));
            }
        }
        return bases.size();
    }

    private static void walk(LogDirectory directory, long base, long end, Visitor visitor) throws IOException {
        long synced = end;
        try (SegmentScanner scanner = new SegmentScanner(directory, base, end)) {
            for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                if (next.intact() && next.header() != null) {
                    visitor.visit(next.header());
                    continue;
                }
                if (synced == SegmentScanner.FILE_END) {
                    synced = SegmentScanner.syncedPosition(directory, base, next.position());
                }
                if (next.position() >= synced) {
                    String consequence = "The next start sets them aside, with whatever follows them.";
                    directory.damage().accept(next.asDamage(Damage.Kind.TORN_TAIL, consequence));
                    return;
                }
                directory.damage().accept(next.asDamage());
            }
        }
    }
}
