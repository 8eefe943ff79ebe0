package io.sluice.cluster.replica;

import io.sluice.cluster.replica.CopyCalls.Chunk;
import io.sluice.cluster.replica.CopyCalls.Matched;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import io.sluice.store.log.Epochs;
import io.sluice.store.log.LogEnd;
import java.io.IOException;
import java.util.List;

/**
 * A master's log, as the other replicas read it: from the files, and so mostly from the page cache. Thread-safe.
 *
 * @param inherited where the log ended when this master began
 */
record MasterFiles(LogDirectory directory, Segments segments, LogEnd inherited, int epoch, boolean mustSync) {
    private static final int MAX_CHUNK_BYTES = 4 << 20;

    Matched match(int asked, long written) throws IOException {
        return new Matched(directory.salt(), firstBase(), endOf(asked, written));
    }

    /** Damage is copied like any other bytes, since positions must stay the same. A file that is short gives zeros. */
    Chunk read(long position, long written) throws IOException {
        if (position > written) {
            throw new IOException("The replica is at " + position + ", past the master's end at " + written);
        }
        List<Segment> all = segments.all();
        long end = written;
        for (int i = all.size() - 1; i >= 0 && position < written; i--) {
            long base = all.get(i).base();
            if (base <= position) {
                int size = (int) Math.min(end - position, MAX_CHUNK_BYTES);
                Chunk chunk = Chunk.allocate(all.get(0).base(), base, mustSync, size);
                try (DiskFile file = directory.disk().openToRead(directory.segmentFile(base))) {
                    file.read(chunk.bytes(), position - base);
                }
                return chunk;
            }
            end = Math.min(end, base);
        }
        return Chunk.allocate(all.get(0).base(), position, mustSync, 0);
    }

    /** After a failover or a replica's restart, the answer is at hand. */
    private LogEnd endOf(int asked, long written) throws IOException {
        if (asked >= epoch && written > inherited.position()) {
            return new LogEnd(epoch, written);
        }
        if (asked >= inherited.epoch()) {
            return inherited.epoch() == 0 ? LogEnd.NONE : inherited;
        }
        return Epochs.endOf(directory, asked, written);
    }

    private long firstBase() {
        return segments.all().get(0).base();
    }
}
